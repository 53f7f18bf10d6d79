/* What has been learned from a program, kept on disk for as long as that program is unchanged. */
#pragma once

#include <glib.h>

typedef struct {
    char *file;
    char *stamp; /* Identifies the program as it was before it was asked. */
} TfCache;

gboolean tf_cache_init(TfCache *cache, const char *program, GError **error);
void tf_cache_clear(TfCache *cache);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TfCache, tf_cache_clear)

/* Mapped from the file. NULL if that is missing, stale or damaged. */
GVariant *tf_cache_load(const TfCache *cache, const GVariantType *type);
/* A cache that cannot be written only costs time, so this does not fail. */
void tf_cache_save(const TfCache *cache, GVariant *content);
