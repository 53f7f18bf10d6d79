/* libcurl, loaded on first use. Linking it would load some thirty libraries into every run, most of
 * which never make a request. */
#pragma once

#include <curl/curl.h>
#include <glib.h>

typedef struct {
    CURL *(*easy_init)(void);
    void (*easy_reset)(CURL *);
    void (*easy_cleanup)(CURL *);
    CURLcode (*setopt)(CURL *, CURLoption, ...);
    CURLcode (*getinfo)(CURL *, CURLINFO, ...);
    CURLcode (*perform)(CURL *);
    const char *(*describe)(CURLcode);
} Libcurl;

/* Safe on any thread. */
const Libcurl *libcurl_get(GError **error);
