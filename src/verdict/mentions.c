#include "verdict/mentions.h"

#include "base/each.h"
#include "base/value_json.h"

/* A shorter id turns up in other text by chance. */
#define SHORTEST_ID 3

static char *text_of(const Value *value)
{
    return value_string(value) ? g_strdup(value_string(value)) : value_dump(value);
}

/* Inputs whose names start with two underscores are the SDK's own. */
static char *searchable_text(const Value *inputs, guint index)
{
    const Value *input = value_at(inputs, index);
    if (g_str_has_prefix(value_key_at(inputs, index), "__"))
        return g_strdup("");
    return text_of(input);
}

static gboolean has_part(const char *text, const char *part)
{
    return part && strlen(part) >= SHORTEST_ID && strstr(text, part);
}

gboolean mentions_id(const char *text, const Entry *entry)
{
    return entry && has_part(text, entry->object.id);
}

static gboolean swaps(const char *before, const char *after, const char *from, const char *to)
{
    return g_strcmp0(from, to) != 0 && has_part(before, from) && has_part(after, to);
}

static gboolean follows(const char *before, const char *after, const Object *from, const Object *to)
{
    for (guint i = 0; i < value_count(from->outputs); i++) {
        const char *key = value_key_at(from->outputs, i);
        if (!value_get(from->inputs, key) &&
            swaps(before, after, value_string(value_at(from->outputs, i)),
                  value_string(value_get(to->outputs, key))))
            return TRUE;
    }
    return swaps(before, after, from->id, to->id);
}

const Entry *mentions_followed(const Baseline *baseline, const Value *before, const Value *after)
{
    if (!before || !after || baseline->superseded->len == 0)
        return NULL;
    g_autofree char *old_text = text_of(before);
    g_autofree char *new_text = text_of(after);
    FOR_EACH (const Entry, replaced, baseline->superseded) {
        const Stored *current = baseline_find(baseline, replaced->urn);
        if (current && follows(old_text, new_text, &replaced->object, &current->entry->object))
            return replaced;
    }
    return NULL;
}

const char *mentions_input(const Entry *entry, const Entry *other)
{
    const Value *inputs = entry->object.inputs;
    for (guint i = 0; i < value_count(inputs); i++) {
        g_autofree char *text = searchable_text(inputs, i);
        if (mentions_id(text, other))
            return value_key_at(inputs, i);
    }
    return NULL;
}

char *mentions_text(const Entry *entry)
{
    GString *all = g_string_new(NULL);
    for (guint i = 0; i < value_count(entry->object.inputs); i++) {
        g_autofree char *text = searchable_text(entry->object.inputs, i);
        g_string_append_printf(all, "%s\n", text);
    }
    return g_string_free(all, FALSE);
}
