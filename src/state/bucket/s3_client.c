#include "state/bucket/s3_client.h"

#include "base/error.h"
#include "base/sha256.h"
#include "net/aws/xml.h"
#include "net/backoff.h"

enum {
    DEFAULT_ATTEMPTS = 7,
    TIMEOUT = 15,
    MD5_SIZE = 16,
    RENEW_BEFORE = 5 * 60,
};

/* Pulumi's, from gocloud.dev. Those from "awssdk" on change nothing for belay. */
static const char *const known_parameters[] = {
    "region",
    "profile",
    "endpoint",
    "disableSSL",
    "disable_https",
    "s3ForcePathStyle",
    "use_path_style",
    "hostname_immutable",
    "awssdk",
    "request_checksum_calculation",
    "response_checksum_validation",
    "rate_limiter_capacity",
    NULL,
};

static GHashTable *read_parameters(GUri *uri, GError **error)
{
    const char *query = g_uri_get_query(uri);
    g_autoptr(GHashTable) parameters =
        g_uri_parse_params(query ? query : "", -1, "&", G_URI_PARAMS_WWW_FORM, error);
    g_autofree const char **names =
        parameters ? (const char **)g_hash_table_get_keys_as_array(parameters, NULL) : NULL;
    for (const char **name = names; name && *name; name++) {
        if (!g_strv_contains(known_parameters, *name)) {
            fail(error,
                 "belay does not support the parameter \"%s\" of an s3:// URL; it takes region, "
                 "endpoint, s3ForcePathStyle, disableSSL and profile",
                 *name);
            return NULL;
        }
    }
    return g_steal_pointer(&parameters);
}

static gboolean is_on(GHashTable *parameters, const char *name)
{
    return aws_is_true(g_hash_table_lookup(parameters, name));
}

static gboolean choose_endpoint(S3Client *client, GHashTable *parameters, GError **error)
{
    const char *given = g_hash_table_lookup(parameters, "endpoint");
    const char *endpoint = given && *given ? given : aws_endpoint(client->settings, "s3");
    /* A bucket with a dot, as part of a host's name, would not match the certificate. */
    client->path_style = is_on(parameters, "s3ForcePathStyle") ||
                         is_on(parameters, "use_path_style") ||
                         is_on(parameters, "hostname_immutable") ||
                         !g_regex_match_simple("^[a-z0-9-]{3,63}$", client->bucket, 0, 0);
    if (!endpoint)
        return !aws_is_true(
                   aws_setting(client->settings, "AWS_USE_FIPS_ENDPOINT", "use_fips_endpoint")) ||
               fail(error, "belay does not choose FIPS endpoints; name them in AWS_ENDPOINT_URL_S3 "
                           "and AWS_ENDPOINT_URL_STS");
    gboolean plain = is_on(parameters, "disableSSL") || is_on(parameters, "disable_https");
    g_autofree char *url = strstr(endpoint, "://")
                               ? g_strdup(endpoint)
                               : g_strconcat(plain ? "http://" : "https://", endpoint, NULL);
    client->endpoint = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    const char *host = client->endpoint ? g_uri_get_host(client->endpoint) : NULL;
    if (!host || !*host)
        return fail(error, "the S3 endpoint is not a URL");
    client->path_style |= g_hostname_is_ip_address(host) || !strchr(host, '.');
    return TRUE;
}

static gboolean is_region(const char *text)
{
    return text && g_regex_match_simple("^[A-Za-z0-9_-]+\\z", text, G_REGEX_RAW, 0);
}

static gboolean configure(S3Client *client, GHashTable *parameters, GError **error)
{
    client->settings = aws_settings_new(g_hash_table_lookup(parameters, "profile"), error);
    if (!client->settings)
        return FALSE;
    http_client_trust(client->http, aws_setting(client->settings, "AWS_CA_BUNDLE", "ca_bundle"));
    const char *region = g_hash_table_lookup(parameters, "region");
    region = region ? region : aws_region(client->settings);
    client->region = g_strdup(region ? region : "us-east-1");
    const char *text = aws_setting(client->settings, "AWS_MAX_ATTEMPTS", "max_attempts");
    guint64 attempts = DEFAULT_ATTEMPTS;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &attempts, NULL))
        return fail(error, "AWS_MAX_ATTEMPTS or max_attempts must be a number from 1");
    client->attempts = attempts;
    if (!is_region(client->region))
        return fail(error, "\"%s\" is not a region", client->region);
    return choose_endpoint(client, parameters, error);
}

S3Client *s3_client_new(const char *url, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED_QUERY | G_URI_FLAGS_NON_DNS, NULL);
    if (!uri || !*g_uri_get_host(uri) || g_uri_get_userinfo(uri)) {
        fail(error, "an S3 backend's URL is s3://BUCKET/PREFIX, with no keys in it");
        return NULL;
    }
    if (g_uri_get_port(uri) != -1) {
        fail(error, "a bucket has no port; name a server as in "
                    "s3://BUCKET/PREFIX?endpoint=https://HOST:PORT");
        return NULL;
    }
    const char *path = g_uri_get_path(uri) + strspn(g_uri_get_path(uri), "/");
    g_autoptr(S3Client) client = g_new0(S3Client, 1);
    client->http = http_client_new();
    client->bucket = g_strdup(g_uri_get_host(uri));
    client->prefix = g_strconcat(path, !*path || g_str_has_suffix(path, "/") ? "" : "/", NULL);
    g_autoptr(GHashTable) parameters = read_parameters(uri, error);
    return parameters && configure(client, parameters, error) ? g_steal_pointer(&client) : NULL;
}

void s3_client_free(S3Client *client)
{
    http_client_free(client->http);
    g_clear_pointer(&client->credentials, aws_credentials_free);
    g_clear_pointer(&client->settings, aws_settings_free);
    g_clear_pointer(&client->endpoint, g_uri_unref);
    g_free(client->region);
    g_free(client->prefix);
    g_free(client->bucket);
    g_free(client);
}

char *s3_client_location(const S3Client *client)
{
    g_autofree char *path = g_strconcat("/", client->prefix, NULL);
    path[strlen(path) - 1] = '\0';
    g_autofree char *endpoint =
        client->endpoint
            ? g_uri_to_string_partial(client->endpoint, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY)
            : NULL;
    return g_strconcat("s3://", client->bucket, path, endpoint ? "?endpoint=" : NULL, endpoint,
                       NULL);
}

static char *url_of(const S3Client *client, const S3Request *request)
{
    g_autofree char *standard = aws_standard_endpoint("s3", client->region);
    g_autoptr(GUri) endpoint = client->endpoint ? g_uri_ref(client->endpoint)
                                                : g_uri_parse(standard, G_URI_FLAGS_ENCODED, NULL);
    g_autofree char *host = client->path_style
                                ? g_strdup(g_uri_get_host(endpoint))
                                : g_strconcat(client->bucket, ".", g_uri_get_host(endpoint), NULL);
    g_autoptr(GString) path = g_string_new(g_uri_get_path(endpoint));
    if (!g_str_has_suffix(path->str, "/"))
        g_string_append_c(path, '/');
    if (client->path_style)
        g_string_append_uri_escaped(path, client->bucket, NULL, FALSE);
    if (request->key) {
        g_autofree char *key =
            g_strconcat(client->path_style ? "/" : "", client->prefix, request->key, NULL);
        g_string_append_uri_escaped(path, key, "/", FALSE);
    }
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(endpoint), NULL, host,
                      g_uri_get_port(endpoint), path->str, request->query, NULL);
}

static char *md5_header(GBytes *body)
{
    guchar digest[MD5_SIZE];
    gsize length = sizeof digest;
    g_autoptr(GChecksum) md5 = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(md5, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
    g_checksum_get_digest(md5, digest, &length);
    g_autofree char *encoded = g_base64_encode(digest, length);
    return g_strconcat("Content-MD5: ", encoded, NULL);
}

/* libcurl 7.88 does not add the hash that S3 wants. It also signs headers that are empty, and
 * misorders two if one's name begins the other's, so there must be none such. */
static GStrv headers_of(const S3Request *request)
{
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    g_autofree char *hash = sha256_of(request->body ? request->body : nothing);
    GPtrArray *headers = g_ptr_array_new();
    g_ptr_array_add(headers, g_strconcat("x-amz-content-sha256: ", hash, NULL));
    if (request->body) {
        g_ptr_array_add(headers, md5_header(request->body));
        g_ptr_array_add(headers, g_strdup("Content-Type: application/octet-stream"));
    }
    g_ptr_array_add(headers, g_strdup(request->header));
    g_ptr_array_add(headers, NULL);
    return (GStrv)g_ptr_array_free(headers, FALSE);
}

/* A source may fail, or give the same ones again. The old ones then serve while they last. */
static gboolean renew_credentials(S3Client *client, GError **error)
{
    const AwsCredentials *old = client->credentials;
    gboolean still_good = old && !aws_credentials_expire_within(old, TIMEOUT);
    gint64 now = g_get_monotonic_time();
    if (still_good && (!aws_credentials_expire_within(old, RENEW_BEFORE) ||
                       now - client->renewed < G_TIME_SPAN_MINUTE))
        return TRUE;
    client->renewed = now;
    AwsCredentials *fresh = aws_credentials_find(client->settings, client->http, client->region,
                                                 still_good ? NULL : error);
    if (!fresh)
        return still_good;
    g_clear_pointer(&client->credentials, aws_credentials_free);
    client->credentials = fresh;
    return TRUE;
}

static gboolean follow_region(S3Client *client, const HttpResponse *response)
{
    if (http_is_success(response->status))
        return FALSE;
    g_autoptr(GPtrArray) xml = xml_elements(response->body);
    const char *region = g_hash_table_lookup(response->headers, "x-amz-bucket-region");
    region = region ? region : xml_find(xml, "Region");
    if (!is_region(region) || g_str_equal(region, client->region))
        return FALSE;
    g_free(client->region);
    client->region = g_strdup(region);
    return TRUE;
}

/* Not parsed, since some stores quote a key in their errors without escaping it. */
gboolean s3_has_error(const HttpResponse *response, const char *code)
{
    g_autofree char *element = g_strconcat("<Code>", code, "</Code>", NULL);
    return !http_is_success(response->status) && strstr(response->body->str, element);
}

/* S3 may send a 200 before it has done the work, and then an error in place of the result. Only an
 * object's content is never one. */
static gboolean has_failed_late(const S3Request *request, const HttpResponse *response)
{
    gboolean is_content = request->key && !request->method;
    return response->status == 200 && !is_content &&
           g_regex_match_simple("^\\s*(<\\?xml[^>]*>)?\\s*<Error[\\s>]", response->body->str,
                                G_REGEX_RAW, 0);
}

/* S3 asks for these to be tried again, beside the statuses that http_send() repeats. */
static gboolean is_passing(const HttpResponse *response)
{
    return response->status == 409 || s3_has_error(response, "RequestTimeout");
}

HttpResponse *s3_send(S3Client *client, const S3Request *request, GError **error)
{
    if (!renew_credentials(client, error))
        return NULL;
    g_auto(GStrv) headers = headers_of(request);
    for (guint attempt = 1;; attempt++) {
        g_autofree char *url = url_of(client, request);
        HttpRequest http = {
            .url = url,
            .method = request->method,
            .headers = (const char *const *)headers,
            .body = request->body,
            .timeout = TIMEOUT,
            .attempts = client->attempts,
        };
        g_autoptr(HttpResponse) response =
            aws_send(client->http, &http, client->credentials, client->region, "s3", error);
        if (!response)
            return NULL;
        if (attempt == 1 && follow_region(client, response))
            continue;
        gboolean failed_late = has_failed_late(request, response);
        if (failed_late)
            response->status = 500;
        if (attempt >= client->attempts || !(failed_late || is_passing(response)))
            return g_steal_pointer(&response);
        backoff_wait(attempt, NULL);
    }
}
