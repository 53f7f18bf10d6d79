#include "state/deployment.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/secrets.h"
#include "state/deployment_value.h"
#include "state/entry_format.h"

/* The fields that an older Pulumi would drop in silence, and so make the format version 4. */
static const struct {
    const char *field, *feature;
} feature_fields[] = {
    {"resourceHooks", "hooks"},
    {"refreshBeforeUpdate", "refreshBeforeUpdate"},
    {"replaceWith", "replaceWith"},
    {"taint", "taint"},
    {"viewOf", "views"},
};

Value *deployment_split_secret_fields(Value *resource, gboolean reveal)
{
    static const char *const text_fields[] = {"id", "importID", "initErrors"};
    g_autoptr(Value) secret_fields = value_new_map();
    for (guint i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        const Value *field = value_get(resource, text_fields[i]);
        if (!value_has_secret(field))
            continue;
        value_map_take(secret_fields, text_fields[i], value_ref(field));
        g_autoptr(Value) plain = value_to_plain(field);
        value_map_take(resource, text_fields[i], reveal ? value_ref(plain) : secrets_hide(field));
    }
    if (value_count(secret_fields) > 0) {
        g_autoptr(Value) addition = value_new_map();
        value_map_take(addition, SECRET_FIELDS_KEY, g_steal_pointer(&secret_fields));
        value_map_take(resource, OWN_KEY, value_merge(value_get(resource, OWN_KEY), addition));
    }
    return resource;
}

static Value *resource_value(const Entry *entry, gboolean reveal)
{
    return deployment_split_secret_fields(entry_to_value(entry), reveal);
}

/* Pulumi wants a superseded entry after its replacement, so one that comes first waits for it. */
GPtrArray *deployment_order(const GPtrArray *entries)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const Entry, entry, entries) {
        if (!entry->superseded)
            g_hash_table_insert(waiting, (gpointer)entry->urn, g_ptr_array_new());
    }

    GPtrArray *ordered = g_ptr_array_sized_new(entries->len);
    FOR_EACH (Entry, entry, entries) {
        GPtrArray *predecessors = g_hash_table_lookup(waiting, entry->urn);
        if (entry->superseded && predecessors) {
            g_ptr_array_add(predecessors, entry);
            continue;
        }
        g_ptr_array_add(ordered, entry);
        if (predecessors)
            g_ptr_array_extend(ordered, predecessors, NULL, NULL);
        g_hash_table_remove(waiting, entry->urn);
    }
    return ordered;
}

static Value *resources_value(const GPtrArray *entries, gboolean reveal)
{
    g_autoptr(GPtrArray) ordered = deployment_order(entries);
    Value *resources = value_new_list();
    FOR_EACH (const Entry, entry, ordered)
        value_list_take(resources, resource_value(entry, reveal));
    return resources;
}

Value *deployment_operation_take(const char *type, Value *resource)
{
    Value *map = value_new_map();
    value_map_take(map, "type", value_new_string(type));
    value_map_take(map, "resource", resource);
    return map;
}

static Value *operations_value(const GPtrArray *operations, gboolean reveal)
{
    Value *list = operations->len > 0 ? value_new_list() : NULL;
    FOR_EACH (const Operation, operation, operations)
        value_list_take(list, deployment_operation_take(operation_kind_name(operation->kind),
                                                        resource_value(operation->entry, reveal)));
    return list;
}

static gboolean any_has(const Value *resources, const char *field)
{
    for (guint i = 0; i < value_count(resources); i++) {
        if (value_get(value_at(resources, i), field))
            return TRUE;
    }
    return FALSE;
}

/* Those that the resources use now, and those of an import that belay cannot tell from them. */
static json_t *features_json(const Value *resources, const Value *imported)
{
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    for (guint i = 0; i < value_count(imported); i++)
        g_ptr_array_add(features, (gpointer)intern(value_string(value_at(imported, i))));
    for (guint i = 0; i < G_N_ELEMENTS(feature_fields); i++) {
        const char *feature = intern(feature_fields[i].feature);
        g_ptr_array_remove(features, (gpointer)feature);
        if (any_has(resources, feature_fields[i].field))
            g_ptr_array_add(features, (gpointer)feature);
    }
    json_t *json = features->len > 0 ? json_array() : NULL;
    FOR_EACH (const char, feature, features)
        json_array_append_new(json, json_string(feature));
    return json;
}

static void add_header(json_t *deployment, const char *salt)
{
    if (!json_object_get(deployment, "manifest")) {
        g_autoptr(GDateTime) now = g_date_time_new_now_utc();
        g_autofree char *time = g_date_time_format_iso8601(now);
        /* The magic is a hash of Pulumi's version, and is empty when that is. */
        json_object_set_new(deployment, "manifest",
                            json_pack("{ss ss ss}", "time", time, "magic", "", "version", ""));
    }
    if (salt)
        json_object_set_new(deployment, "secrets_providers",
                            json_pack("{ss s{ss}}", "type", "passphrase", "state", "salt", salt));
}

json_t *deployment_wrap(const Value *encoded, const char *salt)
{
    json_t *deployment = value_to_json(encoded, NULL, NULL, NULL);
    json_object_del(deployment, "features");
    add_header(deployment, salt);
    json_t *features =
        features_json(value_get(encoded, "resources"), value_get(encoded, "features"));
    return json_pack("{si so* so}", "version", features ? 4 : 3, "features", features, "deployment",
                     deployment);
}

json_t *deployment_export(const Snapshot *snapshot, const Cipher *cipher, gboolean reveal,
                          GError **error)
{
    g_autoptr(Value) whole = snapshot->extra ? value_copy(snapshot->extra) : value_new_map();
    value_map_take(whole, "resources", resources_value(snapshot->entries, reveal));
    value_map_take(whole, "pending_operations", operations_value(snapshot->operations, reveal));
    g_autoptr(Value) encoded = deployment_value_encode(whole, cipher, reveal, error);
    return encoded ? deployment_wrap(encoded, cipher->salt) : NULL;
}
