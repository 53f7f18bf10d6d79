/* What each kind of bucket provides. */
#pragma once

#include "state/bucket/bucket.h"

struct BucketClass {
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
};

Bucket *folder_bucket_open(const char *path, const char *relative_to, GError **error);
Bucket *s3_bucket_open(const char *url, GError **error);

/* For a put whose condition does not hold. Returns FALSE. */
gboolean bucket_conflict(GError **error);
