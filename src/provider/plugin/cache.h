/* What has been learned from a program, kept on disk for as long as that program is unchanged. */
#pragma once

#include <glib.h>

typedef struct {
    char *file;
    char *stamp; /* Identifies the program as it was before it was asked. */
} SchemaCache;

gboolean schema_cache_init(SchemaCache *cache, const char *program, GError **error);
void schema_cache_clear(SchemaCache *cache);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SchemaCache, schema_cache_clear)

/* Mapped from the file. NULL if that is missing, stale or damaged. */
GVariant *schema_cache_load(const SchemaCache *cache, const GVariantType *type);
/* A cache that cannot be written only costs time, so this does not fail. */
void schema_cache_save(const SchemaCache *cache, GVariant *content);
