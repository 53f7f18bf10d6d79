/* Blocking HTTP and HTTPS. Proxies come from the usual variables. No redirect is followed. */
#pragma once

#include <gio/gio.h>

/* Keeps its connections open between requests. For one thread at a time. Making one is free:
 * libcurl is loaded by the first request. */
typedef struct HttpClient HttpClient;

HttpClient *http_client_new(void);
void http_client_free(HttpClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpClient, http_client_free)

/* Takes certificate authorities from a PEM file, in place of SSL_CERT_FILE's or the system's. */
void http_client_trust(HttpClient *client, const char *file);

/* `total` is 0 while it is not known. A retry starts again from 0. */
typedef void (*HttpProgress)(guint64 received, guint64 total, gpointer data);

/* AWS Signature Version 4. libcurl 7.88 signs the URL as it stands, so its path and query must be
 * percent-encoded, and its parameters sorted, each with its "=". */
typedef struct {
    const char *region, *service, *key_id, *secret;
} HttpSigning;

/* Only `url` is required. */
typedef struct {
    const char *url;
    const char *method;         /* "GET" if NULL. */
    const char *const *headers; /* "Name: value", up to a NULL. */
    GBytes *body;
    const HttpSigning *signing;

    const char *save_as; /* A file for the body of a 2xx response. It is removed on any failure. */
    guint64 max_size;    /* Of the response's body; 1 GiB if 0. */
    gboolean no_proxy;

    guint timeout;             /* Seconds that connecting, or a silence, may last; 30 if 0. */
    guint attempts;            /* For network failures, 408, 429, 500, 502, 503 and 504; 5 if 0. */
    GCancellable *cancellable; /* Gives G_IO_ERROR_CANCELLED within a second. */
    HttpProgress progress;
    gpointer progress_data;
} HttpRequest;

typedef struct {
    guint status;
    GString *body;       /* Empty if it went to `save_as`. */
    GHashTable *headers; /* By name in lower case. */
} HttpResponse;

void http_response_free(HttpResponse *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpResponse, http_response_free)

/* A response of any status, or NULL if none came. No error quotes a URL's query or password. */
HttpResponse *http_send(HttpClient *client, const HttpRequest *request, GError **error);
/* The same, but a status other than 2xx is an error: G_IO_ERROR_NOT_FOUND for 404. */
HttpResponse *http_fetch(HttpClient *client, const HttpRequest *request, GError **error);
/* Sets that error. */
void http_fail(const HttpRequest *request, const HttpResponse *response, GError **error);

gboolean http_is_success(guint status);
