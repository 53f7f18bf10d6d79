#include "program/yaml/yaml_program.h"

#include "program/project_program.h"
#include "program/yaml/compile/compile.h"
#include "program/yaml/evaluate/interpreter.h"

typedef struct {
    ProjectProgram base;
    Template *template;
    Interpreter *interpreter;
} YamlProgram;

static YamlProgram *yaml_of(Program *program)
{
    return (YamlProgram *)program;
}

static void yaml_stop(Program *program)
{
    g_clear_pointer(&yaml_of(program)->interpreter, interpreter_free);
}

static void yaml_start(Program *program, Monitor *monitor)
{
    YamlProgram *yaml = yaml_of(program);
    yaml_stop(program);
    yaml->interpreter = interpreter_new(yaml->template, yaml->base.setting, monitor);
    interpreter_advance(yaml->interpreter);
}

static void yaml_free(Program *program)
{
    yaml_stop(program);
    template_free(yaml_of(program)->template);
    setting_free(yaml_of(program)->base.setting);
    g_free(program);
}

static const ProgramClass yaml_class = {
    .start = yaml_start,
    .stop = yaml_stop,
    .free = yaml_free,
    PROJECT_PROGRAM_METHODS,
};

Program *yaml_program_new(Setting *setting, Packages *packages, Diagnostics *diagnostics)
{
    Template *template = template_compile(setting, packages, diagnostics);
    if (!template) {
        setting_free(setting);
        return NULL;
    }
    YamlProgram *yaml = g_new(YamlProgram, 1);
    *yaml = (YamlProgram){{{.class = &yaml_class}, setting}, template, NULL};
    return &yaml->base.program;
}
