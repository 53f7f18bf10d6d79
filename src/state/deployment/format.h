/* The parts of Pulumi's format that an export shares with a checkpoint, which is changed without
 * being decrypted. An encoded value is plain JSON data. */
#pragma once

#include "state/deployment.h"
#include "state/entry_format.h"

#define RESOURCES_KEY "resources"
#define OPERATIONS_KEY "pending_operations"
/* Under OWN_KEY: a resource's secret fields that Pulumi can only read as plain text. */
#define SECRET_FIELDS_KEY "secretFields"

/* The levels that may lie around a property's value. A checkpoint has room for more, so that all
 * that can be imported can be read back from one. */
enum {
    EXPORT_WRAPPING = 8,
    CHECKPOINT_WRAPPING = 16,
};

/* encoding.c: how secrets and unknowns are spelled. */
Value *deployment_value_encode(const Value *value, const Cipher *cipher, gboolean reveal,
                               GError **error);
Value *deployment_value_decode(const Value *value, const Cipher *cipher, GError **error);
/* The same for one resource, or for the rest of a deployment. They also move a secret out of each
 * field that Pulumi reads as plain text, and back. */
Value *deployment_record_encode(const Value *record, const Cipher *cipher, gboolean reveal,
                                GError **error);
Value *deployment_record_decode(const Value *encoded, const Cipher *cipher, GError **error);

/* An encoded deployment, taken apart. */
typedef struct {
    Value *resources, *operations; /* Lists; NULL or null for none. */
    Value *rest;      /* A map of its other fields, and the document's "features"; or NULL. */
    const char *salt; /* Interned; NULL unless its secrets provider is the passphrase. */
} DeploymentParts;

void deployment_parts_clear(DeploymentParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DeploymentParts, deployment_parts_clear)

/* parts.c. `deployment` lies within `document`, whose version is checked; it may be NULL. */
gboolean deployment_split(const Value *document, const Value *deployment,
                          DeploymentParts *out_parts, GError **error);
/* A new {version, features, deployment}. */
Value *deployment_join(const DeploymentParts *parts);

/* Adds an item to `parts->operations`. Takes `resource`. */
void deployment_take_operation(DeploymentParts *parts, const char *type, Value *resource);
/* Sorted entries, borrowed, in the order in which Pulumi wants them. */
GPtrArray *deployment_order(const GPtrArray *entries);
/* Now, as RFC 3339 has it. */
Value *deployment_now(void);
