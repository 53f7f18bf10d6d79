#include "verdict/baseline/mentions.h"

#include "base/each.h"
#include "base/value_json.h"

/* A shorter id turns up in other text by chance. */
#define SHORTEST_ID 3

typedef struct {
    const char *id;
    gsize length;
    gconstpointer owner;
} Mention;

static gboolean is_telling(const char *id)
{
    return id && strlen(id) >= SHORTEST_ID;
}

/* Ids of one kind start alike and end apart, so they are filed by their last bytes. */
static gpointer ending_at(const char *end)
{
    guint ending = 0;
    memcpy(&ending, end - SHORTEST_ID, SHORTEST_ID);
    return GUINT_TO_POINTER(ending);
}

static char *text_of(const Value *value)
{
    return value_string(value) ? g_strdup(value_string(value)) : value_dump(value);
}

/* Inputs whose names start with two underscores are the SDK's own. */
static gboolean is_searched(const Value *inputs, guint index)
{
    return !g_str_has_prefix(value_key_at(inputs, index), "__");
}

Mentions *mentions_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

void mentions_add(Mentions *mentions, const char *id, gconstpointer owner)
{
    if (!is_telling(id))
        return;
    Mention mention = {id, strlen(id), owner};
    gpointer ending = ending_at(id + mention.length);
    GPtrArray *alike = g_hash_table_lookup(mentions, ending);
    if (!alike) {
        alike = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(mentions, ending, alike);
    }
    g_ptr_array_add(alike, g_memdup2(&mention, sizeof mention));
}

void mentions_find(Mentions *mentions, const Value *value, GHashTable *owners)
{
    if (!value || g_hash_table_size(mentions) == 0)
        return;
    g_autofree char *text = text_of(value);
    for (gsize end = strlen(text); end >= SHORTEST_ID; end--) {
        const GPtrArray *alike = g_hash_table_lookup(mentions, ending_at(text + end));
        FOR_EACH (const Mention, mention, alike)
            if (mention->length <= end &&
                memcmp(text + end - mention->length, mention->id, mention->length) == 0)
                g_hash_table_add(owners, (gpointer)mention->owner);
    }
}

void mentions_find_in_inputs(Mentions *mentions, const Entry *entry, GHashTable *owners)
{
    const Value *inputs = entry->object.inputs;
    for (guint i = 0; i < value_count(inputs); i++)
        if (is_searched(inputs, i))
            mentions_find(mentions, value_at(inputs, i), owners);
}

gboolean value_mentions(const Value *value, const char *id)
{
    g_autofree char *text = value && is_telling(id) ? text_of(value) : NULL;
    return text && strstr(text, id);
}

const char *entry_input_mentioning(const Entry *entry, const Entry *other)
{
    const Value *inputs = entry->object.inputs;
    for (guint i = 0; other && i < value_count(inputs); i++)
        if (is_searched(inputs, i) && value_mentions(value_at(inputs, i), other->object.id))
            return value_key_at(inputs, i);
    return NULL;
}
