/* A set of property paths, in which a search costs the same however many there are. */
#pragma once

#include <glib.h>

typedef struct PathTree PathTree;

/* From an array of paths, which may be NULL. Text that is no path is left out. */
PathTree *path_tree_new(const GPtrArray *paths);
void path_tree_free(PathTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PathTree, path_tree_free)

void path_tree_add(PathTree *tree, const char *path);
/* Whether path_overlaps() holds for `path` and any of them. */
gboolean path_tree_overlaps(const PathTree *tree, const char *path);
