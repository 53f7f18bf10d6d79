/* Named objects under a URL. A key is a path with slashes. A write is whole or absent, durable once
 * it returns, and seen by each later read and listing. For one thread at a time. */
#pragma once

#include <gio/gio.h>

typedef struct {
    char *key;
    char *version;   /* Changes with the content. */
    gint64 modified; /* On g_get_real_time's clock. */
} BucketItem;

/* A condition for a write, in place of a version: there is no such object yet. */
#define BUCKET_ABSENT ""

typedef struct BucketClass BucketClass;

typedef struct {
    const BucketClass *class;
    const char *location; /* Interned: the URL to show, without anything secret. */
} Bucket;

/* A relative file:// path starts at `relative_to`. */
Bucket *bucket_open(const char *url, const char *relative_to, GError **error);
void bucket_free(Bucket *bucket);

/* An error for which bucket_lacks() holds, if there is no such object. */
GBytes *bucket_get(Bucket *bucket, const char *key, GError **error);
/* BELAY_ERROR_LOCKED if the object lacks `version`, unless it holds `content` already: an attempt
 * whose answer was lost has then written it. */
gboolean bucket_put(Bucket *bucket, const char *key, GBytes *content, const char *version,
                    GError **error);
gboolean bucket_remove(Bucket *bucket, const char *key, GError **error);
gboolean bucket_remove_keys(Bucket *bucket, const GPtrArray *keys, GError **error);
gboolean bucket_remove_items(Bucket *bucket, const GPtrArray *items, GError **error);
/* Removes all that bucket_list() gives. */
gboolean bucket_clear(Bucket *bucket, const char *prefix, GError **error);
/* An array of BucketItem, sorted by key. */
GPtrArray *bucket_list(Bucket *bucket, const char *prefix, GError **error);

/* Takes both strings. */
BucketItem *bucket_item_new(char *key, char *version, gint64 modified);
gboolean bucket_lacks(const GError *error);
