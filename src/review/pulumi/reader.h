/* The log, and the working state of pulumi_read(), shared by the files of this folder. */
#pragma once

#include "review/fields.h"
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
} PulumiStep;

struct PulumiLog {
    GPtrArray *steps;
    GHashTable *latest;    /* From a URN to its last PulumiStep. */
    GHashTable *refreshes; /* From object_key() to a PulumiStep. */
    Diagnostics *diagnostics;
    GHashTable *said; /* Their texts. */
    Value *config;
    gboolean is_stream; /* Its states have no dependencies. */
    gboolean is_whole, is_run, failed;
};

/* The steps that make one row. */
typedef struct {
    ForeignItem *item;
    const PulumiStep *step;    /* The one that says the most. */
    const PulumiStep *removal; /* The delete half of a replace, or NULL. */
    const PulumiStep *refresh; /* Or NULL. */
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
} PulumiReader;

/* The URN in a reference to a provider, interned; or NULL. */
const char *state_provider(const Value *state);

/* changes.c */
void group_find_changes(Group *group);
void reader_find_outputs(PulumiReader *reader);

/* causes.c */
void reader_link(PulumiReader *reader);
