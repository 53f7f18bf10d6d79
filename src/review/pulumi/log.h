/* What the files of this folder share. */
#pragma once

#include "review/pulumi.h"

/* A step, from either format. */
typedef struct {
    guint index;
    const char *op, *urn; /* Interned. */
    Value *old, *new;     /* States, with unknowns and secrets decoded; or NULL. */
    Value *keys;          /* The properties that force a replace. */
    Value *diffs, *detailed_diff;
    gboolean is_refresh;      /* Its `op` says what the refresh found. */
    gboolean follows_refresh; /* Of an object that the refresh found to exist. */
} Step;

struct PulumiLog {
    GPtrArray *steps;
    GHashTable *latest;    /* From a URN to its last Step. */
    GHashTable *refreshes; /* From object_key() to a Step. */
    Diagnostics *diagnostics;
    GHashTable *said; /* Their texts. */
    Value *config;
    gboolean is_stream; /* Its states have no dependencies. */
    gboolean is_whole, is_run, failed;
};

/* The steps that make one row. */
typedef struct {
    Item *item;
    const Step *step;    /* The one that says the most. */
    const Step *removal; /* The delete half of a replace, or NULL. */
    const Step *refresh; /* Or NULL. */
    const Value *keys;
    gboolean imports, adopts;
    gboolean has_halves; /* The log shows the steps of its replace. */
} Group;

typedef struct {
    const PulumiLog *log;
    Foreign *foreign;
    GPtrArray *groups;   /* By row index. */
    GHashTable *by_urn;  /* The Groups of current resources. */
    GHashTable *by_text; /* From an old id or output to the first Group that had it. */
} Reading;

/* The URN in a reference to a provider, interned; or NULL. */
const char *state_provider(const Value *state);

/* changes.c */
void group_find_changes(Group *group);
void reading_find_outputs(Reading *reading);

/* causes.c */
void reading_link(Reading *reading);
