/* Tells whoever watches how a download is going. */
#pragma once

#include <gio/gio.h>

typedef struct {
    GCancellable *cancellable; /* May be NULL. */
    /* Called on any thread, one call at a time. A `passing` line is a progress bar, and an empty
     * one erases it. May be NULL. */
    void (*tell)(const char *line, gboolean passing, gpointer data);
    gpointer data;
} DownloadWatcher;

typedef struct {
    const DownloadWatcher *watcher;
    const char *subject; /* "hashicorp/aws 6.4.0" */
    gint64 drawn_at;
} Meter;

/* "VERB SUBJECT", to stay. */
void meter_say(const Meter *meter, const char *verb);
/* An HttpProgress, whose data is a Meter. */
void meter_advance(guint64 received, guint64 total, gpointer data);
void meter_erase(const Meter *meter);
