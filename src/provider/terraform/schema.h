/* A provider's schema. Each type is decoded when it is first asked for. Safe on any thread. */
#pragma once

#include "provider/package.h"
#include "provider/terraform/plugin.h"
#include "provider/terraform/value/shape.h"

typedef struct TfSchema TfSchema;

/* A resource type, a data source, or the provider's configuration. */
typedef struct {
    Member member;
    const char *name; /* The provider's own; interned. */
    gint64 version;
    TfShape *shape;
    TfShape *identity; /* NULL if it has none. */
    gint64 identity_version;
    const char **keys; /* The identity, if a program sets all of it; else NULL. */
} TfType;

/* A schema as it is cached: the protocol, two capabilities, and each type's protobuf by name. */
#define TF_SCHEMA_FORMAT "(ubba{say})"
GVariant *tf_schema_fetch(TfPlugin *plugin, GCancellable *cancellable, GError **error);

TfSchema *tf_schema_new(const PackageSpec *spec, GVariant *content);
void tf_schema_free(TfSchema *schema);

/* Whether a delete must be planned first. */
gboolean tf_schema_plans_deletes(const TfSchema *schema);
/* Readies a new process: some must be asked for the schema before anything else. */
gboolean tf_schema_prime(const TfSchema *schema, TfPlugin *plugin, GCancellable *cancellable,
                         GError **error);

/* As PackageClass.describe. */
const TfType *tf_schema_type(TfSchema *schema, MemberKind kind, const char *token, GError **error);
