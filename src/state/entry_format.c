#include "state/entry_format.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/secrets.h"

/* How one C type is written and read. `write` returns NULL to leave the field out. `read` gets a
 * value of `kind`, and returns FALSE if its content is wrong. */
typedef struct {
    ValueKind kind; /* VALUE_ABSENT for any. */
    const char *expected;
    Value *(*write)(const void *member);
    gboolean (*read)(void *member, const Value *value);
} Codec;

typedef struct {
    const char *name;
    const Codec *codec;
    gsize offset; /* In an Entry; 0 gives the codec the whole entry. */
} Field;

static Value *write_flag(const void *member)
{
    return *(const gboolean *)member ? value_new_bool(TRUE) : NULL;
}

/* Pulumi requires `custom` even when it is false. */
static Value *write_truth(const void *member)
{
    return value_new_bool(*(const gboolean *)member);
}

static gboolean read_flag(void *member, const Value *value)
{
    *(gboolean *)member = value_bool(value);
    return TRUE;
}

static Value *write_name(const void *member)
{
    const char *name = *(const char *const *)member;
    return name ? value_new_string(name) : NULL;
}

/* An empty name is as one that is left out, so a type stays that of the URN. */
static gboolean read_name(void *member, const Value *value)
{
    const char *name = value_string(value);
    if (*name)
        *(const char **)member = intern(name);
    return TRUE;
}

static Value *write_id(const void *member)
{
    g_autoptr(Value) id = write_name(member);
    return id ? secrets_mark_copies(id) : NULL;
}

static gboolean read_id(void *member, const Value *value)
{
    *(char **)member = g_strdup(value_string(value));
    return TRUE;
}

static Value *write_value(const void *member)
{
    const Value *value = *(Value *const *)member;
    return value ? value_ref(value) : NULL;
}

static Value *write_provider_text(const void *member)
{
    const Value *value = *(Value *const *)member;
    return value ? secrets_mark_copies(value) : NULL;
}

static gboolean read_value(void *member, const Value *value)
{
    *(Value **)member = value_ref(value);
    return TRUE;
}

static Value *write_names(const void *member)
{
    const GPtrArray *names = *(GPtrArray *const *)member;
    Value *list = names && names->len > 0 ? value_new_list() : NULL;
    FOR_EACH (const char, name, names)
        value_list_take(list, value_new_string(name));
    return list;
}

static gboolean read_names(void *member, const Value *list)
{
    if (value_count(list) == 0)
        return TRUE;
    GPtrArray *names = *(GPtrArray **)member = g_ptr_array_sized_new(value_count(list));
    for (guint i = 0; i < value_count(list); i++) {
        const char *name = value_string(value_at(list, i));
        if (!name)
            return FALSE;
        g_ptr_array_add(names, (gpointer)intern(name));
    }
    return TRUE;
}

static Value *write_links(const void *member)
{
    const GArray *links = *(GArray *const *)member;
    if (!links || links->len == 0)
        return NULL;
    Value *map = value_new_map();
    Value *urns = NULL;
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        if (i == 0 || link->property != link[-1].property) {
            urns = value_new_list();
            value_map_take(map, link->property, urns);
        }
        value_list_take(urns, value_new_string(link->urn));
    }
    return map;
}

static gboolean read_links(void *member, const Value *map)
{
    GArray *links = *(GArray **)member = g_array_new(FALSE, FALSE, sizeof(Link));
    for (guint i = 0; i < value_count(map); i++) {
        const Value *urns = value_at(map, i);
        if (value_kind(urns) != VALUE_LIST && !value_is_unset(urns))
            return FALSE;
        for (guint j = 0; j < value_count(urns); j++) {
            Link link = {value_key_at(map, i), intern(value_string(value_at(urns, j)))};
            if (!link.urn)
                return FALSE;
            g_array_append_val(links, link);
        }
    }
    g_array_sort(links, link_compare);
    return TRUE;
}

static Value *write_provider(const void *whole)
{
    const Entry *entry = whole;
    if (!entry->provider)
        return NULL;
    g_autofree char *reference = g_strconcat(entry->provider, "::", entry->provider_id, NULL);
    return value_new_string(reference);
}

static gboolean read_provider(void *whole, const Value *value)
{
    Entry *entry = whole;
    g_autofree char *reference = g_strdup(value_string(value));
    char *separator = g_strrstr(reference, "::");
    if (!separator)
        return *reference == '\0';
    *separator = '\0';
    const char *id = separator + strlen("::");
    entry->provider = intern(reference);
    entry->provider_id = *id ? intern(id) : NULL;
    return TRUE;
}

static Value *write_seconds(const void *member)
{
    double seconds = *(const double *)member;
    return seconds != 0 ? value_new_number(seconds) : NULL;
}

static gboolean read_seconds(void *member, const Value *value)
{
    *(double *)member = value_number(value);
    return TRUE;
}

static const Codec flag = {VALUE_BOOL, "true or false", write_flag, read_flag};
static const Codec truth = {VALUE_BOOL, "true or false", write_truth, read_flag};
static const Codec seconds = {VALUE_NUMBER, "a number", write_seconds, read_seconds};
static const Codec interned = {VALUE_STRING, "a string", write_name, read_name};
static const Codec owned_id = {VALUE_STRING, "a string", write_id, read_id};
static const Codec interned_id = {VALUE_STRING, "a string", write_id, read_name};
static const Codec provider = {VALUE_STRING, "URN::ID", write_provider, read_provider};
static const Codec name_list = {VALUE_LIST, "a list of strings", write_names, read_names};
static const Codec messages = {VALUE_LIST, "a list", write_provider_text, read_value};
static const Codec link_map = {VALUE_MAP, "a map of lists of URNs", write_links, read_links};
static const Codec properties = {VALUE_MAP, "a map", write_value, read_value};
static const Codec opaque = {VALUE_ABSENT, "a value", write_provider_text, read_value};
static const Codec anything = {VALUE_ABSENT, "a value", write_value, read_value};

static const Field timeout_fields[] = {
    {"create", &seconds, offsetof(Entry, options.timeouts.create)},
    {"update", &seconds, offsetof(Entry, options.timeouts.update)},
    {"delete", &seconds, offsetof(Entry, options.timeouts.delete)},
    {0},
};

static const Field own_fields[] = {
    {"private", &opaque, offsetof(Entry, object.private_state)},
    {"context", &anything, offsetof(Entry, context)},
    {"patches", &anything, offsetof(Entry, patches)},
    {0},
};

/* Adds to `map`, or to a new one if that is NULL and there is something to add. */
static Value *write_fields(Value *map, const Field *fields, const Entry *entry)
{
    for (const Field *field = fields; field->name; field++) {
        Value *value = field->codec->write((const char *)entry + field->offset);
        if (!value)
            continue;
        map = map ? map : value_new_map();
        value_map_take(map, field->name, value);
    }
    return map;
}

static gboolean read_field(const Field *field, Entry *entry, const Value *value, GError **error)
{
    const Codec *codec = field->codec;
    if (codec->kind != VALUE_ABSENT && value_is_unset(value))
        return TRUE;
    if ((codec->kind != VALUE_ABSENT && value_kind(value) != codec->kind) ||
        !codec->read((char *)entry + field->offset, value))
        return fail(error, "\"%s\" must be %s", field->name, codec->expected);
    return TRUE;
}

/* Keys that are no field go into `*extra`, unless that is NULL. */
static gboolean read_fields(const Field *fields, Entry *entry, const Value *map, Value **extra,
                            GError **error)
{
    for (guint i = 0; i < value_count(map); i++) {
        const char *key = value_key_at(map, i);
        const Field *field = fields;
        while (field->name && !g_str_equal(field->name, key))
            field++;
        if (field->name && !read_field(field, entry, value_at(map, i), error))
            return FALSE;
        if (!field->name && extra) {
            *extra = *extra ? *extra : value_new_map();
            value_map_take(*extra, key, value_ref(value_at(map, i)));
        }
    }
    return TRUE;
}

static Value *write_timeouts(const void *entry)
{
    return write_fields(NULL, timeout_fields, entry);
}

static gboolean read_timeouts(void *entry, const Value *map)
{
    return read_fields(timeout_fields, entry, map, NULL, NULL);
}

static Value *write_own(const void *entry)
{
    return write_fields(NULL, own_fields, entry);
}

static gboolean read_own(void *entry, const Value *map)
{
    return read_fields(own_fields, entry, map, NULL, NULL);
}

static const Codec timeouts = {VALUE_MAP, "a map of seconds", write_timeouts, read_timeouts};
static const Codec own = {VALUE_MAP, "a map", write_own, read_own};

/* The most common come first, since reading searches from the top. */
static const Field resource_fields[] = {
    {"urn", &interned, offsetof(Entry, urn)},
    {"type", &interned, offsetof(Entry, type)},
    {"custom", &truth, offsetof(Entry, custom)},
    {"id", &owned_id, offsetof(Entry, object.id)},
    {"inputs", &properties, offsetof(Entry, object.inputs)},
    {"outputs", &properties, offsetof(Entry, object.outputs)},
    {"parent", &interned, offsetof(Entry, parent)},
    {"provider", &provider, 0},
    {OWN_KEY, &own, 0},
    {"dependencies", &name_list, offsetof(Entry, dependencies)},
    {"propertyDependencies", &link_map, offsetof(Entry, links)},
    {"external", &flag, offsetof(Entry, external)},
    {"delete", &flag, offsetof(Entry, superseded)},
    {"pendingReplacement", &flag, offsetof(Entry, pending_replacement)},
    {"taint", &flag, offsetof(Entry, tainted)},
    {"initErrors", &messages, offsetof(Entry, init_errors)},
    {"protect", &flag, offsetof(Entry, options.protect)},
    {"retainOnDelete", &flag, offsetof(Entry, options.retain_on_delete)},
    {"deletedWith", &interned, offsetof(Entry, options.deleted_with)},
    {"importID", &interned_id, offsetof(Entry, options.import_id)},
    {"replaceWith", &name_list, offsetof(Entry, options.replace_with)},
    {"ignoreChanges", &name_list, offsetof(Entry, options.ignore_changes)},
    {"replaceOnChanges", &name_list, offsetof(Entry, options.replace_on_changes)},
    {"additionalSecretOutputs", &name_list, offsetof(Entry, options.additional_secret_outputs)},
    {"hideDiff", &name_list, offsetof(Entry, options.hide_diffs)},
    {"replacementTrigger", &anything, offsetof(Entry, options.replacement_trigger)},
    {"customTimeouts", &timeouts, 0},
    {0},
};

Value *entry_to_value(const Entry *entry)
{
    return write_fields(entry->extra ? value_copy(entry->extra) : NULL, resource_fields, entry);
}

Entry *entry_from_value(const Value *map, GError **error)
{
    const char *urn = value_string(value_get(map, "urn"));
    if (!urn || !*urn) {
        fail(error, "a resource must be a map with a \"urn\"");
        return NULL;
    }
    g_autoptr(Entry) entry = entry_new(intern(urn));
    if (!read_fields(resource_fields, entry, map, &entry->extra, error))
        return NULL;
    return g_steal_pointer(&entry);
}
