/* One value of a document, with where it is written. It lives as long as its document. */
#pragma once

#include "base/diagnostic.h"
#include "base/path.h"

/* Up to this many keys, a scan finds one faster than a table does. */
#define SMALL_MAP 16

typedef struct {
    ValueKind kind; /* Never absent or unknown. */
    gboolean bare;  /* A scalar with no quotes or tag; a list or a map with no brackets. */
    Position position;
    guint end_line, end_column; /* Just past its last character. */
    Value *scalar;              /* NULL for a list or a map. */
    const char *text;           /* A scalar as it was written, without quotes. */
    GPtrArray *items;           /* Node: a list's items or a map's values, in the file's order. */
    GHashTable *index;          /* Key to Node, in a large map. */
    const char *key;            /* Interned; set on a map's values. */
    Position key_position;
} Node;

/* NULL if `map` is NULL, is no map, or lacks the key. */
const Node *node_get(const Node *map, const char *key);
/* The item at a key or an index, or NULL. */
const Node *node_at(const Node *container, const PathPart *part);
/* The text of the scalar at `key`, whatever its type; NULL if it is absent, null or no scalar. */
const char *node_get_text(const Node *map, const char *key);
/* Where its key starts, or the node itself if it has none. */
Position node_entry_position(const Node *node);
Value *node_to_value(const Node *node);

/* Each reports what is wrong; a NULL node is just FALSE. `known` ends with NULL. */
gboolean node_expect(const Node *node, ValueKind kind, Diagnostics *diagnostics);
gboolean node_check_keys(const Node *map, const char *const *known, Diagnostics *diagnostics);
