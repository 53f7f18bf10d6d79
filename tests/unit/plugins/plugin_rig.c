#include "tests/unit/plugins/plugin_rig.h"

#include "base/each.h"
#include "base/intern.h"
#include "tests/support/packages.h"

int plugin_set_up(void **state)
{
    *state = scratch_new();
    g_setenv("XDG_CACHE_HOME", *state, TRUE);
    return 0;
}

int plugin_tear_down(void **state)
{
    scratch_free(*state);
    return 0;
}

static void on_complaint(const Complaint *complaint, gpointer data)
{
    if (complaint->path)
        assert_true(g_str_has_prefix(complaint->message, complaint->path));
    g_string_append_printf(((PluginRig *)data)->complaints, "%s %s\n",
                           severity_name(complaint->severity), complaint->message);
}

Provider *plugin_try_configure(PluginRig *rig, const char *config, GError **error)
{
    g_autoptr(Value) value = test_value(config);
    return packages_provider(rig->packages, &rig->spec, &rig->call, value, error);
}

PluginRig *plugin_new(const char *package, const char *config)
{
    PluginRig *rig = g_new0(PluginRig, 1);
    rig->directory = scratch_new();
    rig->packages = test_packages(rig->directory);
    rig->spec.name = intern(package);
    rig->call = (Call){.on_complaint = on_complaint, .data = rig};
    rig->complaints = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    rig->provider = config ? plugin_try_configure(rig, config, &error) : NULL;
    assert_no_error(error);
    return rig;
}

void plugin_free(PluginRig *rig)
{
    packages_free(rig->packages);
    scratch_free(rig->directory);
    g_string_free(rig->complaints, TRUE);
    g_free(rig);
}

void plugin_use(PluginRig *rig, const char *type)
{
    g_autofree char *token = g_strconcat(rig->spec.name, ":index:", type, NULL);
    rig->call.type = intern(token);
}

gboolean plugin_try_plan(PluginRig *rig, const Object *old, const char *inputs,
                         Proposal *out_proposal, GError **error)
{
    g_autoptr(Value) value = test_value(inputs);
    PlanRequest request = {.old = old, .inputs = value};
    return rig->provider->class->plan(rig->provider, &rig->call, &request, out_proposal, error);
}

Proposal plugin_plan(PluginRig *rig, const Object *old, const char *inputs)
{
    Proposal proposal = {0};
    g_autoptr(GError) error = NULL;
    plugin_try_plan(rig, old, inputs, &proposal, &error);
    assert_no_error(error);
    return proposal;
}

gboolean plugin_try_apply(PluginRig *rig, const Object *old, const char *inputs, Object *out_object,
                          GError **error)
{
    g_auto(Proposal) proposal = plugin_plan(rig, old, inputs);
    return rig->provider->class->apply(rig->provider, &rig->call, old, &proposal, out_object,
                                       error);
}

Object plugin_apply(PluginRig *rig, const Object *old, const char *inputs)
{
    Object object = {0};
    g_autoptr(GError) error = NULL;
    plugin_try_apply(rig, old, inputs, &object, &error);
    assert_no_error(error);
    return object;
}

Object plugin_read(PluginRig *rig, const Object *old)
{
    Object live = {0};
    g_autoptr(GError) error = NULL;
    rig->provider->class->read(rig->provider, &rig->call, old, &live, &error);
    assert_no_error(error);
    return live;
}

void plugin_delete(PluginRig *rig, const Object *old)
{
    g_autoptr(GError) error = NULL;
    rig->provider->class->delete (rig->provider, &rig->call, old, &error);
    assert_no_error(error);
}

const char *plugin_verdict(PluginRig *rig, const Object *old, const char *inputs)
{
    g_auto(Proposal) proposal = plugin_plan(rig, old, inputs);
    if (!proposal.replace_paths)
        return proposal.changed ? "update" : "same";
    g_autoptr(GString) text = g_string_new("replace");
    FOR_EACH (const char, path, proposal.replace_paths)
        g_string_append_printf(text, " %s", path);
    return intern(text->str);
}

void plugin_edit(Value **map, const char *key, const char *json)
{
    value_assign(map, value_copy(*map));
    value_map_take(*map, key, json ? test_value(json) : NULL);
}
