/* Who holds each unique key, and who wants it. */
#pragma once

#include "catalog/unique_key.h"

/* A key within its scope: a provider, or NULL for all of them. */
typedef struct {
    gconstpointer scope;
    const char *text;
    GPtrArray *holders;
    gconstpointer claimer; /* The first. */
} KeySlot;

GHashTable *key_slots_new(void);
/* Makes the slot if there is none. `key` must outlive `slots`. */
KeySlot *key_slot_for(GHashTable *slots, gconstpointer provider, const UniqueKey *key);
