/* The plan's entries, and what it says of itself. */
#include "review/terraform/reader.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/text.h"
#include "review/masks.h"

gboolean terraform_repeats(const char *section, const Value *object, const char *key)
{
    return g_str_equal(key, "values") &&
           (g_str_equal(section, "prior_state") || g_str_equal(section, "planned_values")) &&
           text_is(object, "mode", "managed") && value_get(object, "provider_name");
}

static void instance_free(gpointer instance)
{
    value_unref(((Instance *)instance)->undrifted);
    g_free(instance);
}

static void reader_clear(TerraformReader *reader)
{
    scopes_clear(reader);
    g_hash_table_unref(reader->relevant);
    g_ptr_array_unref(reader->instances);
    g_clear_pointer(&reader->foreign, foreign_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TerraformReader, reader_clear)

static const struct Verb {
    const char *name;
    Action action;
    Strategy strategy;
} verbs[] = {
    {"no-op", ACTION_SAME, STRATEGY_NONE},
    {"create", ACTION_CREATE, STRATEGY_NONE},
    {"update", ACTION_UPDATE, STRATEGY_NONE},
    {"delete", ACTION_DELETE, STRATEGY_NONE},
    {"read", ACTION_READ, STRATEGY_NONE},
    {"forget", ACTION_FORGET, STRATEGY_NONE},
    {"delete, create", ACTION_REPLACE, STRATEGY_DELETE_FIRST},
    {"create, delete", ACTION_REPLACE, STRATEGY_CREATE_FIRST},
    {"forget, create", ACTION_REPLACE, STRATEGY_DELETE_FIRST},
    {"create, forget", ACTION_REPLACE, STRATEGY_CREATE_FIRST},
};

static struct Verb verb_of(const Value *entry)
{
    g_autoptr(GString) name = g_string_new(NULL);
    FOR_EACH_VALUE (action, value_get(value_get(entry, "change"), "actions"))
        g_string_append_printf(name, "%s%s", action_index ? ", " : "",
                               value_string(action) ? value_string(action) : "?");
    for (guint i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (g_str_equal(verbs[i].name, name->str))
            return verbs[i];
    return (struct Verb){intern(name->str), ACTION_UNDETERMINED, STRATEGY_NONE};
}

static Instance *add_instance(TerraformReader *reader, const Value *entry, Action action,
                              GError **error)
{
    const char *address = text_in(entry, "address"), *type = text_in(entry, "type");
    if (!address || !type || !*verb_of(entry).name) {
        fail(error, "it is damaged: change number %u lacks its address, type or actions",
             reader->instances->len + 1);
        return NULL;
    }
    Instance *instance = g_new0(Instance, 1);
    instance->item = foreign_add(reader->foreign, address, address, type, action);
    instance->row = instance->item->row;
    instance->entry = entry;
    instance->item->unmanaged = !text_is(entry, "mode", "managed") && text_in(entry, "mode");
    g_ptr_array_add(reader->instances, instance);
    return instance;
}

static gboolean read_change(TerraformReader *reader, const Value *entry, GError **error)
{
    struct Verb verb = verb_of(entry);
    gboolean imports = !value_is_unset(value_get(value_get(entry, "change"), "importing"));
    Instance *instance = add_instance(
        reader, entry, imports && verb.action == ACTION_SAME ? ACTION_IMPORT : verb.action, error);
    if (!instance)
        return FALSE;
    PlanResource *row = instance->row;
    row->strategy = verb.strategy;
    row->chosen_by = verb.strategy == STRATEGY_CREATE_FIRST ? CHOSEN_BY_OPTION : CHOSEN_BY_DEFAULT;
    row->imported = imports;
    row->superseded = text_in(entry, "deposed") != NULL;
    row->renamed_from = intern(text_in(entry, "previous_address"));
    row->strange_verb = verb.action == ACTION_UNDETERMINED ? verb.name : NULL;
    instance->item->keeps_old = verb.action == ACTION_REPLACE && strstr(verb.name, "forget");
    return TRUE;
}

static gboolean read_deferred(TerraformReader *reader, const Value *deferred, GError **error)
{
    Instance *instance =
        add_instance(reader, value_get(deferred, "resource_change"), ACTION_UNDETERMINED, error);
    if (!instance)
        return FALSE;
    const char *reason = text_in(deferred, "reason");
    Cause *cause = causes_add(&instance->row->causes, CAUSE_UNKNOWN, NULL);
    cause->detail = g_strdup_printf("it is deferred to a later plan: %s",
                                    reason ? reason : "no reason is given");
    cause->hint = "Plan again once this plan has been applied.";
    return TRUE;
}

static gboolean read_entries(TerraformReader *reader, GError **error)
{
    const Value *changes = value_get(reader->document, "resource_changes");
    if (!value_is_unset(changes) && value_kind(changes) != VALUE_LIST)
        return fail(error, "it is damaged: its resource_changes is not a list");
    FOR_EACH_VALUE (entry, changes)
        if (!read_change(reader, entry, error))
            return FALSE;
    FOR_EACH_VALUE (deferred, value_get(reader->document, "deferred_changes"))
        if (!read_deferred(reader, deferred, error))
            return FALSE;
    if (reader->instances->len > 0)
        return TRUE;

    FOR_EACH_VALUE (entry, value_get(reader->document, "resource_drift")) {
        Instance *instance = add_instance(reader, entry, ACTION_SAME, error);
        if (!instance)
            return FALSE;
        instance->only_drift = TRUE;
        reader->foreign->plan->command = COMMAND_REFRESH;
    }
    return TRUE;
}

static void remember_secrets(const Value *value, const Value *mask)
{
    g_autoptr(Value) marked = value_ref(value);
    mask_secrets(&marked, mask);
}

static const char *object_key(const Value *entry)
{
    const char *deposed = text_in(entry, text_in(entry, "deposed") ? "deposed" : "deposed_key");
    g_autofree char *key = g_strconcat(text_in(entry, "address"), " ", deposed, NULL);
    return intern(key);
}

static void index_entries(GHashTable *table, const Value *entries)
{
    FOR_EACH_VALUE (entry, entries) {
        g_hash_table_insert(table, (gpointer)object_key(entry), (gpointer)entry);
        remember_secrets(value_get(entry, "values"), value_get(entry, "sensitive_values"));
    }
}

static void index_module(GHashTable *table, const Value *module)
{
    index_entries(table, value_get(module, "resources"));
    FOR_EACH_VALUE (child, value_get(module, "child_modules"))
        index_module(table, child);
}

static void read_values(TerraformReader *reader)
{
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) planned = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) drifted = g_hash_table_new(NULL, NULL);
    index_module(stored, path_lookup(reader->document, "prior_state.values.root_module"));
    index_module(planned, path_lookup(reader->document, "planned_values.root_module"));
    index_entries(drifted, value_get(reader->document, "resource_drift"));
    FOR_EACH (Instance, instance, reader->instances) {
        const char *key = object_key(instance->entry);
        const Value *drift = g_hash_table_lookup(drifted, key);
        Action befell = verb_of(drift).action;
        if (befell == ACTION_UPDATE || befell == ACTION_DELETE)
            instance->row->drift = befell;
        instance->stored = g_hash_table_lookup(stored, key);
        if (instance->stored)
            instance->block->stored = instance->stored;
        instance_read_values(instance, value_get(drift, "change"),
                             g_hash_table_lookup(planned, key));
    }
}

/* A sensitive variable's value is given in clear, as is the constant passed for it. */
static void remember_variables(const Value *module, const Value *given, const char *field)
{
    const Value *variables = value_get(module, "variables");
    FOR_EACH_VALUE (variable, value_kind(variables) == VALUE_MAP ? variables : NULL) {
        const Value *mask = value_get(variable, "sensitive");
        remember_secrets(value_get(variable, "default"), mask);
        remember_secrets(
            value_get(value_get(given, value_key_at(variables, variable_index)), field), mask);
    }
    FOR_EACH_VALUE (call, value_get(module, "module_calls"))
        remember_variables(value_get(call, "module"), value_get(call, "expressions"),
                           "constant_value");
}

static gboolean destroys_all(const TerraformReader *reader)
{
    FOR_EACH (const Instance, instance, reader->instances)
        if (row_has_new(instance->row) || text_in(instance->entry, "action_reason") ||
            instance->row->superseded)
            return FALSE;
    return reader->instances->len > 0;
}

static void read_condition(TerraformReader *reader)
{
    Plan *plan = reader->foreign->plan;
    const Value *complete = value_get(reader->document, "complete");
    guint invocations = value_count(value_get(reader->document, "action_invocations"));
    if (destroys_all(reader))
        plan->command = COMMAND_DESTROY;
    if (flag_in(reader->document, "errored"))
        plan_add_hazard(plan, HAZARD_INCOMPLETE, TRUE,
                        "%s failed while planning, so this is only a part, and cannot be applied",
                        tool_title(plan->tool));
    else if (complete && !value_bool(complete))
        plan_add_hazard(plan, HAZARD_INCOMPLETE, FALSE,
                        "this plan is targeted or defers changes, so another must follow it");
    if (invocations > 0)
        plan_add_hazard(
            plan, HAZARD_INCOMPLETE, FALSE,
            "the run also invokes %u provider action%s, which only the tool's own output shows",
            invocations, text_plural(invocations));
}

static GHashTable *relevant_attributes(const Value *document)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_VALUE (entry, value_get(document, "relevant_attributes")) {
        const char *attribute = value_string(value_at(value_get(entry, "attribute"), 0));
        if (text_in(entry, "resource"))
            g_hash_table_add(names, g_strconcat(text_in(entry, "resource"), ".", attribute, NULL));
    }
    return names;
}

/* Terraform has added "applyable" since the fork, and OpenTofu has no version before 1.6. */
static Tool tell_tool(const Value *document, const char *version)
{
    gboolean is_terraform =
        value_get(document, "applyable") || (*version && strverscmp(version, "1.6") < 0);
    return is_terraform ? TOOL_TERRAFORM : TOOL_OPENTOFU;
}

Foreign *terraform_read(const Value *document, Tool tool, GError **error)
{
    const char *format = text_in(document, "format_version");
    const char *version = text_in(document, "terraform_version");
    if (!format || strverscmp(format, "2") >= 0) {
        fail(error, "its format_version is not 0.x or 1.x, which this belay reads");
        return NULL;
    }
    version = version ? version : "";
    tool = tool_reads_hcl(tool) ? tool : tell_tool(document, version);
    g_auto(TerraformReader) reader = {.foreign = foreign_new(tool, tool_title(tool), version),
                                      .document = document,
                                      .relevant = relevant_attributes(document),
                                      .instances = g_ptr_array_new_with_free_func(instance_free)};
    scopes_init(&reader);
    if (!read_entries(&reader, error))
        return NULL;
    scopes_place_instances(&reader);
    read_condition(&reader);

    /* Every secret must be known before any text is made of a value. */
    remember_variables(path_lookup(document, "configuration.root_module"),
                       value_get(document, "variables"), "value");
    read_values(&reader);
    outputs_read(&reader);
    FOR_EACH (Instance, instance, reader.instances) {
        instance->item->old_provider = instance->item->new_provider =
            intern(text_in(instance->config, "provider_config_key"));
        instance_find_changes(instance);
    }
    FOR_EACH (Instance, instance, reader.instances) {
        instance_find_dependencies(&reader, instance);
        instance_find_causes(&reader, instance);
    }
    return g_steal_pointer(&reader.foreign);
}
