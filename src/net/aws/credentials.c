#include "net/aws/sources.h"

#include "base/error.h"

enum {
    MAX_ROLE_CHAIN = 8,
};

AwsCredentials *aws_credentials_new(const char *key_id, const char *secret, const char *token,
                                    const char *expiration, GError **error)
{
    if (!key_id || !secret) {
        fail(error, "the access key's id or its secret is missing");
        return NULL;
    }
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) end = expiration ? g_date_time_new_from_iso8601(expiration, utc) : NULL;
    AwsCredentials credentials = {
        .key_id = g_strstrip(g_strdup(key_id)),
        .secret = g_strstrip(g_strdup(secret)),
        .token = token && *token ? g_strstrip(g_strdup(token)) : NULL,
        .expires = end ? g_date_time_to_unix(end) : 0,
    };
    return g_memdup2(&credentials, sizeof credentials);
}

void aws_credentials_free(AwsCredentials *credentials)
{
    g_free(credentials->key_id);
    g_free(credentials->secret);
    g_free(credentials->token);
    g_free(credentials);
}

gboolean aws_credentials_expire_within(const AwsCredentials *credentials, gint64 seconds)
{
    return credentials->expires &&
           credentials->expires <= g_get_real_time() / G_USEC_PER_SEC + seconds;
}

HttpResponse *aws_send(HttpClient *client, const HttpRequest *request,
                       const AwsCredentials *credentials, const char *region, const char *service,
                       GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)request->headers);
    g_autofree char *token = g_strconcat("x-amz-security-token: ", credentials->token, NULL);
    if (credentials->token)
        g_strv_builder_add(builder, token);
    g_auto(GStrv) headers = g_strv_builder_end(builder);
    HttpRequest signed_request = *request;
    signed_request.headers = (const char *const *)headers;
    signed_request.signing =
        &(HttpSigning){region, service, credentials->key_id, credentials->secret};
    return http_send(client, &signed_request, error);
}

static const char *key_id_in_environment(void)
{
    return aws_either_variable("AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY");
}

static AwsCredentials *from_environment(GError **error)
{
    return aws_credentials_new(key_id_in_environment(),
                               aws_either_variable("AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY"),
                               aws_variable("AWS_SESSION_TOKEN"), NULL, error);
}

static AwsCredentials *from_machine(const AwsSearch *search, GError **error)
{
    return aws_is_in_container() ? aws_from_container(search, error)
                                 : aws_from_instance(search, error);
}

static AwsCredentials *unsupported(const char *what, const char *profile, GError **error)
{
    fail(error,
         "the AWS profile \"%s\" uses %s, which belay does not; use a profile with\n"
         "  credential_process = aws configure export-credentials --profile %s --format process",
         profile, what, profile);
    return NULL;
}

/* What a profile has before it assumes a role. */
static AwsCredentials *from_own_keys(const AwsSearch *search, const char *profile, GError **error)
{
    const AwsSettings *settings = search->settings;
    const char *key_id = aws_profile_value(settings, profile, "aws_access_key_id");
    const char *process = aws_profile_value(settings, profile, "credential_process");
    if (key_id)
        return aws_credentials_new(
            key_id, aws_profile_value(settings, profile, "aws_secret_access_key"),
            aws_profile_value(settings, profile, "aws_session_token"), NULL, error);
    if (process)
        return aws_from_process(process, error);
    if (aws_profile_value(settings, profile, "sso_session") ||
        aws_profile_value(settings, profile, "sso_start_url"))
        return unsupported("SSO", profile, error);
    if (aws_profile_value(settings, profile, "login_session"))
        return unsupported("`aws login`", profile, error);
    return from_machine(search, error);
}

static AwsCredentials *from_profile(const AwsSearch *search, const char *profile, guint depth,
                                    GError **error);

static AwsCredentials *source_of_role(const AwsSearch *search, const char *profile, guint depth,
                                      GError **error)
{
    const char *source = aws_profile_value(search->settings, profile, "source_profile");
    const char *kind = aws_profile_value(search->settings, profile, "credential_source");
    if (source && aws_profile_value(search->settings, source, "aws_access_key_id"))
        return from_own_keys(search, source, error);
    if (source && depth < MAX_ROLE_CHAIN)
        return from_profile(search, source, depth + 1, error);
    if (source) {
        fail(error, "the source_profile of the AWS profile \"%s\" leads in a circle", profile);
        return NULL;
    }
    if (g_strcmp0(kind, "Environment") == 0)
        return from_environment(error);
    return kind ? from_machine(search, error) : from_own_keys(search, profile, error);
}

static AwsCredentials *from_profile(const AwsSearch *search, const char *profile, guint depth,
                                    GError **error)
{
    const AwsSettings *settings = search->settings;
    AwsRole role = {
        .arn = aws_profile_value(settings, profile, "role_arn"),
        .session_name = aws_profile_value(settings, profile, "role_session_name"),
        .external_id = aws_profile_value(settings, profile, "external_id"),
        .duration = aws_profile_value(settings, profile, "duration_seconds"),
    };
    const char *token_file = aws_profile_value(settings, profile, "web_identity_token_file");
    if (!role.arn)
        return from_own_keys(search, profile, error);
    if (token_file)
        return aws_from_web_identity(search, &role, token_file, error);
    if (aws_profile_value(settings, profile, "mfa_serial"))
        return unsupported("an MFA code", profile, error);
    g_autoptr(AwsCredentials) source = source_of_role(search, profile, depth, error);
    return source ? aws_from_role(search, &role, source, error) : NULL;
}

AwsCredentials *aws_credentials_find(const AwsSettings *settings, HttpClient *client,
                                     const char *region, GError **error)
{
    AwsSearch search = {settings, client, region};
    AwsRole role = {.arn = aws_variable("AWS_ROLE_ARN"),
                    .session_name = aws_variable("AWS_ROLE_SESSION_NAME")};
    const char *token_file = aws_variable("AWS_WEB_IDENTITY_TOKEN_FILE");
    AwsCredentials *found = NULL;
    if (!settings->profile_is_given && key_id_in_environment())
        found = from_environment(error);
    else if (!settings->profile_is_given && token_file)
        found = aws_from_web_identity(&search, &role, token_file, error);
    else
        found = from_profile(&search, settings->profile, 0, error);
    if (!found)
        g_prefix_error(error, "no AWS credentials: ");
    return found;
}
