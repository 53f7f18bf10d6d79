/* Builds nodes from libyaml's events: keys, anchors and merges, within a document's limits. */
#pragma once

#include "config/yaml/node_pool.h"

/* The root, which belongs to `pool`; NULL, with errors, if the text is bad. `file` is interned. */
const Node *yaml_read(GBytes *content, const char *file, NodePool *pool, Diagnostics *diagnostics);
