#include "net/aws/sources.h"

#include "base/error.h"
#include "base/value_json.h"
#include "net/aws/xml.h"
#include "net/url.h"

#define CONTAINER_ADDRESS "169.254.170.2"
#define INSTANCE_ENDPOINT "http://169.254.169.254"
#define INSTANCE_ENDPOINT_IPV6 "http://[fd00:ec2::254]"

enum {
    METADATA_TIMEOUT = 2,
};

static const char *text_at(const json_t *json, const char *field)
{
    return json_string_value(json_object_get(json, field));
}

static AwsCredentials *from_json(const char *text, const char *token_field, GError **error)
{
    g_autoptr(json_t) json = json_loads(text, 0, NULL);
    return aws_credentials_new(text_at(json, "AccessKeyId"), text_at(json, "SecretAccessKey"),
                               text_at(json, token_field), text_at(json, "Expiration"), error);
}

AwsCredentials *aws_from_process(const char *command, GError **error)
{
    const char *const words[] = {"/bin/sh", "-c", command, NULL};
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    AwsCredentials *found = NULL;
    if (!g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &complaint,
                      &status, error))
        return NULL;
    if (status == 0)
        found = from_json(output, "SessionToken", error);
    else
        fail(error, "it failed: %s", g_strstrip(complaint));
    if (!found)
        g_prefix_error(error, "credential_process: ");
    return found;
}

static void add_field(GString *form, const char *name, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(form, "&%s=", name);
    g_string_append_uri_escaped(form, value, NULL, FALSE);
}

/* With a web identity's `token`, or else signed by `source`. */
static AwsCredentials *assume(const AwsSearch *search, const AwsRole *role, const char *token,
                              const AwsCredentials *source, GError **error)
{
    GString *form = g_string_new("Version=2011-06-15");
    add_field(form, "Action", token ? "AssumeRoleWithWebIdentity" : "AssumeRole");
    add_field(form, "RoleArn", role->arn);
    add_field(form, "RoleSessionName", role->session_name ? role->session_name : "belay");
    add_field(form, "DurationSeconds", role->duration);
    add_field(form, token ? "WebIdentityToken" : "ExternalId", token ? token : role->external_id);
    g_autoptr(GBytes) body = g_string_free_to_bytes(form);
    g_autofree char *standard = aws_standard_endpoint("sts", search->region);
    const char *endpoint = aws_endpoint(search->settings, "sts");
    HttpRequest request = {
        .url = endpoint ? endpoint : standard,
        .method = "POST",
        .headers = (const char *const[]){"Content-Type: application/x-www-form-urlencoded", NULL},
        .body = body,
    };
    g_autoptr(HttpResponse) response =
        token ? http_send(search->client, &request, error)
              : aws_send(search->client, &request, source, search->region, "sts", error);
    g_autoptr(GPtrArray) xml = response ? xml_elements(response->body) : NULL;
    if (xml_find(xml, "AccessKeyId"))
        return aws_credentials_new(xml_find(xml, "AccessKeyId"), xml_find(xml, "SecretAccessKey"),
                                   xml_find(xml, "SessionToken"), xml_find(xml, "Expiration"),
                                   error);
    if (response)
        xml_fail(xml, response->status, error);
    g_prefix_error(error, "cannot assume %s: ", role->arn);
    return NULL;
}

static char *read_token(const char *file, GError **error)
{
    char *token = NULL;
    return g_file_get_contents(file, &token, NULL, error) ? g_strstrip(token) : NULL;
}

AwsCredentials *aws_from_web_identity(const AwsSearch *search, const AwsRole *role,
                                      const char *token_file, GError **error)
{
    if (!role->arn) {
        fail(error, "AWS_WEB_IDENTITY_TOKEN_FILE needs AWS_ROLE_ARN");
        return NULL;
    }
    g_autofree char *token = read_token(token_file, error);
    return token ? assume(search, role, token, NULL, error) : NULL;
}

AwsCredentials *aws_from_role(const AwsSearch *search, const AwsRole *role,
                              const AwsCredentials *source, GError **error)
{
    return assume(search, role, NULL, source, error);
}

/* `header` may be NULL. */
static char *ask_metadata(const AwsSearch *search, const char *method, const char *endpoint,
                          const char *path, const char *header, GError **error)
{
    g_autofree char *url =
        g_strconcat(endpoint, path + (g_str_has_suffix(endpoint, "/") && *path == '/'), NULL);
    g_autoptr(GBytes) empty = method ? g_bytes_new(NULL, 0) : NULL;
    HttpRequest request = {
        .url = url,
        .method = method,
        .headers = (const char *const[]){header, NULL},
        .body = empty,
        .no_proxy = TRUE,
        .timeout = METADATA_TIMEOUT,
        .attempts = 2,
    };
    g_autoptr(HttpResponse) response = http_fetch(search->client, &request, error);
    return response ? g_strstrip(g_strdup(response->body->str)) : NULL;
}

gboolean aws_is_in_container(void)
{
    return aws_variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI") ||
           aws_variable("AWS_CONTAINER_CREDENTIALS_FULL_URI");
}

/* As in AWS's own tools, plain HTTP may only reach this machine or the agents of ECS and EKS. */
static gboolean check_container_url(const char *url, GError **error)
{
    static const char *const agents[] = {CONTAINER_ADDRESS, "169.254.170.23", "fd00:ec2::23", NULL};
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    const char *host = uri && g_uri_get_host(uri) ? g_uri_get_host(uri) : "";
    return g_str_has_prefix(url, "https://") || g_strv_contains(agents, host) ||
           url_is_loopback(url) ||
           fail(error, "AWS_CONTAINER_CREDENTIALS_FULL_URI must use HTTPS, or be on this machine");
}

AwsCredentials *aws_from_container(const AwsSearch *search, GError **error)
{
    const char *relative = aws_variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    const char *token_file = aws_variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    g_autofree char *url = relative ? g_strconcat("http://" CONTAINER_ADDRESS, relative, NULL)
                                    : g_strdup(aws_variable("AWS_CONTAINER_CREDENTIALS_FULL_URI"));
    if (!check_container_url(url, error))
        return NULL;
    g_autofree char *token = token_file
                                 ? read_token(token_file, error)
                                 : g_strdup(aws_variable("AWS_CONTAINER_AUTHORIZATION_TOKEN"));
    if (token_file && !token)
        return NULL;
    g_autofree char *header = token ? g_strconcat("Authorization: ", token, NULL) : NULL;
    g_autofree char *answer = ask_metadata(search, NULL, url, "", header, error);
    return answer ? from_json(answer, "Token", error) : NULL;
}

static const char *instance_endpoint(const AwsSettings *settings)
{
    const char *endpoint =
        aws_setting(settings, "AWS_EC2_METADATA_SERVICE_ENDPOINT", "ec2_metadata_service_endpoint");
    const char *mode = aws_setting(settings, "AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE",
                                   "ec2_metadata_service_endpoint_mode");
    if (endpoint)
        return endpoint;
    return mode && g_ascii_strcasecmp(mode, "IPv6") == 0 ? INSTANCE_ENDPOINT_IPV6
                                                         : INSTANCE_ENDPOINT;
}

AwsCredentials *aws_from_instance(const AwsSearch *search, GError **error)
{
    static const char roles[] = "/latest/meta-data/iam/security-credentials/";
    const char *endpoint = instance_endpoint(search->settings);
    g_autofree char *token = aws_is_true(aws_variable("AWS_EC2_METADATA_DISABLED"))
                                 ? NULL
                                 : ask_metadata(search, "PUT", endpoint, "/latest/api/token",
                                                "X-aws-ec2-metadata-token-ttl-seconds: 60", NULL);
    g_autofree char *header = g_strconcat("X-aws-ec2-metadata-token: ", token, NULL);
    g_autofree char *role =
        token ? ask_metadata(search, NULL, endpoint, roles, header, NULL) : NULL;
    if (!role) {
        fail(error, "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or give this "
                    "machine a role");
        return NULL;
    }
    g_autofree char *path = g_strconcat(roles, role, NULL);
    g_autofree char *answer = ask_metadata(search, NULL, endpoint, path, header, error);
    return answer ? from_json(answer, "Token", error) : NULL;
}
