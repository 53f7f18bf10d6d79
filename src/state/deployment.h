/* Pulumi's export format, both ways. See docs/state.md. */
#pragma once

#include "state/snapshot.h"
#include "state/vault.h"

/* Indented JSON. Secrets are encrypted with `cipher`, or else written as `plaintext` if `reveal`.
 */
GBytes *deployment_export(const Snapshot *snapshot, const Cipher *cipher, gboolean reveal,
                          GError **error);

/* Also reads a checkpoint file of Pulumi's own backend. No error quotes a value. */
Snapshot *deployment_import(GBytes *content, Vault *vault, GError **error);

/* Pulumi's integrity rules, and that every resource is of this stack. Lists what is wrong. */
gboolean deployment_check(const Snapshot *snapshot, const char *project, const char *stack,
                          GError **error);
