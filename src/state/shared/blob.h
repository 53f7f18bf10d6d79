/* JSON objects in a bucket, plain or compressed. */
#pragma once

#include "base/value_json.h"
#include "state/shared/bucket.h"

/* An error names `key`, and quotes nothing. */
json_t *blob_parse(const char *key, GBytes *content, GError **error);
json_t *blob_get(Bucket *bucket, const char *key, GError **error);

/* Compressed if `key` ends in .gz. */
GBytes *blob_format(const char *key, const json_t *json);
gboolean blob_put(Bucket *bucket, const char *key, const json_t *json, const char *version,
                  GError **error);

/* Whether `key` ends in `suffix`, with or without a compression's extension after it. */
gboolean blob_is_named(const char *key, const char *suffix);

/* Interned; NULL if the field is not a string. */
const char *blob_text(const json_t *object, const char *field);
gint64 blob_int(const json_t *object, const char *field);
/* Now, as RFC 3339 has it. */
json_t *blob_now(void);
