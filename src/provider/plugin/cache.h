/* What has been learned from a program, kept on disk for as long as both that program and belay's
 * own are unchanged. So a topic needs no version, however its format or its meaning changes. */
#pragma once

#include <gio/gio.h>

typedef struct {
    const char *suffix; /* Of its file, to tell it from others about the same program. */
    const char *format; /* A GVariant type. */
    /* Finds it out afresh. NULL is not kept. */
    GVariant *(*learn)(gpointer data, GCancellable *cancellable, GError **error);
} CacheTopic;

/* Mapped from the cache; or, if that is missing, stale or damaged, learned and kept there. A cache
 * that cannot be written only costs time, and is no error. */
GVariant *cache_recall(const char *program, const CacheTopic *topic, gpointer data,
                       GCancellable *cancellable, GError **error);
