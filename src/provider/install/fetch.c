#include "provider/install/fetch.h"

#include "base/error.h"
#include "base/value_json.h"
#include "net/url.h"

#define SUM_PATTERN "^([[:xdigit:]]{64}) [ *](?:\\./)?([[:graph:]]+)\\r?$"

enum {
    MAX_REDIRECTS = 10,
};

gboolean fetch_is_allowed(void)
{
    const char *setting = g_getenv("BELAY_PLUGIN_DOWNLOADS");
    return !setting || !*setting || g_str_equal(setting, "on");
}

char *fetch_resolve(const char *base, const char *link, GError **error)
{
    char *url = g_uri_resolve_relative(base, link, G_URI_FLAGS_ENCODED, error);
    if (!url)
        g_prefix_error(error, "the server gave a bad URL: ");
    return url;
}

static gboolean is_https(const char *url)
{
    return g_str_has_prefix(url, "https://");
}

static gboolean check_transport(const char *url, GError **error)
{
    if (is_https(url) || (g_str_has_prefix(url, "http://") && url_is_loopback(url)))
        return TRUE;
    g_autofree char *shown = url_shown(url);
    return fail(error, "%s is not an https:// URL; plain HTTP is allowed only on loopback", shown);
}

/* https://HOST/PATH is MIRROR/HOST/PATH. */
static char *through_mirror(const char *url)
{
    const char *setting = g_getenv("BELAY_PLUGIN_MIRROR");
    if (!setting || !*setting || !is_https(url))
        return g_strdup(url);
    g_autofree char *mirror = g_strconcat(setting, g_str_has_suffix(setting, "/") ? "" : "/", NULL);
    return g_str_has_prefix(url, mirror) ? g_strdup(url)
                                         : g_strconcat(mirror, url + strlen("https://"), NULL);
}

static HttpResponse *send_once(const Fetcher *fetcher, const char *url, const char *save_as,
                               GError **error)
{
    if (!check_transport(url, error))
        return NULL;
    guint64 mebibytes = save_as ? FETCH_MAX_ARCHIVE_MEBIBYTES : FETCH_MAX_DOCUMENT_MEBIBYTES;
    HttpRequest request = {
        .url = url,
        .save_as = save_as,
        .max_size = mebibytes << 20,
        .no_proxy = url_is_loopback(url),
        .attempts = 3,
        .cancellable = fetcher->cancellable,
        .progress = save_as ? fetcher->progress : NULL,
        .progress_data = fetcher->data,
    };
    g_autoptr(HttpResponse) response = http_send(fetcher->client, &request, error);
    if (!response || http_is_success(response->status) ||
        (response->status / 100 == 3 && g_hash_table_contains(response->headers, "location")))
        return g_steal_pointer(&response);
    http_fail(&request, response, error);
    return NULL;
}

/* Follows redirects itself, to hold each to the same rules and to know where they ended. */
static HttpResponse *get(const Fetcher *fetcher, const char *url, const char *save_as,
                         char **out_base, GError **error)
{
    g_autofree char *place = through_mirror(url);
    for (guint hop = 0; hop <= MAX_REDIRECTS; hop++) {
        g_autoptr(HttpResponse) response = send_once(fetcher, place, save_as, error);
        if (!response)
            return NULL;
        if (http_is_success(response->status)) {
            if (out_base)
                *out_base = g_strdup(hop == 0 ? url : place);
            return g_steal_pointer(&response);
        }
        g_autofree char *from = place;
        place = fetch_resolve(from, g_hash_table_lookup(response->headers, "location"), error);
        if (!place)
            return NULL;
        if (is_https(from) && !is_https(place)) {
            fail(error, "the server redirects from HTTPS to something else");
            return NULL;
        }
    }
    fail(error, "the server redirects more than %d times", MAX_REDIRECTS);
    return NULL;
}

Value *fetch_json(const Fetcher *fetcher, const char *url, char **out_base, GError **error)
{
    g_autoptr(HttpResponse) response = get(fetcher, url, NULL, out_base, error);
    Value *document = response ? value_parse(response->body->str, error) : NULL;
    if (response && !document) {
        g_autofree char *shown = url_shown(url);
        g_prefix_error(error, "%s: ", shown);
    }
    return document;
}

Value *fetch_sums(const Fetcher *fetcher, const char *url, GError **error)
{
    g_autoptr(HttpResponse) response = get(fetcher, url, NULL, NULL, error);
    if (!response)
        return NULL;
    g_autoptr(GRegex) line = g_regex_new(SUM_PATTERN, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    Value *sums = value_new_map();
    for (g_regex_match(line, response->body->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) fields = g_match_info_fetch_all(match);
        g_autofree char *hash = g_ascii_strdown(fields[1], -1);
        value_map_take(sums, fields[2], value_new_string(hash));
    }
    return sums;
}

gboolean fetch_file(const Fetcher *fetcher, const char *url, const char *path, GError **error)
{
    g_autoptr(HttpResponse) response = get(fetcher, url, path, NULL, error);
    return response != NULL;
}
