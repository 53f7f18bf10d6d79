/* Owns the nodes of one document, and builds them. */
#pragma once

#include "config/yaml/node.h"

typedef struct NodePool NodePool;

NodePool *node_pool_new(void);
void node_pool_free(NodePool *pool);

/* Takes `value`, which was written as `text`. */
Node *node_pool_scalar(NodePool *pool, Value *value, const char *text, Position position);
/* An empty list or map. */
Node *node_pool_container(NodePool *pool, ValueKind kind, Position position);
/* Another node with the same content, as for an alias. */
Node *node_pool_share(NodePool *pool, const Node *original);

/* An item of a map must have a key that the map lacks. */
void node_add_item(Node *container, Node *item);
