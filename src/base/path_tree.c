#include "base/path_tree.h"

#include "base/each.h"
#include "base/path.h"

struct PathTree {
    GHashTable *branches; /* From a PathPart to a PathTree; NULL if there are none. */
    gboolean ends_path;
};

static guint part_hash(gconstpointer data)
{
    const PathPart *part = data;
    return g_direct_hash(part->key) + part->index;
}

static gboolean part_equal(gconstpointer left, gconstpointer right)
{
    const PathPart *a = left;
    const PathPart *b = right;
    return a->key == b->key && a->index == b->index && a->wildcard == b->wildcard;
}

PathTree *path_tree_new(const GPtrArray *paths)
{
    PathTree *tree = g_new0(PathTree, 1);
    FOR_EACH (const char, path, paths)
        path_tree_add(tree, path);
    return tree;
}

void path_tree_free(PathTree *tree)
{
    g_clear_pointer(&tree->branches, g_hash_table_unref);
    g_free(tree);
}

static PathTree *branch_for(PathTree *tree, const PathPart *part)
{
    if (!tree->branches)
        tree->branches =
            g_hash_table_new_full(part_hash, part_equal, g_free, (GDestroyNotify)path_tree_free);
    PathTree *branch = g_hash_table_lookup(tree->branches, part);
    if (!branch) {
        branch = g_new0(PathTree, 1);
        g_hash_table_insert(tree->branches, g_memdup2(part, sizeof *part), branch);
    }
    return branch;
}

void path_tree_add(PathTree *tree, const char *path)
{
    g_autoptr(Path) parsed = path_parse(path, NULL);
    if (!parsed)
        return;
    for (guint i = 0; i < parsed->length; i++)
        tree = branch_for(tree, &parsed->parts[i]);
    tree->ends_path = TRUE;
}

static gboolean overlaps_from(const PathTree *tree, const Path *path, guint depth)
{
    if (!tree)
        return FALSE;
    if (tree->ends_path || depth == path->length)
        return TRUE;

    const PathPart *part = &path->parts[depth];
    if (!part->wildcard)
        return overlaps_from(g_hash_table_lookup(tree->branches, part), path, depth + 1) ||
               overlaps_from(g_hash_table_lookup(tree->branches, &(PathPart){.wildcard = TRUE}),
                             path, depth + 1);

    GHashTableIter iter;
    gpointer branch = NULL;
    g_hash_table_iter_init(&iter, tree->branches);
    while (g_hash_table_iter_next(&iter, NULL, &branch))
        if (overlaps_from(branch, path, depth + 1))
            return TRUE;
    return FALSE;
}

gboolean path_tree_overlaps(const PathTree *tree, const char *path)
{
    g_autoptr(Path) parsed = tree->branches ? path_parse(path, NULL) : NULL;
    return parsed && overlaps_from(tree, parsed, 0);
}
