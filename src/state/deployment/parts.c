#include "state/deployment/format.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"

static const char *const known_features[] = {
    "byteString",  "extensionParameterization", "hooks", "refreshBeforeUpdate",
    "replaceWith", "snippets-prototype",        "taint", "views",
    NULL,
};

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

void deployment_parts_clear(DeploymentParts *parts)
{
    value_unref(parts->resources);
    value_unref(parts->operations);
    value_unref(parts->rest);
}

static gboolean check_version(const Value *document, GError **error)
{
    gint64 version = value_int(value_get(document, "version"));
    if (version != 3 && version != 4)
        return fail(error, "its \"version\" is not 3 or 4, which are the ones that belay reads");
    const Value *features = value_get(document, "features");
    for (guint i = 0; i < value_count(features); i++) {
        const char *name = value_string(value_at(features, i));
        if (!name || !g_strv_contains(known_features, name))
            return fail(error, "it uses the feature \"%s\", which belay does not know",
                        name ? name : "");
    }
    return TRUE;
}

static gboolean take_list(Value *deployment, const char *field, Value **out_list, GError **error)
{
    *out_list = value_ref(value_get(deployment, field));
    value_map_take(deployment, field, NULL);
    return value_is_unset(*out_list) || value_kind(*out_list) == VALUE_LIST ||
           fail(error, "\"%s\" must be a list", field);
}

static const char *salt_of(const Value *deployment)
{
    const Value *provider = value_get(deployment, "secrets_providers");
    if (g_strcmp0(value_string(value_get(provider, "type")), "passphrase") != 0)
        return NULL;
    return intern(value_string(value_get(value_get(provider, "state"), "salt")));
}

gboolean deployment_split(const Value *document, const Value *deployment,
                          DeploymentParts *out_parts, GError **error)
{
    if (!check_version(document, error))
        return FALSE;
    if (value_is_unset(deployment))
        return TRUE;
    Value *rest = out_parts->rest = value_copy(deployment);
    out_parts->salt = salt_of(deployment);
    /* A salt lets passphrases be tried against it, so it must not outlive a change of those. */
    if (out_parts->salt)
        value_map_take(rest, "secrets_providers", NULL);
    if (value_kind(value_get(document, "features")) == VALUE_LIST)
        value_map_take(rest, "features", value_ref(value_get(document, "features")));
    return take_list(rest, RESOURCES_KEY, &out_parts->resources, error) &&
           take_list(rest, OPERATIONS_KEY, &out_parts->operations, error);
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
static Value *features_of(const Value *resources, const Value *imported)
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
    Value *list = features->len > 0 ? value_new_list() : NULL;
    FOR_EACH (const char, feature, features)
        value_list_take(list, value_new_string(feature));
    return list;
}

Value *deployment_now(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *text = g_date_time_format_iso8601(now);
    return value_new_string(text);
}

/* The magic is a hash of Pulumi's version, and is empty when that is. */
static Value *manifest_new(void)
{
    Value *manifest = value_new_map();
    value_map_take(manifest, "time", deployment_now());
    value_map_take(manifest, "magic", value_new_string(""));
    value_map_take(manifest, "version", value_new_string(""));
    return manifest;
}

static Value *passphrase_provider_new(const char *salt)
{
    Value *state = value_new_map();
    value_map_take(state, "salt", value_new_string(salt));
    Value *provider = value_new_map();
    value_map_take(provider, "type", value_new_string("passphrase"));
    value_map_take(provider, "state", state);
    return provider;
}

Value *deployment_join(const DeploymentParts *parts)
{
    Value *deployment = parts->rest ? value_copy(parts->rest) : value_new_map();
    value_map_take(deployment, "features", NULL);
    value_map_take(deployment, RESOURCES_KEY, value_ref(parts->resources));
    value_map_take(deployment, OPERATIONS_KEY, value_ref(parts->operations));
    if (!value_get(deployment, "manifest"))
        value_map_take(deployment, "manifest", manifest_new());
    if (parts->salt)
        value_map_take(deployment, "secrets_providers", passphrase_provider_new(parts->salt));

    Value *features = features_of(parts->resources, value_get(parts->rest, "features"));
    Value *document = value_new_map();
    value_map_take(document, "version", value_new_int(features ? 4 : 3));
    value_map_take(document, "features", features);
    value_map_take(document, "deployment", deployment);
    return document;
}

void deployment_take_operation(DeploymentParts *parts, const char *type, Value *resource)
{
    Value *operation = value_new_map();
    value_map_take(operation, "type", value_new_string(type));
    value_map_take(operation, "resource", resource);
    if (!parts->operations)
        parts->operations = value_new_list();
    value_list_take(parts->operations, operation);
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
