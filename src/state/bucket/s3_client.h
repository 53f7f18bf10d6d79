/* Signed requests to the bucket that an s3:// URL names. */
#pragma once

#include "net/aws/credentials.h"

typedef struct {
    char *bucket;
    char *prefix; /* Empty, or ending in a slash. */
    char *region;
    GUri *endpoint; /* NULL for AWS itself. */
    gboolean path_style;
    guint attempts;
    AwsSettings *settings;
    AwsCredentials *credentials; /* NULL until the first request. */
    gint64 renewed;              /* When they were last looked for, on the monotonic clock. */
    HttpClient *http;
} S3Client;

S3Client *s3_client_new(const char *url, GError **error);
void s3_client_free(S3Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(S3Client, s3_client_free)

/* The URL, with the endpoint in use and no other parameter. */
char *s3_client_location(const S3Client *client);

typedef struct {
    const char *method; /* "GET" if NULL. */
    const char *key;    /* Under the prefix; NULL for the bucket itself. */
    const char *query;  /* As HttpSigning wants it; or NULL. */
    const char *header; /* Or NULL. */
    GBytes *body;       /* Or NULL. */
} S3Request;

/* A response of any status. */
HttpResponse *s3_send(S3Client *client, const S3Request *request, GError **error);
/* Whether it is a failure with that code, such as "NoSuchKey". */
gboolean s3_has_error(const HttpResponse *response, const char *code);
