/* JSON objects in a bucket, plain or compressed. */
#pragma once

#include "base/value.h"
#include "state/bucket/bucket.h"

/* What may follow an object's name: nothing, or a compression's extension. Ends with NULL. */
extern const char *const blob_extensions[];

/* An error names `key`, and quotes nothing. */
Value *blob_parse(const char *key, GBytes *content, GError **error);
Value *blob_get(Bucket *bucket, const char *key, GError **error);

/* Compressed if `key` ends in .gz. */
GBytes *blob_format(const char *key, const Value *value);
gboolean blob_put(Bucket *bucket, const char *key, const Value *value, const char *version,
                  GError **error);

/* Whether `key` ends in `suffix`, with or without a compression's extension after it. */
gboolean blob_is_named(const char *key, const char *suffix);

/* Interned; NULL if the field is not a string. */
const char *blob_text(const Value *object, const char *field);
gint64 blob_int(const Value *object, const char *field);
/* NULL leaves the field out. */
void blob_set_text(Value *object, const char *field, const char *text);
void blob_set_int(Value *object, const char *field, gint64 number);
