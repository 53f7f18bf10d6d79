/* A YAML or JSON file as a tree that remembers positions. Every such file is read through this.
 *
 * Scalars are typed by YAML's core schema, except that a number which would not be written back
 * the same (0644, 1.10, 012345678901) stays a string, so that nothing of it is lost. */
#pragma once

#include "base/diagnostic.h"
#include "base/path.h"

#define DOCUMENT_MAX_DEPTH 100
/* How many nodes aliases may add, were they written out. */
#define DOCUMENT_MAX_ALIASED 5000000
/* Up to this many keys, a scan finds one faster than a table does. */
#define SMALL_MAP 16

typedef struct Document Document;
typedef struct Node Node;

struct Node {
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
};

/* `name` is the file as positions show it. NULL, with the causes in `diagnostics`, if it is bad. */
Document *document_load(const char *path, const char *name, Diagnostics *diagnostics);
Document *document_parse(GBytes *content, const char *name, Diagnostics *diagnostics);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* A null node if the file is empty. */
const Node *document_root(const Document *document);
/* The bytes that it was parsed from. */
GBytes *document_content(const Document *document);

/* NULL if `map` is NULL, is no map, or lacks the key. */
const Node *node_get(const Node *map, const char *key);
/* The item at a key or an index, or NULL. */
const Node *node_at(const Node *container, const PathPart *part);
/* The text of the scalar at `key`, whatever its type; NULL if it is absent, null or no scalar. */
const char *node_get_text(const Node *map, const char *key);
/* Where its key starts, or the node itself if it has none. */
Position node_entry_position(const Node *node);
Value *node_to_value(const Node *node);
/* The finite number that `text` spells in decimal, such as 1.10 or 1e3; otherwise NULL. */
Value *number_parse(const char *text);

/* Each reports what is wrong to `diagnostics`; a NULL node is just FALSE. `known` ends with NULL.
 */
gboolean node_expect(const Node *node, ValueKind kind, Diagnostics *diagnostics);
gboolean node_check_keys(const Node *map, const char *const *known, Diagnostics *diagnostics);
