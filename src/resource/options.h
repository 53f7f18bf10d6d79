/* The resource options that are kept in state. Arrays hold interned strings, are shared once
 * built, and may be NULL when empty. */
#pragma once

#include "base/value.h"

typedef struct {
    double create, update, delete; /* Seconds; 0 for the default. */
} Timeouts;

typedef struct {
    gboolean protect;
    gboolean retain_on_delete;
    const char *deleted_with; /* A URN. */
    const char *import_id;    /* Interned. */
    GPtrArray *replace_with;  /* URNs. */
    GPtrArray *ignore_changes;
    GPtrArray *replace_on_changes;
    GPtrArray *additional_secret_outputs;
    GPtrArray *hide_diffs;
    Value *replacement_trigger;
    Timeouts timeouts;
} Options;

void options_clear(Options *options);
/* Makes `options` a copy of `source`. */
void options_assign(Options *options, const Options *source);
gboolean options_equal(const Options *a, const Options *b);

/* Sets of interned strings, in the order of their first addition. `*names` may be NULL. */
void names_add(GPtrArray **names, const char *name);
gboolean names_contain(const GPtrArray *names, const char *interned);
gboolean names_equal(const GPtrArray *a, const GPtrArray *b);
gboolean names_equal_in_any_order(const GPtrArray *a, const GPtrArray *b);
GPtrArray *names_ref(GPtrArray *names);
void names_unref(GPtrArray *names);
