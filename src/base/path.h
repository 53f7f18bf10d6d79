/* Property paths in Pulumi's syntax: a.b, a[0], a["x.y"]; `*` matches any key or index. */
#pragma once

#include "base/value.h"

typedef struct {
    const char *key; /* Interned; NULL for an index or a wildcard. */
    guint index;
    gboolean wildcard;
} PathPart;

typedef struct {
    guint length;
    PathPart parts[];
} Path;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Path, g_free)

Path *path_parse(const char *text, GError **error);

/* Add one part to a path's text, quoted where it must be. */
void path_append_key(GString *text, const char *key);
void path_append_index(GString *text, guint index);
void path_append_part(GString *text, const PathPart *part);

/* The value at `path`, or NULL. Whatever lies within an unknown is that unknown. */
const Value *path_get(const Value *root, const Path *path);
/* As path_get; text that is no path finds nothing. */
const Value *path_lookup(const Value *root, const char *text);

/* `root` with `item` at `path`; NULL removes it. Makes missing maps, and extends a list. */
Value *path_set(const Value *root, const Path *path, const Value *item, GError **error);

/* `root` with what `source` has at `path`, wildcards included; as it was where that cannot be. */
Value *path_copy(const Value *root, const Value *source, const Path *path);

/* Whether the path `inner` is at or below the path `outer`. */
gboolean path_within(const char *inner, const char *outer);
gboolean path_overlaps(const char *a, const char *b);
/* Whether any of an array of paths, which may be NULL, overlaps `path`. */
gboolean paths_overlap(const GPtrArray *paths, const char *path);
/* The first key of a path, interned; NULL if it has none. */
const char *path_root(const char *text);

/* Reports each difference, going into maps but not into lists or secrets. `path` is interned.
 * Absent and null count as equal, and an unknown differs from everything. */
typedef void (*PathDifference)(const char *path, const Value *before, const Value *after,
                               gpointer data);
void path_differences(const Value *before, const Value *after, PathDifference report,
                      gpointer data);

/* Whether `part` names the item `index` of a list or a map, or is a wildcard. */
gboolean path_part_selects(const PathPart *part, const Value *container, guint index);
