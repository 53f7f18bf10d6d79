/* The places that hand out temporary credentials. */
#pragma once

#include "net/aws/credentials.h"

typedef struct {
    const AwsSettings *settings;
    HttpClient *client;
    const char *region;
} AwsSearch;

typedef struct {
    const char *arn;
    const char *session_name, *external_id, *duration; /* Each may be NULL. */
} AwsRole;

/* An error if the id or the secret is missing. `expiration` is in ISO 8601, or NULL. */
AwsCredentials *aws_credentials_new(const char *key_id, const char *secret, const char *token,
                                    const char *expiration, GError **error);

AwsCredentials *aws_from_process(const char *command, GError **error);
AwsCredentials *aws_from_web_identity(const AwsSearch *search, const AwsRole *role,
                                      const char *token_file, GError **error);
AwsCredentials *aws_from_role(const AwsSearch *search, const AwsRole *role,
                              const AwsCredentials *source, GError **error);
gboolean aws_is_in_container(void);
AwsCredentials *aws_from_container(const AwsSearch *search, GError **error);
AwsCredentials *aws_from_instance(const AwsSearch *search, GError **error);
