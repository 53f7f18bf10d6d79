/* A YAML or JSON file as a tree that remembers positions. Every such file is read through this. */
#pragma once

#include "base/diagnostic.h"
#include "base/value.h"

typedef struct Document Document;
typedef struct Node Node;

struct Node {
    ValueKind kind; /* Never absent or unknown. */
    Position position;
    Value *scalar;    /* Typed by YAML's core schema; NULL for a list or a map. */
    const char *text; /* A scalar as it was written, without quotes. */
    GPtrArray *items; /* Node: a list's items or a map's values, in the file's order. */
    const char *key;  /* Interned; set on a map's values. */
    Position key_position;
};

/* `name` is the file as positions show it. NULL, with the causes in `diagnostics`, if it is bad. */
Document *document_load(const char *path, const char *name, Diagnostics *diagnostics);
Document *document_parse(GBytes *content, const char *name, Diagnostics *diagnostics);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* A null node if the file is empty. */
const Node *document_root(const Document *document);

/* NULL if `map` is NULL, is no map, or lacks the key. */
const Node *node_get(const Node *map, const char *key);
Value *node_to_value(const Node *node);

/* Each reports what is wrong to `diagnostics`. `known` ends with NULL. */
gboolean node_expect(const Node *node, ValueKind kind, Diagnostics *diagnostics);
gboolean node_check_keys(const Node *map, const char *const *known, Diagnostics *diagnostics);
