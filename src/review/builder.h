/* Builds values straight from a JSON parser's events, which is several times faster and smaller
 * than by way of jansson's tree. */
#pragma once

#include "review/documents.h"

#include <yajl/yajl_parse.h>

typedef struct {
    Value *container;
    GString *key; /* Of the member that comes next. */
} Frame;

typedef struct {
    DocumentFilter skips;
    GQueue finished; /* Value. */
    Frame frames[VALUE_MAX_DEPTH];
    guint depth;
    gboolean skipping;   /* The value that comes next, or is under way. */
    guint skipped_depth; /* Of the containers that are open within it. */
    gboolean too_deep;
    guint64 tokens;
} Builder;

/* Their context is a Builder. */
extern const yajl_callbacks builder_callbacks;

void builder_clear(Builder *builder);
