#include "provider/terraform/schema.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/text.h"
#include "provider/terraform/complaints.h"
#include "provider/terraform/value/marks.h"
#include "resource/urn.h"

#include <string.h>

#define FETCH_SECONDS 120
#define IDENTITY_PREFIX "identity "

static const char *const prefixes[] = {
    [MEMBER_RESOURCE] = "resource type ",
    [MEMBER_FUNCTION] = "data source ",
    [MEMBER_PROVIDER] = "configuration",
};

struct TfSchema {
    PackageSpec spec;
    guint32 protocol;
    gboolean plans_deletes;
    gboolean is_optional;
    GVariant *entries; /* Named by a prefix and the type. */
    GMutex lock;
    GHashTable *types; /* By the same names. */
};

static void add_entry(GVariantBuilder *entries, const char *prefix, const char *name,
                      ProtobufCBinaryData bytes)
{
    g_autofree char *joined = g_strconcat(prefix, name, NULL);
    g_autofree char *key = g_utf8_make_valid(joined, -1);
    g_variant_builder_add(entries, "{s@ay}", key,
                          g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes.data, bytes.len, 1));
}

static void add_entries(GVariantBuilder *entries, const char *prefix, Pb__NamedSchema *const *named,
                        gsize count)
{
    for (gsize i = 0; i < count; i++)
        add_entry(entries, prefix, named[i]->name, named[i]->schema);
}

static gboolean add_identities(GVariantBuilder *entries, TfPlugin *plugin, const Call *call,
                               GError **error)
{
    g_autoptr(GError) cause = NULL;
    auto_message Pb__IdentitySchemasReply *reply =
        tf_plugin_call(plugin, call, TF_GET_IDENTITY_SCHEMAS, NULL, NULL, &cause);
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED))
        return TRUE;
    if (!tf_reply_is_ok(reply, call, NULL, &cause))
        return fail(error, "%s", cause->message);
    add_entries(entries, IDENTITY_PREFIX, reply->identities, reply->n_identities);
    return TRUE;
}

GVariant *tf_schema_fetch(TfPlugin *plugin, GCancellable *cancellable, GError **error)
{
    const Call call = {.cancellable = cancellable, .deadline = deadline_after(FETCH_SECONDS)};
    auto_message Pb__SchemaReply *reply =
        tf_plugin_call(plugin, &call, TF_GET_SCHEMA, NULL, NULL, error);
    if (!tf_reply_is_ok(reply, &call, NULL, error))
        return NULL;

    g_auto(GVariantBuilder) entries = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{say}"));
    add_entry(&entries, prefixes[MEMBER_PROVIDER], "", reply->provider);
    add_entries(&entries, prefixes[MEMBER_RESOURCE], reply->resources, reply->n_resources);
    add_entries(&entries, prefixes[MEMBER_FUNCTION], reply->data_sources, reply->n_data_sources);
    if (!add_identities(&entries, plugin, &call, error))
        return NULL;
    const Pb__ServerCapabilities *can = reply->capabilities;
    return g_variant_ref_sink(g_variant_new(TF_SCHEMA_FORMAT, plugin->protocol,
                                            can && can->plan_destroy, can && can->schema_optional,
                                            &entries));
}

static void type_free(TfType *type)
{
    g_free((gpointer)type->member.inputs);
    g_free((gpointer)type->member.required);
    g_free((gpointer)type->member.outputs);
    g_free(type->keys);
    tf_shape_free(type->shape);
    tf_shape_free(type->identity);
    g_free(type);
}

TfSchema *tf_schema_new(const PackageSpec *spec, GVariant *content)
{
    TfSchema *schema = g_new0(TfSchema, 1);
    schema->spec = *spec;
    g_variant_get(content, "(ubb@a{say})", &schema->protocol, &schema->plans_deletes,
                  &schema->is_optional, &schema->entries);
    g_mutex_init(&schema->lock);
    schema->types =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)type_free);
    return schema;
}

void tf_schema_free(TfSchema *schema)
{
    g_hash_table_unref(schema->types);
    g_mutex_clear(&schema->lock);
    g_variant_unref(schema->entries);
    g_free(schema);
}

gboolean tf_schema_plans_deletes(const TfSchema *schema)
{
    return schema->plans_deletes;
}

gboolean tf_schema_prime(const TfSchema *schema, TfPlugin *plugin, GCancellable *cancellable,
                         GError **error)
{
    if (schema->is_optional)
        return TRUE;
    const Call call = {.cancellable = cancellable, .deadline = deadline_after(FETCH_SECONDS)};
    auto_message Pb__SchemaReply *reply =
        tf_plugin_call(plugin, &call, TF_GET_SCHEMA, NULL, NULL, error);
    return reply != NULL;
}

static gpointer unpack_entry(const TfSchema *schema, const char *prefix, const char *name,
                             const ProtobufCMessageDescriptor *descriptor)
{
    g_autofree char *key = g_strconcat(prefix, name, NULL);
    g_autoptr(GVariant) entry = g_variant_lookup_value(schema->entries, key, NULL);
    return entry ? protobuf_c_message_unpack(descriptor, NULL, g_variant_get_size(entry),
                                             g_variant_get_data(entry))
                 : NULL;
}

static const char **member_names(const TfShape *shape, guint traits)
{
    const char **names = g_new0(const char *, shape->members->len + 1);
    guint count = 0;
    FOR_EACH (const TfShape, member, shape->members)
        if (member->traits & traits)
            names[count++] = member->name;
    return names;
}

static const char **settable_keys(const TfType *type)
{
    g_autofree const char **keys = member_names(type->identity, TF_REQUIRED);
    for (const char **key = keys; *key; key++) {
        const TfShape *member = tf_shape_child(type->shape, *key, 0);
        if (!member || !tf_shape_is_settable(member) || g_str_equal(*key, "id"))
            return NULL;
    }
    return *keys ? g_steal_pointer(&keys) : NULL;
}

static void add_identity(const TfSchema *schema, TfType *type)
{
    auto_message Pb__IdentitySchema *identity =
        unpack_entry(schema, IDENTITY_PREFIX, type->name, &pb__identity_schema__descriptor);
    type->identity = identity ? tf_shape_from_identity(identity) : NULL;
    if (!type->identity)
        return;
    type->identity_version = identity->version;
    type->keys = settable_keys(type);
}

static void fail_as_unknown(const TfSchema *schema, MemberKind kind, const char *name,
                            GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    GVariantIter entries;
    const char *key;
    g_variant_iter_init(&entries, schema->entries);
    while (g_variant_iter_next(&entries, "{&s@ay}", &key, NULL))
        if (g_str_has_prefix(key, prefixes[kind]))
            g_ptr_array_add(names, g_strdup(key + strlen(prefixes[kind])));
    g_autofree char *suggestion = text_suggest(name, (const char *const *)names->pdata);
    fail(error, "%s %s has no %s\"%s\"%s", schema->spec.source, schema->spec.version,
         prefixes[kind], name, suggestion);
}

static Value *mark_secrets(const Member *member, const Value *inputs)
{
    return tf_mark_sensitive(((const TfType *)member)->shape, inputs);
}

static const char *respell(const Member *member, const char *path)
{
    return tf_path_respell(((const TfType *)member)->shape, path);
}

static TfType *type_new(const TfSchema *schema, MemberKind kind, const char *name, GError **error)
{
    auto_message Pb__Schema *wire =
        unpack_entry(schema, prefixes[kind], name, &pb__schema__descriptor);
    if (!wire) {
        fail_as_unknown(schema, kind, name, error);
        return NULL;
    }
    TfShape *shape = tf_shape_from_block(wire->block, schema->protocol);
    if (!shape) {
        fail(error, "%s has a malformed schema for the %s%s", schema->spec.source, prefixes[kind],
             name);
        return NULL;
    }
    g_autofree char *token = kind == MEMBER_PROVIDER
                                 ? g_strconcat(PROVIDER_TYPE_PREFIX, schema->spec.name, NULL)
                                 : g_strconcat(schema->spec.name, ":index:", name, NULL);
    TfType *type = g_new(TfType, 1);
    *type = (TfType){
        .member.token = intern(token),
        .member.inputs = member_names(shape, TF_REQUIRED | TF_OPTIONAL),
        .member.required = member_names(shape, TF_REQUIRED),
        .member.outputs = member_names(shape, TF_REQUIRED | TF_OPTIONAL | TF_COMPUTED),
        .member.mark_secrets = mark_secrets,
        .member.respell = respell,
        .name = intern(name),
        .version = wire->version,
        .shape = shape,
    };
    if (kind == MEMBER_RESOURCE)
        add_identity(schema, type);
    return type;
}

const TfType *tf_schema_type(TfSchema *schema, MemberKind kind, const char *token, GError **error)
{
    if (kind == MEMBER_PROVIDER)
        token = "";
    const char *colon = strrchr(token, ':');
    g_autofree char *name = g_ascii_strdown(colon ? colon + 1 : token, -1);
    g_autofree char *key = g_strconcat(prefixes[kind], name, NULL);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&schema->lock);
    TfType *type = g_hash_table_lookup(schema->types, key);
    if (!type && (type = type_new(schema, kind, name, error)))
        g_hash_table_insert(schema->types, g_steal_pointer(&key), type);
    return type;
}
