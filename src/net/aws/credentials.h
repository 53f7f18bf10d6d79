/* AWS credentials, looked for in the order in which AWS's own tools look. */
#pragma once

#include "net/aws/settings.h"
#include "net/http.h"

typedef struct {
    char *key_id, *secret;
    char *token;    /* Or NULL. */
    gint64 expires; /* In seconds since 1970; 0 if they never do. */
} AwsCredentials;

/* No error quotes a secret. */
AwsCredentials *aws_credentials_find(const AwsSettings *settings, HttpClient *client,
                                     const char *region, GError **error);
void aws_credentials_free(AwsCredentials *credentials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AwsCredentials, aws_credentials_free)

gboolean aws_credentials_expire_within(const AwsCredentials *credentials, gint64 seconds);

/* Sends `request` signed. */
HttpResponse *aws_send(HttpClient *client, const HttpRequest *request,
                       const AwsCredentials *credentials, const char *region, const char *service,
                       GError **error);
