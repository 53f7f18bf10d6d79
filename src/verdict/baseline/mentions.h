/* Finds the ids of resources in the inputs of others. A callback is given plain values, so what it
 * makes records no link to where they came from. */
#pragma once

#include "resource/entry.h"

/* Ids, each with its owner, indexed so that a search need not try them all. */
typedef GHashTable Mentions;

Mentions *mentions_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mentions, g_hash_table_unref)
/* `id` is borrowed, and may be NULL. */
void mentions_add(Mentions *mentions, const char *id, gconstpointer owner);

/* Adds to the set `owners` those whose id is within the text of `value`, or of any input. */
void mentions_find(Mentions *mentions, const Value *value, GHashTable *owners);
void mentions_find_in_inputs(Mentions *mentions, const Entry *entry, GHashTable *owners);

/* Whether the text of `value` holds `id`, which may be NULL. */
gboolean value_mentions(const Value *value, const char *id);
/* The name of the input of `entry` that holds the id of `other`, or NULL. */
const char *entry_input_mentioning(const Entry *entry, const Entry *other);
