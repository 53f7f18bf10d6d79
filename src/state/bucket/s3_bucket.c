/* s3://, on AWS or a store that is compatible with it. */
#include "state/bucket/class.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "net/aws/xml.h"
#include "state/bucket/s3_client.h"

enum {
    KEYS_PER_DELETE = 1000,
};

typedef struct {
    Bucket base;
    S3Client *client;
    gboolean lacks_conditions;
} S3Bucket;

static S3Client *client_of(Bucket *bucket)
{
    return ((S3Bucket *)bucket)->client;
}

/* A missing bucket is a 404 too, and must not pass for a missing object. */
static gboolean is_missing(const HttpResponse *response)
{
    return s3_has_error(response, "NoSuchKey");
}

static gboolean check(const HttpResponse *response, const char *key, GError **error)
{
    if (!response || http_is_success(response->status))
        return response != NULL;
    g_autoptr(GPtrArray) xml = xml_elements(response->body);
    if (is_missing(response))
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "there is no such object");
    else
        xml_fail(xml, response->status, error);
    g_prefix_error(error, "%s: ", key);
    return FALSE;
}

static GBytes *get(Bucket *bucket, const char *key, GError **error)
{
    HttpResponse *response = s3_send(client_of(bucket), &(S3Request){.key = key}, error);
    GBytes *content = NULL;
    if (check(response, key, error)) {
        content = g_string_free_to_bytes(response->body);
        response->body = g_string_new(NULL);
    }
    g_clear_pointer(&response, http_response_free);
    return content;
}

static gboolean has_version(S3Client *client, const char *key, const char *version)
{
    g_autoptr(HttpResponse) response =
        s3_send(client, &(S3Request){.method = "HEAD", .key = key}, NULL);
    return response && g_strcmp0(g_hash_table_lookup(response->headers, "etag"), version) == 0;
}

static char *condition_for(const char *version)
{
    return *version ? g_strconcat("If-Match: ", version, NULL) : g_strdup("If-None-Match: *");
}

static gboolean put(Bucket *bucket, const char *key, GBytes *content, const char *version,
                    GError **error)
{
    S3Bucket *self = (S3Bucket *)bucket;
    g_autofree char *condition = version && !self->lacks_conditions ? condition_for(version) : NULL;
    S3Request request = {.method = "PUT", .key = key, .header = condition, .body = content};
    g_autoptr(HttpResponse) response = s3_send(self->client, &request, error);
    if (!response || !condition || http_is_success(response->status))
        return check(response, key, error);

    /* Some stores refuse conditions, and some fail those that hold. The lock then has to do. */
    gboolean failed = response->status == 412 || is_missing(response);
    self->lacks_conditions = response->status == 501 || s3_has_error(response, "NotImplemented");
    if (self->lacks_conditions || (failed && *version && has_version(self->client, key, version)))
        return put(bucket, key, content, NULL, error);
    return failed ? bucket_conflict(error) : check(response, key, error);
}

/* Whether all are gone. Not every store can do this, and a 200 may hold a failure for any key. */
static gboolean remove_together(S3Client *client, const char *const *keys, guint count)
{
    GString *xml = g_string_new(
        "<Delete xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\"><Quiet>true</Quiet>");
    for (guint i = 0; i < count; i++) {
        g_autofree char *object =
            g_markup_printf_escaped("<Object><Key>%s%s</Key></Object>", client->prefix, keys[i]);
        g_string_append(xml, object);
    }
    g_autoptr(GBytes) body = g_string_free_to_bytes(g_string_append(xml, "</Delete>"));
    g_autoptr(HttpResponse) response =
        s3_send(client, &(S3Request){.method = "POST", .query = "delete=", .body = body}, NULL);
    return response && http_is_success(response->status) && !strstr(response->body->str, "<Error>");
}

static gboolean remove_each(S3Client *client, const char *const *keys, guint count, GError **error)
{
    for (guint i = 0; i < count; i++) {
        g_autoptr(HttpResponse) response =
            s3_send(client, &(S3Request){.method = "DELETE", .key = keys[i]}, error);
        if (!response || (!is_missing(response) && !check(response, keys[i], error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean remove_keys(Bucket *bucket, const GPtrArray *keys, GError **error)
{
    for (guint done = 0; done < keys->len; done += KEYS_PER_DELETE) {
        const char *const *some = (const char *const *)keys->pdata + done;
        guint count = MIN(keys->len - done, KEYS_PER_DELETE);
        if ((count == 1 || !remove_together(client_of(bucket), some, count)) &&
            !remove_each(client_of(bucket), some, count, error))
            return FALSE;
    }
    return TRUE;
}

static void add_items(const S3Client *client, const GPtrArray *xml, GPtrArray *items)
{
    const char *key = "", *version = "", *modified = "";
    FOR_EACH (const XmlElement, element, xml) {
        if (g_str_equal(element->name, "Key"))
            key = element->text;
        else if (g_str_equal(element->name, "ETag"))
            version = element->text;
        else if (g_str_equal(element->name, "LastModified"))
            modified = element->text;
        /* A key that ends in a slash is what consoles make for a folder. */
        if (!g_str_equal(element->name, "Contents") || !g_str_has_prefix(key, client->prefix) ||
            g_str_has_suffix(key, "/"))
            continue;
        g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(modified, NULL);
        gint64 microseconds =
            time ? g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time)
                 : 0;
        g_ptr_array_add(items, bucket_item_new(g_strdup(key + strlen(client->prefix)),
                                               g_strdup(version), microseconds));
    }
}

static GPtrArray *get_page(S3Client *client, const char *prefix, const char *token, GError **error)
{
    g_autoptr(GString) query = g_string_new(token ? "continuation-token=" : "");
    g_string_append_uri_escaped(query, token ? token : "", NULL, FALSE);
    g_string_append_printf(query, "%sdelimiter=%%2F&list-type=2&prefix=", token ? "&" : "");
    g_string_append_uri_escaped(query, client->prefix, NULL, FALSE);
    g_string_append_uri_escaped(query, prefix, NULL, FALSE);
    g_autoptr(HttpResponse) response = s3_send(client, &(S3Request){.query = query->str}, error);
    if (!check(response, prefix, error))
        return NULL;
    g_autoptr(GPtrArray) xml = xml_elements(response->body);
    const char *truncated = xml_find(xml, "IsTruncated");
    if (truncated && (!aws_is_true(truncated) || xml_find(xml, "NextContinuationToken")))
        return g_steal_pointer(&xml);
    fail(error, "%s: the server's answer is not a listing of S3's second kind", prefix);
    return NULL;
}

static gboolean list(Bucket *bucket, const char *prefix, GPtrArray *items, GError **error)
{
    g_autofree char *token = NULL;
    do {
        g_autoptr(GPtrArray) xml = get_page(client_of(bucket), prefix, token, error);
        if (!xml)
            return FALSE;
        add_items(client_of(bucket), xml, items);
        g_free(token);
        token = aws_is_true(xml_find(xml, "IsTruncated"))
                    ? g_strdup(xml_find(xml, "NextContinuationToken"))
                    : NULL;
    } while (token);
    return TRUE;
}

static void s3_bucket_free(Bucket *bucket)
{
    s3_client_free(client_of(bucket));
    g_free(bucket);
}

Bucket *s3_bucket_open(const char *url, GError **error)
{
    static const BucketClass class = {get, put, remove_keys, list, s3_bucket_free};
    S3Client *client = s3_client_new(url, error);
    if (!client)
        return NULL;
    g_autofree char *location = s3_client_location(client);
    S3Bucket bucket = {{&class, intern(location)}, client, FALSE};
    return g_memdup2(&bucket, sizeof bucket);
}
