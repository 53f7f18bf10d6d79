/* Named objects under a URL. A key is a path with slashes. A write is whole or absent, durable once
 * it returns, and seen by each later read and listing. For one thread at a time. */
#pragma once

#include "state/store.h"

#include <gio/gio.h>

typedef struct {
    char *key;
    char *version;   /* Changes with the content. */
    gint64 modified; /* On g_get_real_time's clock. */
} BucketItem;

/* A condition for a write, in place of a version: there is no such object yet. */
#define BUCKET_ABSENT ""

typedef struct Bucket Bucket;

typedef struct {
    /* G_IO_ERROR_NOT_FOUND if there is none. */
    GBytes *(*get)(Bucket *bucket, const char *key, GError **error);
    /* G_IO_ERROR_WRONG_ETAG unless the object has `version`, or that is NULL. */
    gboolean (*put)(Bucket *bucket, const char *key, GBytes *content, const char *version,
                    GError **error);
    /* Keys that are gone already are no failure. */
    gboolean (*remove)(Bucket *bucket, const GPtrArray *keys, GError **error);
    /* Adds the objects whose keys begin with `prefix`, and have no slash after it. */
    gboolean (*list)(Bucket *bucket, const char *prefix, GPtrArray *items, GError **error);
    void (*free)(Bucket *bucket);
} BucketClass;

struct Bucket {
    const BucketClass *class;
    const char *location; /* Interned: the URL to show, without anything secret. */
};

Bucket *bucket_open(const Backend *backend, GError **error);
Bucket *folder_bucket_open(const char *path, const char *relative_to, GError **error);
Bucket *s3_bucket_open(const char *url, GError **error);

GBytes *bucket_get(Bucket *bucket, const char *key, GError **error);
/* BELAY_ERROR_LOCKED if the object lacks `version`, unless it holds `content` already: an attempt
 * whose answer was lost has then written it. */
gboolean bucket_put(Bucket *bucket, const char *key, GBytes *content, const char *version,
                    GError **error);
gboolean bucket_remove(Bucket *bucket, const char *key, GError **error);
gboolean bucket_remove_items(Bucket *bucket, const GPtrArray *items, GError **error);
/* An array of BucketItem, sorted by key. */
GPtrArray *bucket_list(Bucket *bucket, const char *prefix, GError **error);

/* Takes both strings. */
BucketItem *bucket_item_new(char *key, char *version, gint64 modified);
GPtrArray *bucket_items_new(void);
gboolean bucket_lacks(const GError *error);
