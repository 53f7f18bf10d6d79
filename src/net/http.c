#include "net/http.h"

#include "base/error.h"
#include "net/backoff.h"
#include "net/url.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <errno.h>
#include <glib/gstdio.h>

enum {
    DEFAULT_TIMEOUT = 30,
    DEFAULT_ATTEMPTS = 5,
    DEFAULT_MAX_SIZE = 1 << 30,
};

/* libcurl is loaded on first use. Linking it would load some thirty libraries into every run, most
 * of which never make a request. Each of these is the function curl_easy_NAME. */
#define LIBCURL_FUNCTIONS(X) X(init) X(reset) X(cleanup) X(setopt) X(getinfo) X(perform) X(strerror)
#define DECLARE(name) __typeof__(curl_easy_##name) *(name);
#define FIND(name) .name = dlsym(library, "curl_easy_" #name),

typedef struct {
    LIBCURL_FUNCTIONS(DECLARE)
} Libcurl;

struct HttpClient {
    Libcurl curl;
    CURL *handle;      /* NULL until the first request. */
    char *authorities; /* A file, or NULL. */
};

/* One attempt at a request. */
typedef struct {
    HttpClient *client;
    const HttpRequest *request;
    HttpResponse *response;
    FILE *file;
    guint64 received;
    GError *refusal; /* Why belay itself ended it. */
    char detail[CURL_ERROR_SIZE];
} Transfer;

#define SET(transfer, option, value) \
    (transfer)->client->curl.setopt((transfer)->client->handle, CURLOPT_##option, value)

HttpClient *http_client_new(void)
{
    HttpClient *client = g_new0(HttpClient, 1);
    http_client_trust(client, g_getenv("SSL_CERT_FILE"));
    return client;
}

void http_client_trust(HttpClient *client, const char *file)
{
    if (!file || !*file)
        return;
    g_free(client->authorities);
    client->authorities = g_strdup(file);
}

static gboolean open_handle(HttpClient *client, GError **error)
{
    void *library = dlopen("libcurl.so.4", RTLD_LAZY);
    if (!library)
        return fail(error, "cannot load libcurl (the Debian package libcurl4): %s", dlerror());
    client->curl = (Libcurl){LIBCURL_FUNCTIONS(FIND)};
    client->handle = client->curl.init();
    return client->handle || fail(error, "libcurl did not start");
}

void http_client_free(HttpClient *client)
{
    if (client->handle)
        client->curl.cleanup(client->handle);
    g_free(client->authorities);
    g_free(client);
}

static HttpResponse *response_new(void)
{
    HttpResponse *response = g_new0(HttpResponse, 1);
    response->body = g_string_new(NULL);
    response->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return response;
}

void http_response_free(HttpResponse *response)
{
    g_string_free(response->body, TRUE);
    g_hash_table_unref(response->headers);
    g_free(response);
}

gboolean http_is_success(guint status)
{
    return status / 100 == 2;
}

static guint status_of(const HttpClient *client)
{
    long status = 0;
    client->curl.getinfo(client->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t receive_header(char *line, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
    GHashTable *headers = ((Transfer *)data)->response->headers;
    const char *colon = memchr(line, ':', size);
    if (size > 5 && strncmp(line, "HTTP/", 5) == 0) {
        g_hash_table_remove_all(headers);
    } else if (colon) {
        char *value = g_strndup(colon + 1, line + size - colon - 1);
        g_hash_table_insert(headers, g_ascii_strdown(line, colon - line), g_strstrip(value));
    }
    return size;
}

static gboolean fail_to_save(const Transfer *transfer, GError **error)
{
    return fail(error, "cannot write %s: %s", transfer->request->save_as, g_strerror(errno));
}

static size_t receive_body(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
    Transfer *transfer = data;
    guint64 limit = transfer->request->max_size ? transfer->request->max_size : DEFAULT_MAX_SIZE;
    transfer->received += size;
    if (transfer->received > limit) {
        g_autofree char *amount = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
        fail(&transfer->refusal, "the response is larger than %s", amount);
    } else if (!transfer->file || !http_is_success(status_of(transfer->client))) {
        g_string_append_len(transfer->response->body, bytes, (gssize)size);
    } else if (fwrite(bytes, 1, size, transfer->file) != size) {
        fail_to_save(transfer, &transfer->refusal);
    }
    return transfer->refusal ? 0 : size;
}

static int report_progress(void *data, curl_off_t total, curl_off_t received,
                           G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
    const Transfer *transfer = data;
    const HttpRequest *request = transfer->request;
    if (request->progress && http_is_success(status_of(transfer->client)))
        request->progress(received, total, request->progress_data);
    return g_cancellable_is_cancelled(request->cancellable);
}

static void set_route(Transfer *transfer)
{
    const HttpRequest *request = transfer->request;
    long timeout = request->timeout ? request->timeout : DEFAULT_TIMEOUT;
    SET(transfer, URL, request->url);
    SET(transfer, PROTOCOLS_STR, "http,https");
    SET(transfer, PROXY, request->no_proxy ? "" : NULL);
    SET(transfer, CONNECTTIMEOUT, timeout);
    SET(transfer, LOW_SPEED_TIME, timeout);
    SET(transfer, LOW_SPEED_LIMIT, 1L);
    SET(transfer, NOSIGNAL, 1L);
    if (transfer->client->authorities)
        SET(transfer, CAINFO, transfer->client->authorities);
}

static void set_message(Transfer *transfer)
{
    const HttpRequest *request = transfer->request;
    SET(transfer, USERAGENT, "belay");
    SET(transfer, CUSTOMREQUEST, request->method);
    SET(transfer, NOBODY, (long)(g_strcmp0(request->method, "HEAD") == 0));
    if (request->body) {
        gsize size = 0;
        const void *bytes = g_bytes_get_data(request->body, &size);
        SET(transfer, POSTFIELDSIZE_LARGE, (curl_off_t)size);
        SET(transfer, POSTFIELDS, bytes ? bytes : "");
    }
    if (request->signing) {
        g_autofree char *scope =
            g_strdup_printf("aws:amz:%s:%s", request->signing->region, request->signing->service);
        SET(transfer, AWS_SIGV4, scope);
        SET(transfer, USERNAME, request->signing->key_id);
        SET(transfer, PASSWORD, request->signing->secret);
    }
}

static void set_callbacks(Transfer *transfer)
{
    SET(transfer, ERRORBUFFER, transfer->detail);
    SET(transfer, HEADERFUNCTION, receive_header);
    SET(transfer, HEADERDATA, transfer);
    SET(transfer, WRITEFUNCTION, receive_body);
    SET(transfer, WRITEDATA, transfer);
    SET(transfer, XFERINFOFUNCTION, report_progress);
    SET(transfer, XFERINFODATA, transfer);
    SET(transfer, NOPROGRESS, 0L);
}

static CURLcode perform(Transfer *transfer)
{
    const HttpRequest *request = transfer->request;
    const HttpClient *client = transfer->client;
    if (request->save_as && !(transfer->file = fopen(request->save_as, "we"))) {
        fail_to_save(transfer, &transfer->refusal);
        return CURLE_WRITE_ERROR;
    }
    guint count = request->headers ? g_strv_length((char **)request->headers) : 0;
    g_autofree struct curl_slist *headers = g_new(struct curl_slist, count);
    for (guint i = 0; i < count; i++)
        headers[i] = (struct curl_slist){(char *)request->headers[i],
                                         i + 1 < count ? &headers[i + 1] : NULL};
    SET(transfer, HTTPHEADER, headers);
    set_route(transfer);
    set_message(transfer);
    set_callbacks(transfer);
    CURLcode code = client->curl.perform(client->handle);
    transfer->response->status = status_of(client);
    client->curl.reset(client->handle);

    if (transfer->file && fclose(transfer->file) != 0 && code == CURLE_OK) {
        fail_to_save(transfer, &transfer->refusal);
        code = CURLE_WRITE_ERROR;
    }
    if (transfer->file && (code != CURLE_OK || !http_is_success(transfer->response->status)))
        g_unlink(request->save_as);
    return code;
}

static gboolean may_pass(CURLcode code, guint status)
{
    switch (code) {
    case CURLE_OK:
        return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return TRUE;
    default:
        return FALSE;
    }
}

static void name_request(const HttpRequest *request, GError **error)
{
    g_autofree char *shown = url_shown(request->url);
    g_prefix_error(error, "%s %s: ", request->method ? request->method : "GET", shown);
}

static void explain(Transfer *transfer, CURLcode code, GError **error)
{
    if (transfer->refusal)
        g_propagate_error(error, transfer->refusal);
    else if (!g_cancellable_set_error_if_cancelled(transfer->request->cancellable, error))
        fail(error, "%s",
             *transfer->detail ? transfer->detail : transfer->client->curl.strerror(code));
    name_request(transfer->request, error);
}

HttpResponse *http_send(HttpClient *client, const HttpRequest *request, GError **error)
{
    if (!client->handle && !open_handle(client, error))
        return NULL;
    guint attempts = request->attempts ? request->attempts : DEFAULT_ATTEMPTS;
    for (guint attempt = 1;; attempt++) {
        g_autoptr(HttpResponse) response = response_new();
        Transfer transfer = {.client = client, .request = request, .response = response};
        CURLcode code = perform(&transfer);
        if (attempt < attempts && may_pass(code, response->status)) {
            if (backoff_wait(attempt, request->cancellable))
                continue;
            code = CURLE_ABORTED_BY_CALLBACK;
        }
        if (code == CURLE_OK)
            return g_steal_pointer(&response);
        explain(&transfer, code, error);
        return NULL;
    }
}

HttpResponse *http_fetch(HttpClient *client, const HttpRequest *request, GError **error)
{
    g_autoptr(HttpResponse) response = http_send(client, request, error);
    if (!response || http_is_success(response->status))
        return g_steal_pointer(&response);
    http_fail(request, response, error);
    return NULL;
}

void http_fail(const HttpRequest *request, const HttpResponse *response, GError **error)
{
    g_set_error(error, G_IO_ERROR,
                response->status == 404 ? G_IO_ERROR_NOT_FOUND : G_IO_ERROR_FAILED,
                "the server answered %u", response->status);
    name_request(request, error);
}
