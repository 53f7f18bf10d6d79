/* A strict cloud in memory, as the package `cloud`, with one type: cloud:index:Thing.
 *
 *     name    unique; forces a replace        slot   unique; can be updated
 *     size    forces a replace                note   can be updated
 *     holds   ids; forces a replace           uses   ids; can be updated
 *     anchor  the name of another Thing; forces a replace
 *     within  the id of a Thing whose delete takes this along; forces a replace
 *
 * It refuses a duplicate, a reference to nothing, and the delete of a Thing that a live one holds
 * or is anchored to. A provider's `region` forces the replacement of all that it has made. Its
 * `account` forces nothing, but it sees only the Things that were made in that one.
 *
 * Its one function, cloud:index:ping, returns its arguments. */
#pragma once

#include "provider/package.h"

#define CLOUD_TYPES "cloud:index:Thing: {unique: [name, slot]}\n"
/* For programs with several providers: the keys are unique across accounts and regions. */
#define CLOUD_GLOBAL_TYPES "cloud:index:Thing: {unique: [name, slot], global: true}\n"

typedef struct {
    Package package;
    GMutex lock;
    GMutex delete_lock; /* While a test holds this, each delete stays under way. */
    GHashTable *things; /* From an id to a Thing. */
    guint made;
    GString *calls; /* "create a, delete b, " by resource name, for each that changed something. */
    GString *refusals;
    gboolean deletes_first;
    guint fails_in;        /* If not 0, the change this many from now fails and does nothing. */
    guint loses_in;        /* Likewise, but it works, and its caller cannot tell. */
    const char *lost_id;   /* The Thing that it made or updated; NULL for a delete. */
    const Value *surprise; /* Outputs that a change returns, whatever was planned; may be NULL. */
    const char *reused_id; /* If set, each create returns this live Thing, with the new inputs. */
    /* Called in each change that succeeds, and in each ping, on the thread that asks. */
    void (*on_call)(const char *op, gpointer data);
    gpointer data;
} Cloud;

Cloud *cloud_new(void);

/* The inputs of a live Thing, or NULL. */
const Value *cloud_get(const Cloud *cloud, const char *id);
