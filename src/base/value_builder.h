/* Builds values straight from a JSON parser's events, which is several times faster and smaller
 * than by way of jansson's tree. */
#pragma once

#include "base/value.h"

#include <yajl/yajl_parse.h>

/* Room for the levels that a stored document puts around its values. */
#define BUILDER_MAX_DEPTH (VALUE_MAX_DEPTH + 16)

/* Whether to pass over the member `key` of `object`, which has the members before it. `section` is
 * the top-level key that it lies under. */
typedef gboolean (*MemberFilter)(const char *section, const Value *object, const char *key);

typedef struct {
    Value *container;
    GString *key; /* Of the member that comes next. */
} OpenContainer;

/* Set the first three fields, and leave the rest zero. */
typedef struct {
    guint max_depth;    /* Up to BUILDER_MAX_DEPTH. */
    MemberFilter skips; /* May be NULL. */
    /* The values will be written back, so it refuses what they cannot hold. Otherwise they are only
     * shown, and it makes the best of that. */
    gboolean exact;

    GQueue finished;     /* Value. */
    const char *refusal; /* Why it stopped the parser, or NULL. It quotes nothing. */
    guint64 tokens;      /* So far. */
    guint depth;

    OpenContainer open[BUILDER_MAX_DEPTH];
    gboolean skipping;   /* The value that comes next, or is under way. */
    guint skipped_depth; /* Of the containers that are open within it. */
} ValueBuilder;

/* A parser that feeds `builder`. */
yajl_handle value_builder_parser_new(ValueBuilder *builder);
void value_builder_clear(ValueBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ValueBuilder, value_builder_clear)
