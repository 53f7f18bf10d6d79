#include "state/bucket/class.h"

#include "base/each.h"
#include "base/error.h"

/* The URL is not quoted, since it may hold credentials. */
static Bucket *refuse(const char *url, GError **error)
{
    const char *scheme = g_uri_peek_scheme(url);
    if (!scheme || !strstr(url, "://")) {
        fail(error, "a backend's URL begins with file:// or s3://");
        return NULL;
    }
    gboolean is_cloud = g_str_has_prefix(scheme, "http");
    fail(error,
         "belay cannot use %s%s as a backend, only file:// and s3://. To move a stack:\n"
         "  pulumi stack export --show-secrets --file state.json\n"
         "  belay stack import --backend s3://BUCKET/PREFIX --file state.json\n"
         "Then delete state.json, name the new backend in place of this one, and set the config's "
         "secrets again with `belay config set --secret`",
         is_cloud ? "Pulumi Cloud" : scheme, is_cloud ? "" : "://");
    return NULL;
}

Bucket *bucket_open(const char *url, const char *relative_to, GError **error)
{
    if (g_str_has_prefix(url, "file://"))
        return folder_bucket_open(url + strlen("file://"), relative_to, error);
    if (g_str_has_prefix(url, "s3://"))
        return s3_bucket_open(url, error);
    return refuse(url, error);
}

void bucket_free(Bucket *bucket)
{
    bucket->class->free(bucket);
}

gboolean bucket_conflict(GError **error)
{
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG, "it has changed");
    return FALSE;
}

gboolean bucket_lacks(const GError *error)
{
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

GBytes *bucket_get(Bucket *bucket, const char *key, GError **error)
{
    return bucket->class->get(bucket, key, error);
}

gboolean bucket_put(Bucket *bucket, const char *key, GBytes *content, const char *version,
                    GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (bucket->class->put(bucket, key, content, version, &problem))
        return TRUE;
    if (!g_error_matches(problem, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    g_autoptr(GBytes) present = bucket_get(bucket, key, NULL);
    return (present && g_bytes_equal(present, content)) ||
           fail_with(error, BELAY_ERROR_LOCKED, "another process has written %s meanwhile", key);
}

gboolean bucket_remove_keys(Bucket *bucket, const GPtrArray *keys, GError **error)
{
    return bucket->class->remove(bucket, keys, error);
}

gboolean bucket_remove(Bucket *bucket, const char *key, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_ptr_array_add(keys, (gpointer)key);
    return bucket_remove_keys(bucket, keys, error);
}

gboolean bucket_remove_items(Bucket *bucket, const GPtrArray *items, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    FOR_EACH (const BucketItem, item, items)
        g_ptr_array_add(keys, item->key);
    return bucket_remove_keys(bucket, keys, error);
}

gboolean bucket_clear(Bucket *bucket, const char *prefix, GError **error)
{
    g_autoptr(GPtrArray) items = bucket_list(bucket, prefix, error);
    return items && bucket_remove_items(bucket, items, error);
}

BucketItem *bucket_item_new(char *key, char *version, gint64 modified)
{
    return g_memdup2(&(BucketItem){key, version, modified}, sizeof(BucketItem));
}

static void item_free(gpointer data)
{
    BucketItem *item = data;
    g_free(item->key);
    g_free(item->version);
    g_free(item);
}

static int compare_keys(gconstpointer a, gconstpointer b)
{
    return strcmp((*(BucketItem *const *)a)->key, (*(BucketItem *const *)b)->key);
}

GPtrArray *bucket_list(Bucket *bucket, const char *prefix, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(item_free);
    if (!bucket->class->list(bucket, prefix, items, error))
        return NULL;
    g_ptr_array_sort(items, compare_keys);
    return g_steal_pointer(&items);
}
