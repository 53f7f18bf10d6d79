#include "provider/package.h"

#include "base/value_json.h"
#include "resource/urn.h"

gboolean package_is_terraform(const char *name)
{
    return g_str_has_prefix(name, TF_PACKAGE_PREFIX);
}

gboolean package_is_dynamic(const char *name)
{
    return g_str_equal(name, NODE_DYNAMIC_PACKAGE) || g_str_equal(name, PYTHON_DYNAMIC_PACKAGE);
}

Value *config_value_as_text(const Value *setting)
{
    if (value_string(setting) || value_kind(setting) == VALUE_UNKNOWN)
        return value_ref(setting);
    g_autofree char *json = value_dump(setting);
    g_autoptr(Value) text = value_new_string(json);
    return value_has_secret(setting) ? value_to_secret(text) : value_ref(text);
}
