/* What a Pulumi package's schema says of its resources, functions and configuration. */
#pragma once

#include "provider/package.h"

/* For each MemberKind, a list of tokens, each with its digest as JSON. */
#define PU_SCHEMA_FORMAT "(a(ss)a(ss)a(ss))"

/* What belay needs of a schema's JSON text, as PU_SCHEMA_FORMAT. */
GVariant *pu_schema_digest(const char *json, gsize size, GError **error);

typedef struct PuSchema PuSchema;

/* `content` is NULL for a plugin that has no schema, which then allows anything. */
PuSchema *pu_schema_new(const char *package, GVariant *content);
void pu_schema_free(PuSchema *schema);

/* As PackageClass.describe, but for one thread at a time. Besides its own spelling, the token
 * aws:s3/bucket:Bucket answers to aws:s3:Bucket. */
const Member *pu_schema_member(PuSchema *schema, MemberKind kind, const char *token,
                               GError **error);
