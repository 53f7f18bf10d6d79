/* Requests for plugins and their descriptions. Each goes through BELAY_PLUGIN_MIRROR if that is
 * set, and over HTTPS unless it stays on this machine. A 404 is G_IO_ERROR_NOT_FOUND. */
#pragma once

#include "base/value.h"
#include "net/http.h"

#define FETCH_MAX_DOCUMENT_MEBIBYTES 16
#define FETCH_MAX_ARCHIVE_MEBIBYTES 2048

typedef struct {
    HttpClient *client;
    GCancellable *cancellable; /* May be NULL. */
    HttpProgress progress;     /* Of fetch_file(). */
    gpointer data;
} Fetcher;

/* FALSE under BELAY_PLUGIN_DOWNLOADS, unless that is empty or "on". */
gboolean fetch_is_allowed(void);

/* `out_base`, which may be NULL, gets the URL to which the document's links are relative. */
Value *fetch_json(const Fetcher *fetcher, const char *url, char **out_base, GError **error);
/* A file that sha256sum wrote, as a map from each name to its hash. */
Value *fetch_sums(const Fetcher *fetcher, const char *url, GError **error);
gboolean fetch_file(const Fetcher *fetcher, const char *url, const char *path, GError **error);

/* The URL that `link` means in the document at `base`. */
char *fetch_resolve(const char *base, const char *link, GError **error);
