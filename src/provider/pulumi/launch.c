#include "provider/pulumi/launch.h"

#include "base/each.h"
#include "base/value_json.h"
#include "provider/plugin/environment.h"

#define NODE_SCRIPT "require('@pulumi/pulumi/cmd/dynamic-provider')"

GStrv pu_arguments(const Installation *installation, const Project *project, const char *engine)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (installation->program) {
        g_strv_builder_add(words, installation->program);
    } else if (g_str_equal(installation->spec.name, NODE_DYNAMIC_PACKAGE)) {
        /* The script skips one argument, where its own name would be. */
        g_strv_builder_add_many(words, "node", "-e", NODE_SCRIPT, "dynamic-provider", NULL);
    } else {
        g_auto(GStrv) python = project_python_command(project);
        g_strv_builder_addv(words, (const char **)python);
        g_strv_builder_add_many(words, "-u", "-m", "pulumi.dynamic", NULL);
    }
    g_strv_builder_add(words, engine);
    return g_strv_builder_end(words);
}

/* A dynamic provider's configuration is the whole stack's, and its keys have their namespaces. */
static char *config_json(const char *package, const Value *config)
{
    g_autoptr(Value) map = value_new_map();
    for (guint i = 0; i < value_count(config); i++) {
        const char *name = value_key_at(config, i);
        g_autofree char *key = g_strconcat(package, ":", name, NULL);
        value_map_take(map, strchr(name, ':') ? name : key,
                       config_value_as_text(value_at(config, i)));
    }
    return value_dump(map);
}

GStrv pu_environment(const Installation *installation, const Project *project, const Value *config)
{
    GStrv environment = plugin_environment();
    const Node *options = project_runtime_options(project);
    FOR_EACH (const Node, option, options ? options->items : NULL) {
        if (!option->key || !option->text)
            continue;
        g_autofree char *upper = g_ascii_strup(option->key, -1);
        g_autofree char *name = g_strdelimit(g_strconcat("PULUMI_RUNTIME_", upper, NULL), "=", '_');
        environment = g_environ_setenv(environment, name, option->text, TRUE);
    }
    /* A plugin proper gets its configuration by Configure, where size is no problem. */
    if (!installation->program) {
        g_autofree char *json = config_json(installation->spec.name, config);
        environment = g_environ_setenv(environment, "PULUMI_CONFIG", json, TRUE);
    }
    environment = g_environ_setenv(environment, "PULUMI_NODEJS_PROJECT", project->name, TRUE);
    return g_environ_setenv(environment, "PULUMI_PROJECT", project->name, TRUE);
}
