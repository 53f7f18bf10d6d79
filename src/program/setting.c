#include "program/setting.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/value_json.h"

#include <string.h>

#define DISABLE_KEY "pulumi:disable-default-providers"

Setting *setting_new(const Project *project, const char *stack, Vault *vault,
                     Diagnostics *diagnostics)
{
    StackConfig *config = stack_config_load(project, stack, diagnostics);
    if (!config)
        return NULL;
    Setting *setting = g_new(Setting, 1);
    *setting = (Setting){project_ref(project), intern(stack), config, vault,
                         source_files_new(project->directory)};
    source_files_add_content(setting->files, project->file, document_content(project->document));
    source_files_add_content(setting->files, stack_config_name(config),
                             stack_config_content(config));
    return setting;
}

void setting_free(Setting *setting)
{
    if (!setting)
        return;
    project_unref(setting->project);
    stack_config_free(setting->config);
    source_files_free(setting->files);
    g_free(setting);
}

PackageSpec setting_package_spec(const Setting *setting, const char *package)
{
    const ProjectPackage *listed = project_package(setting->project, package);
    if (listed)
        return (PackageSpec){listed->name, listed->source, listed->version};
    return (PackageSpec){.name = intern(package)};
}

const char *config_key_within(const char *key, const char *namespace)
{
    gsize length = strlen(namespace);
    return g_str_has_prefix(key, namespace) && key[length] == ':' ? key + length + 1 : NULL;
}

static gboolean check_default_allowed(const Setting *setting, const char *package, GError **error)
{
    g_autoptr(Value) disabled = node_to_value(stack_config_node(setting->config, DISABLE_KEY));
    if (value_string(disabled))
        value_assign(&disabled, value_parse(value_string(disabled), NULL));
    if (stack_config_node(setting->config, DISABLE_KEY) && value_kind(disabled) != VALUE_LIST)
        return fail(error, DISABLE_KEY " must be a list of packages");

    /* The built-in package has nothing to configure, so `*` spares it. */
    gboolean built_in = g_str_equal(package, "belay");
    for (guint i = 0; i < value_count(disabled); i++) {
        const char *name = value_string(value_at(disabled, i));
        if (g_strcmp0(name, package) == 0 || (g_strcmp0(name, "*") == 0 && !built_in))
            return fail(error,
                        DISABLE_KEY " forbids the default provider of %s; name one with the "
                                    "option `provider`",
                        package);
    }
    return TRUE;
}

Value *setting_provider_config(const Setting *setting, const char *package, GError **error)
{
    if (!check_default_allowed(setting, package, error))
        return NULL;
    g_autoptr(Value) config = value_new_map();
    /* `belay:` keys, such as the theme, are settings of belay itself. */
    if (g_str_equal(package, "belay"))
        return g_steal_pointer(&config);

    g_autoptr(GPtrArray) keys = stack_config_keys(setting->config);
    FOR_EACH (const char, key, keys) {
        const char *name = package_is_dynamic(package) ? key : config_key_within(key, package);
        if (!name)
            continue;
        Value *value = stack_config_value(setting->config, key, setting->vault, error);
        if (!value)
            return NULL;
        if (!package_is_terraform(package))
            value_assign(&value, config_value_as_text(value));
        value_map_take(config, name, value);
    }
    return g_steal_pointer(&config);
}
