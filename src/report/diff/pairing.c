#include "report/diff/pairing.h"

enum {
    LOOKAHEAD = 16, /* How many unpaired items are tried as the origin of an edited one. */
};

/* Strongest first, and compared without case. */
static const char *const NAME_FIELDS[] = {
    "name",   "key",           "sid",        "id",        "device_name", "deviceName", "rule_no",
    "ruleNo", "rule_number",   "ruleNumber", "origin_id", "originId",    "path",       "mountPath",
    "host",   "containerPort",
};

const Value *item_name(const Value *item)
{
    const Value *name = NULL;
    guint best = G_N_ELEMENTS(NAME_FIELDS);
    for (guint i = 0; value_kind(item) == VALUE_MAP && i < value_count(item); i++) {
        const Value *field = value_at(item, i);
        const char *text = value_string(field);
        if (value_kind(field) != VALUE_NUMBER && !(text && *text))
            continue;
        for (guint rank = 0; rank < best; rank++) {
            if (g_ascii_strcasecmp(value_key_at(item, i), NAME_FIELDS[rank]) == 0) {
                best = rank;
                name = field;
            }
        }
    }
    return name;
}

static GPtrArray *list_items(const Value *list, gboolean names_only)
{
    GPtrArray *items = g_ptr_array_sized_new(value_count(list));
    for (guint i = 0; i < value_count(list); i++) {
        const Value *item = value_at(list, i);
        g_ptr_array_add(items, (gpointer)(names_only ? item_name(item) : item));
    }
    return items;
}

static Sequences value_sequences(const GPtrArray *before, const GPtrArray *after)
{
    return (Sequences){before, after, (GHashFunc)value_hash, (GEqualFunc)value_equal};
}

Pairing pairing_new(const Value *before, const Value *after)
{
    g_autoptr(GPtrArray) old_items = list_items(before, FALSE);
    g_autoptr(GPtrArray) new_items = list_items(after, FALSE);
    Sequences items = value_sequences(old_items, new_items);
    guint *sources = match_in_order(&items);
    match_anywhere(&items, sources);

    g_autoptr(GPtrArray) old_names = list_items(before, TRUE);
    g_autoptr(GPtrArray) new_names = list_items(after, TRUE);
    Sequences names = value_sequences(old_names, new_names);
    match_anywhere(&names, sources);
    return (Pairing){before, after, sources,
                     match_reverse(sources, new_items->len, old_items->len)};
}

/* The share of two maps' fields that are equal. */
static double likeness(const Value *before, const Value *after)
{
    if (value_kind(before) != VALUE_MAP || value_kind(after) != VALUE_MAP)
        return 0;
    guint equal = 0;
    for (guint i = 0; i < value_count(after); i++)
        equal += value_equal(value_at(after, i), value_get(before, value_key_at(after, i)));
    return equal / (double)MAX(1, MAX(value_count(before), value_count(after)));
}

static guint most_alike(const Pairing *pairing, guint from, const Value *item)
{
    guint found = NO_MATCH;
    double best = 0.5;
    for (guint i = from; i < MIN(from + LOOKAHEAD, value_count(pairing->before)); i++) {
        if (pairing->targets[i] != NO_MATCH)
            continue;
        double score = likeness(value_at(pairing->before, i), item);
        if (score > best) {
            best = score;
            found = i;
        }
    }
    return found;
}

/* An item that stands just where another stood is its edit, unless their names say otherwise. */
static guint in_same_place(const Pairing *pairing, guint place, const Value *item)
{
    if (place >= value_count(pairing->before) || pairing->targets[place] != NO_MATCH)
        return NO_MATCH;
    return item_name(value_at(pairing->before, place)) && item_name(item) ? NO_MATCH : place;
}

static void pair_by(Pairing *pairing, guint (*find)(const Pairing *, guint, const Value *))
{
    guint place = 0;
    for (guint i = 0; i < value_count(pairing->after); i++) {
        if (pairing->sources[i] == NO_MATCH)
            pairing->sources[i] = find(pairing, place, value_at(pairing->after, i));
        if (pairing->sources[i] == NO_MATCH)
            continue;
        pairing->targets[pairing->sources[i]] = i;
        place = pairing->sources[i] + 1;
    }
}

void pairing_guess(Pairing *pairing)
{
    pair_by(pairing, most_alike);
    pair_by(pairing, in_same_place);
}

void pairing_clear(Pairing *pairing)
{
    g_free(pairing->sources);
    g_free(pairing->targets);
}
