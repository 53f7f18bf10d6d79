/* Pulumi's export format, both ways. See docs/state.md. */
#pragma once

#include "base/value_json.h"
#include "state/record.h"
#include "state/snapshot.h"

/* Secrets are encrypted with `cipher`, or else written as `plaintext` if `reveal`. */
json_t *deployment_export(const Snapshot *snapshot, const Cipher *cipher, gboolean reveal,
                          GError **error);

/* Also reads a checkpoint file of Pulumi's own backend. No error quotes a value. */
Snapshot *deployment_import(GBytes *content, Vault *vault, GError **error);

/* Pulumi's integrity rules, and that every resource is of this stack. Lists what is wrong. */
gboolean deployment_check(const Snapshot *snapshot, const char *project, const char *stack,
                          GError **error);

/* The parts of the two directions, for a checkpoint, which is changed without being decrypted. */

json_t *deployment_parse(GBytes *content, GError **error);
gboolean deployment_check_version(const json_t *root, GError **error);
/* NULL unless its secrets provider is the passphrase. */
const char *deployment_salt(json_t *deployment);
/* One resource, or the deployment's other fields, with secrets decrypted and in their places. */
Value *deployment_decode(const Value *encoded, const Cipher *cipher, GError **error);

/* Changes and returns `resource`: a secret leaves each field that Pulumi reads as plain text. */
Value *deployment_split_secret_fields(Value *resource, gboolean reveal);
/* An item of "pending_operations". Takes `resource`. */
Value *deployment_operation_take(const char *type, Value *resource);
/* Sorted entries, borrowed, in the order in which Pulumi wants them. */
GPtrArray *deployment_order(const GPtrArray *entries);
/* The export of a deployment that is encoded already, and may hold imported "features". */
json_t *deployment_wrap(const Value *encoded, const char *salt);
