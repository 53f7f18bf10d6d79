#include "program/yaml/evaluate/traced.h"

#include "base/error.h"
#include "base/intern.h"
#include "program/yaml/functions.h"

#include <stdlib.h>
#include <string.h>

#define BYTES_PER_ITEM 64
/* Leaves room for what state files and plans wrap around a value. */
#define MAX_DEPTH (VALUE_MAX_DEPTH - 50)

Traced *traced_new(Value *value)
{
    Traced *traced = g_rc_box_new0(Traced);
    traced->value = value;
    return traced;
}

static void append_source(Traced *traced, const Source *source)
{
    if (!traced->sources)
        traced->sources = g_array_sized_new(FALSE, FALSE, sizeof(Source), 1);
    g_array_append_vals(traced->sources, source, 1);
}

Traced *traced_new_verbatim(Value *value, const Source *source, const Node *config_node)
{
    Traced *traced = traced_new(value);
    append_source(traced, source);
    traced->verbatim = TRUE;
    traced->config_node = config_node;
    return traced;
}

Traced *traced_derive(Value *value, const Traced *input)
{
    Traced *traced = traced_new(value);
    if (input)
        traced_absorb(traced, input);
    return traced;
}

Traced *traced_ref(const Traced *traced)
{
    return g_rc_box_acquire((gpointer)traced);
}

static void traced_clear(gpointer data)
{
    Traced *traced = data;
    value_unref(traced->value);
    g_clear_pointer(&traced->sources, g_array_unref);
    g_clear_pointer(&traced->parts, g_array_unref);
}

void traced_unref(Traced *traced)
{
    if (traced)
        g_rc_box_release_full(traced, traced_clear);
}

Traced *traced_copy(const Traced *traced)
{
    Traced *copy = g_rc_box_dup(sizeof *traced, (Traced *)traced);
    value_ref(copy->value);
    copy->sources = traced->sources ? g_array_copy(traced->sources) : NULL;
    copy->parts = traced->parts ? g_array_ref(traced->parts) : NULL;
    return copy;
}

/* The names in a source are interned. */
static guint source_hash(gconstpointer data)
{
    const Source *source = data;
    return g_direct_hash(source->urn) * 31 + g_direct_hash(source->output) * 17 +
           g_direct_hash(source->config_key);
}

static gboolean source_equal(gconstpointer a, gconstpointer b)
{
    const Source *left = a;
    const Source *right = b;
    return left->urn == right->urn && left->output == right->output &&
           left->config_key == right->config_key;
}

static void drop_repeated_sources(Traced *traced)
{
    if (!traced->sources || traced->sources->len < 2)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(source_hash, source_equal);
    Source *sources = &g_array_index(traced->sources, Source, 0);
    guint kept = 0;
    for (guint i = 0; i < traced->sources->len; i++) {
        if (g_hash_table_contains(seen, &sources[i]))
            continue;
        sources[kept] = sources[i];
        g_hash_table_add(seen, &sources[kept++]);
    }
    g_array_set_size(traced->sources, kept);
}

static void append_sources(Traced *traced, const GArray *sources, const char *except)
{
    for (guint i = 0; sources && i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        if (!except || source->urn != except || source->output)
            append_source(traced, source);
    }
}

static void append_all_sources(Traced *traced, const Traced *input)
{
    append_sources(traced, input->sources, NULL);
    for (guint i = 0; input->parts && i < input->parts->len; i++)
        append_all_sources(traced, g_array_index(input->parts, Part, i).traced);
}

void traced_absorb(Traced *traced, const Traced *input)
{
    append_all_sources(traced, input);
    drop_repeated_sources(traced);
}

void traced_add_sources(Traced *traced, const GArray *sources, const char *except)
{
    append_sources(traced, sources, except);
    drop_repeated_sources(traced);
}

static void part_clear(gpointer data)
{
    traced_unref(((Part *)data)->traced);
}

GArray *parts_new(void)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, part_clear);
    return parts;
}

static int compare_parts(gconstpointer a, gconstpointer b)
{
    return strcmp(((const Part *)a)->key, ((const Part *)b)->key);
}

static void measure(const Value *value, guint depth, Traced *total)
{
    total->bytes += BYTES_PER_ITEM + (value_string(value) ? strlen(value_string(value)) : 0);
    total->depth = MAX(total->depth, depth);
    for (guint i = 0; i < value_count(value); i++)
        measure(value_at(value, i), depth + 1, total);
}

/* Variables can nest and double a value without end, as aliases can. */
static gboolean check_extent(Traced *container, GError **error)
{
    container->bytes = BYTES_PER_ITEM;
    for (guint i = 0; i < container->parts->len; i++) {
        Traced *item = g_array_index(container->parts, Part, i).traced;
        if (item->bytes == 0)
            measure(item->value, 0, item);
        container->bytes += item->bytes;
        container->depth = MAX(container->depth, item->depth + 1);
    }
    if (container->depth > MAX_DEPTH)
        return fail(error, "this value is nested more than %d levels deep", MAX_DEPTH);
    return check_value_size(container->bytes, error);
}

Traced *traced_assemble(ValueKind kind, GArray *parts, GError **error)
{
    g_autoptr(Traced) traced = traced_new(kind == VALUE_MAP ? value_new_map() : value_new_list());
    traced->parts = parts;
    if (kind == VALUE_MAP)
        g_array_sort(parts, compare_parts);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        if (kind == VALUE_LIST) {
            value_list_take(traced->value, value_ref(part->traced->value));
        } else if (i == 0 || part[-1].key != part->key) {
            value_map_take(traced->value, part->key, value_ref(part->traced->value));
        } else {
            fail(error, "the key \"%s\" occurs twice", part->key);
            return NULL;
        }
    }
    return check_extent(traced, error) ? g_steal_pointer(&traced) : NULL;
}

const Part *traced_part(const Traced *traced, const PathPart *step)
{
    const GArray *parts = traced->parts;
    if (!parts || parts->len == 0)
        return NULL;
    if (!step->key)
        return step->index < parts->len ? &g_array_index(parts, Part, step->index) : NULL;
    return bsearch(&(Part){.key = step->key}, parts->data, parts->len, sizeof(Part), compare_parts);
}

static const char *extend_path(const char *path, const PathPart *step)
{
    g_autoptr(GString) text = g_string_new(path);
    path_append_part(text, step);
    return intern(text->str);
}

static void narrow_source(Traced *item, const Traced *container, const PathPart *step)
{
    Source *source = &g_array_index(item->sources, Source, 0);
    item->verbatim = TRUE;
    if (source->urn) {
        source->output = extend_path(source->output, step);
        return;
    }
    source->config_key = extend_path(source->config_key, step);
    source->config_value = item->value;
    item->config_node = node_at(container->config_node, step);
    if (item->config_node)
        source->config_position = node_entry_position(item->config_node);
}

static gboolean check_step(const Value *value, const PathPart *step, GError **error)
{
    const char *found = value_kind_name(value_kind(value));
    if (step->key && value_kind(value) != VALUE_MAP)
        return fail(error, "cannot read \"%s\" from %s", step->key, found);
    if (!step->key && value_kind(value) != VALUE_LIST)
        return fail(error, "cannot read item %u from %s", step->index, found);
    if (!step->key && step->index >= value_count(value))
        return fail(error, "cannot read item %u from a list of %u", step->index,
                    value_count(value));
    return TRUE;
}

Traced *traced_item(const Traced *traced, const PathPart *step, GError **error)
{
    const Value *value = traced->value;
    if (value_kind(value) != VALUE_UNKNOWN) {
        if (!check_step(value, step, error))
            return NULL;
        value = step->key ? value_get(value, step->key) : value_at(value, step->index);
    }

    const Part *part = traced_part(traced, step);
    if (part && !traced->sources)
        return traced_ref(part->traced);
    Traced *item =
        part ? traced_copy(part->traced) : traced_new(value ? value_ref(value) : value_new_null());
    traced_add_sources(item, traced->sources, NULL);
    if (traced->verbatim && item->sources)
        narrow_source(item, traced, step);
    return item;
}
