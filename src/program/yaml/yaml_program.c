#include "program/yaml/yaml_program.h"

#include "program/yaml/evaluation.h"

typedef struct {
    Program program;
    Setting *setting;
    Template *template;
    Evaluation *evaluation;
} YamlProgram;

static YamlProgram *yaml_of(Program *program)
{
    return (YamlProgram *)program;
}

static void yaml_stop(Program *program)
{
    g_clear_pointer(&yaml_of(program)->evaluation, yaml_evaluation_free);
}

static void yaml_start(Program *program, Monitor *monitor)
{
    YamlProgram *yaml = yaml_of(program);
    yaml_stop(program);
    yaml->evaluation = yaml_evaluation_new(yaml->template, yaml->setting, monitor);
    evaluation_advance(yaml->evaluation);
}

static PackageSpec yaml_package_spec(Program *program, const char *package)
{
    return setting_package_spec(yaml_of(program)->setting, package);
}

static Value *yaml_provider_config(Program *program, const char *package, GError **error)
{
    return setting_provider_config(yaml_of(program)->setting, package, error);
}

static char *yaml_fingerprint(Program *program)
{
    return source_files_fingerprint(yaml_of(program)->setting->files);
}

static gboolean yaml_is_stale(Program *program)
{
    return source_files_changed(yaml_of(program)->setting->files);
}

static void yaml_free(Program *program)
{
    yaml_stop(program);
    template_free(yaml_of(program)->template);
    setting_free(yaml_of(program)->setting);
    g_free(program);
}

static const ProgramClass yaml_class = {
    .start = yaml_start,
    .stop = yaml_stop,
    .package_spec = yaml_package_spec,
    .provider_config = yaml_provider_config,
    .fingerprint = yaml_fingerprint,
    .is_stale = yaml_is_stale,
    .free = yaml_free,
};

Program *yaml_program_new(Setting *setting, Packages *packages, Diagnostics *diagnostics)
{
    Template *template = template_compile(setting, packages, diagnostics);
    if (!template) {
        setting_free(setting);
        return NULL;
    }
    YamlProgram *yaml = g_new(YamlProgram, 1);
    *yaml = (YamlProgram){{.class = &yaml_class}, setting, template, NULL};
    return &yaml->program;
}
