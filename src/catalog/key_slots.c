#include "catalog/key_slots.h"

static guint slot_hash(gconstpointer slot)
{
    return g_str_hash(((const KeySlot *)slot)->text);
}

static gboolean slot_equal(gconstpointer left, gconstpointer right)
{
    const KeySlot *a = left;
    const KeySlot *b = right;
    return a->scope == b->scope && g_str_equal(a->text, b->text);
}

static void slot_free(gpointer slot)
{
    g_ptr_array_unref(((KeySlot *)slot)->holders);
    g_free(slot);
}

GHashTable *key_slots_new(void)
{
    return g_hash_table_new_full(slot_hash, slot_equal, slot_free, NULL);
}

KeySlot *key_slot_for(GHashTable *slots, gconstpointer provider, const UniqueKey *key)
{
    KeySlot wanted = {.scope = key->global ? NULL : provider, .text = key->text};
    KeySlot *slot = g_hash_table_lookup(slots, &wanted);
    if (!slot) {
        wanted.holders = g_ptr_array_new();
        slot = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(slots, slot);
    }
    return slot;
}
