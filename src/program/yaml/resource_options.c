#include "program/yaml/resource_options.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/text.h"
#include "program/duration.h"
#include "resource/special.h"
#include "resource/urn.h"

#include <string.h>

static gboolean refuse(const Value *value, const char *wanted, GError **error)
{
    if (value_kind(value) == VALUE_UNKNOWN)
        return fail(error, "must be known before anything runs, but it comes from an output that "
                           "is not known yet");
    return fail(error, "must be %s, not %s", wanted,
                reference_urn(value) ? "a resource" : value_kind_name(value_kind(value)));
}

gboolean read_plain_text(const Value *value, gpointer field, GError **error)
{
    if (value_is_secret(value))
        return fail(error, "cannot be secret, since it is stored and shown in clear");
    g_autofree char *text = value_scalar_text(value);
    *(const char **)field = intern(text);
    return text || refuse(value, "a string", error);
}

static gboolean read_choice(const Value *value, gpointer field, GError **error)
{
    *(Choice *)field = value_bool(value) ? CHOICE_YES : CHOICE_NO;
    return value_kind(value) == VALUE_BOOL || refuse(value, "true or false", error);
}

static gboolean read_value(const Value *value, gpointer field, G_GNUC_UNUSED GError **error)
{
    value_assign(field, value_ref(value));
    return TRUE;
}

static gboolean read_resource(const Value *value, gpointer field, GError **error)
{
    *(const char **)field = reference_urn(value);
    return reference_urn(value) || refuse(value, "a resource, written as ${name}", error);
}

static gboolean read_provider(const Value *value, gpointer field, GError **error)
{
    if (!read_resource(value, field, error))
        return FALSE;
    const char *urn = reference_urn(value);
    return type_is_provider(urn_type(urn)) ||
           fail(error, "must be a provider, and %s is not one", urn_name(urn));
}

/* Goes into lists and maps, so that a resource with forEach stands for all its instances. */
static gboolean read_each(const Value *value, GPtrArray **urns, GError **error,
                          gboolean (*read)(const Value *, gpointer, GError **))
{
    ValueKind kind = value_kind(value);
    if (kind == VALUE_LIST || (kind == VALUE_MAP && !reference_urn(value))) {
        for (guint i = 0; i < value_count(value); i++)
            if (!read_each(value_at(value, i), urns, error, read))
                return FALSE;
        return TRUE;
    }
    const char *urn = NULL;
    if (!read(value, (gpointer)&urn, error))
        return FALSE;
    if (!*urns)
        *urns = g_ptr_array_new();
    g_ptr_array_add(*urns, (gpointer)urn);
    return TRUE;
}

static gboolean read_resources(const Value *value, gpointer field, GError **error)
{
    return read_each(value, field, error, read_resource);
}

static gboolean read_providers(const Value *value, gpointer field, GError **error)
{
    return read_each(value, field, error, read_provider);
}

static gboolean read_paths(const Value *value, gpointer field, GError **error)
{
    if (value_kind(value) != VALUE_LIST)
        return refuse(value, "a list of property paths", error);
    for (guint i = 0; i < value_count(value); i++) {
        const char *text = NULL;
        if (!read_plain_text(value_at(value, i), (gpointer)&text, error))
            return FALSE;
        g_autoptr(Path) path = path_parse(text, NULL);
        if (!path)
            return fail(error, "has \"%s\", which is not a path such as a.b or a[0]", text);
        names_add(field, text);
    }
    return TRUE;
}

static gboolean read_duration(const Value *value, gpointer field, GError **error)
{
    return duration_parse(value_string(value), field, error);
}

static gboolean read_flag(const Value *value, gpointer field, GError **error)
{
    *(gboolean *)field = value_bool(value);
    return value_kind(value) == VALUE_BOOL || refuse(value, "true or false", error);
}

static const ResourceOption *find_field(const ResourceOption *fields, const char *name)
{
    for (; fields->name; fields++)
        if (g_str_equal(fields->name, name))
            return fields;
    return NULL;
}

static const char **field_names(const ResourceOption *fields)
{
    GPtrArray *names = g_ptr_array_new();
    for (; fields->name; fields++)
        g_ptr_array_add(names, (gpointer)fields->name);
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}

static gboolean read_field(const ResourceOption *field, gpointer record, const Value *value,
                           GError **error)
{
    if (value_is_unset(value) || field->read(value, (char *)record + field->offset, error))
        return TRUE;
    g_prefix_error(error, "%s ", field->name);
    return FALSE;
}

static gboolean read_record(const ResourceOption *fields, gpointer record, const Value *map,
                            GError **error)
{
    if (value_kind(map) != VALUE_MAP)
        return refuse(map, "a map", error);
    for (guint i = 0; i < value_count(map); i++) {
        const char *key = value_key_at(map, i);
        const ResourceOption *field = find_field(fields, key);
        if (!field) {
            g_autofree const char **names = field_names(fields);
            g_autofree char *suggestion = text_suggest(key, names);
            return fail(error, "has no key \"%s\"%s", key, suggestion);
        }
        if (!read_field(field, record, value_at(map, i), error))
            return FALSE;
    }
    return TRUE;
}

#define FIELD(key, reader, Record, member) \
    .name = (key), .read = (reader), .offset = offsetof(Record, member)

static gboolean read_timeouts(const Value *value, gpointer field, GError **error)
{
    static const ResourceOption fields[] = {
        {FIELD("create", read_duration, Timeouts, create)},
        {FIELD("update", read_duration, Timeouts, update)},
        {FIELD("delete", read_duration, Timeouts, delete)},
        {0},
    };
    return read_record(fields, field, value, error);
}

static gboolean read_alias(const Value *value, Alias *alias, GError **error)
{
    static const ResourceOption fields[] = {
        {FIELD("urn", read_plain_text, Alias, urn)},
        {FIELD("name", read_plain_text, Alias, name)},
        {FIELD("type", read_plain_text, Alias, type)},
        {FIELD("stack", read_plain_text, Alias, stack)},
        {FIELD("project", read_plain_text, Alias, project)},
        {FIELD("parent", read_resource, Alias, parent)},
        {FIELD("parentUrn", read_plain_text, Alias, parent)},
        {FIELD("noParent", read_flag, Alias, no_parent)},
        {0},
    };
    const char *text = value_string(value);
    gboolean is_urn = text && g_str_has_prefix(text, "urn:");
    if (text ? !read_plain_text(value, (gpointer)(is_urn ? &alias->urn : &alias->name), error)
             : !read_record(fields, alias, value, error))
        return FALSE;
    if (alias->type)
        alias->type = type_expand(alias->type);
    return !alias->urn || urn_is_valid(alias->urn) ||
           fail(error, "has \"%s\", which is not a URN", alias->urn);
}

static gboolean read_aliases(const Value *value, gpointer field, GError **error)
{
    if (value_kind(value) != VALUE_LIST)
        return refuse(value, "a list", error);
    GArray *aliases = *(GArray **)field = g_array_new(FALSE, TRUE, sizeof(Alias));
    g_array_set_size(aliases, value_count(value));
    for (guint i = 0; i < aliases->len; i++)
        if (!read_alias(value_at(value, i), &g_array_index(aliases, Alias, i), error))
            return FALSE;
    return TRUE;
}

static gboolean read_unsupported(G_GNUC_UNUSED const Value *value, G_GNUC_UNUSED gpointer field,
                                 GError **error)
{
    return fail(error, "is not supported yet");
}

/* It has been used already, to find the schema. */
static gboolean read_download_url(const Value *value, G_GNUC_UNUSED gpointer field, GError **error)
{
    return value_string(value) || refuse(value, "a string", error);
}

static const ResourceOption options[] = {
    {FIELD("additionalSecretOutputs", read_paths, Goal, options.additional_secret_outputs),
     .holds_paths = TRUE},
    {FIELD("aliases", read_aliases, Goal, aliases), .no_edges = TRUE},
    {FIELD("customTimeouts", read_timeouts, Goal, options.timeouts)},
    {FIELD("deleteBeforeReplace", read_choice, Goal, delete_before_replace)},
    {FIELD("deletedWith", read_resource, Goal, options.deleted_with)},
    {FIELD("dependsOn", read_resources, Goal, dependencies)},
    {FIELD("hideDiffs", read_paths, Goal, options.hide_diffs), .holds_paths = TRUE},
    {FIELD("ignoreChanges", read_paths, Goal, options.ignore_changes), .holds_paths = TRUE},
    {FIELD("import", read_plain_text, Goal, options.import_id)},
    {FIELD("parent", read_resource, Goal, parent), .no_edges = TRUE},
    {FIELD("protect", read_choice, Goal, protect)},
    {FIELD("provider", read_provider, Goal, provider), .no_edges = TRUE},
    {FIELD("providers", read_providers, Goal, providers), .no_edges = TRUE},
    {FIELD("replaceOnChanges", read_paths, Goal, options.replace_on_changes), .holds_paths = TRUE},
    {FIELD("replaceWith", read_resources, Goal, options.replace_with)},
    {FIELD("replacementTrigger", read_value, Goal, options.replacement_trigger)},
    {FIELD("retainOnDelete", read_choice, Goal, retain_on_delete)},
    {FIELD("version", read_plain_text, Goal, version)},
    {.name = "envVarMappings", .read = read_unsupported},
    {.name = "pluginDownloadURL", .read = read_download_url},
    {0},
};

const ResourceOption *resource_option_find(const char *name)
{
    return find_field(options, name);
}

const char **resource_option_names(void)
{
    return field_names(options);
}

gboolean resource_option_apply(const ResourceOption *option, Goal *goal, const Value *value,
                               GError **error)
{
    return read_field(option, goal, value, error);
}
