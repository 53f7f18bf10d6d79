/* The resource options that are kept in state. Arrays hold interned strings, are shared once
 * built, and may be NULL when empty. */
#pragma once

#include "base/value.h"
#include "resource/names.h"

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
