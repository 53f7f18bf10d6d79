/* What AWS's tools are told through the environment and the shared config and credentials files. */
#pragma once

#include <glib.h>

typedef struct {
    GHashTable *values;        /* "profile NAME\nKEY" to its text; nested keys are "s3.KEY". */
    char *profile;             /* The one in use. */
    gboolean profile_is_given; /* By the caller, so that it wins over keys in the environment. */
} AwsSettings;

/* With no `profile` it is AWS_PROFILE, or else "default". Any other must exist. */
AwsSettings *aws_settings_new(const char *profile, GError **error);
void aws_settings_free(AwsSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AwsSettings, aws_settings_free)

/* Each gives NULL for what is unset or empty. */
const char *aws_variable(const char *name);
const char *aws_either_variable(const char *name, const char *older_name);
const char *aws_profile_value(const AwsSettings *settings, const char *profile, const char *key);
/* The variable, or else the key of the profile in use. */
const char *aws_setting(const AwsSettings *settings, const char *variable, const char *key);
const char *aws_region(const AwsSettings *settings);
/* The URL that is set for `service`, such as "s3". */
const char *aws_endpoint(const AwsSettings *settings, const char *service);

/* "https://s3.eu-west-1.amazonaws.com" */
char *aws_standard_endpoint(const char *service, const char *region);
gboolean aws_is_true(const char *text);
