#include "resource/origin_index.h"

#include "base/each.h"

/* What may follow a path within a longer one. */
#define SEPARATORS ".["

struct OriginIndex {
    const GPtrArray *origins;
    GArray *by_path; /* Places in `origins`. */
};

static int compare_paths(gconstpointer left, gconstpointer right, gpointer origins)
{
    const Origin *a = each_at(origins, *(const guint *)left);
    const Origin *b = each_at(origins, *(const guint *)right);
    return strcmp(a->path, b->path);
}

OriginIndex *origin_index_new(const Goal *goal)
{
    guint count = goal->origins ? goal->origins->len : 0;
    GArray *by_path = g_array_sized_new(FALSE, FALSE, sizeof(guint), count);
    for (guint place = 0; place < count; place++)
        g_array_append_val(by_path, place);
    g_array_sort_with_data(by_path, compare_paths, goal->origins);
    return g_memdup2(&(OriginIndex){goal->origins, by_path}, sizeof(OriginIndex));
}

void origin_index_free(OriginIndex *index)
{
    g_array_unref(index->by_path);
    g_free(index);
}

static const char *path_at(const OriginIndex *index, guint rank)
{
    const Origin *origin = each_at(index->origins, g_array_index(index->by_path, guint, rank));
    return origin->path;
}

/* The rank of the first path that does not sort before `path`. */
static guint first_from(const OriginIndex *index, const char *path)
{
    guint low = 0;
    for (guint high = index->by_path->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (strcmp(path_at(index, middle), path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_above(const OriginIndex *index, const char *path, GArray *places)
{
    for (gsize length = 0; path[length]; length++) {
        g_autofree char *outer = strchr(SEPARATORS, path[length]) ? g_strndup(path, length) : NULL;
        guint rank = outer ? first_from(index, outer) : index->by_path->len;
        if (rank < index->by_path->len && g_str_equal(path_at(index, rank), outer))
            g_array_append_val(places, g_array_index(index->by_path, guint, rank));
    }
}

static void add_within(const OriginIndex *index, const char *path, GArray *places)
{
    for (guint rank = first_from(index, path);
         rank < index->by_path->len && g_str_has_prefix(path_at(index, rank), path); rank++) {
        char next = path_at(index, rank)[strlen(path)];
        if (next == '\0' || strchr(SEPARATORS, next))
            g_array_append_val(places, g_array_index(index->by_path, guint, rank));
    }
}

static int compare_places(gconstpointer left, gconstpointer right)
{
    return (int)*(const guint *)left - (int)*(const guint *)right;
}

GPtrArray *origin_index_around(const OriginIndex *index, const char *path)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
    add_above(index, path, places);
    add_within(index, path, places);
    g_array_sort(places, compare_places);

    GPtrArray *origins = g_ptr_array_sized_new(places->len);
    for (guint i = 0; i < places->len; i++)
        g_ptr_array_add(origins, each_at(index->origins, g_array_index(places, guint, i)));
    return origins;
}
