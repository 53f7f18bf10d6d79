/* A stack's settings, from Pulumi.<stack>.yaml. Nothing is decrypted until a value is asked for.
 *
 * Edits change the text in memory, keeping its comments, order and line endings, until
 * stack_config_save() writes it. An edit that fails changes nothing. */
#pragma once

#include "base/path.h"
#include "config/project.h"
#include "state/vault.h"

typedef struct StackConfig StackConfig;

/* The stack's file, whether or not it exists. */
char *stack_config_path(const Project *project, const char *stack);

/* A missing file is an empty config. NULL, with errors, if the file is bad. */
StackConfig *stack_config_load(const Project *project, const char *stack, Diagnostics *diagnostics);
void stack_config_free(StackConfig *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackConfig, stack_config_free)

/* The file as messages show it, relative to the project. Interned. */
const char *stack_config_name(const StackConfig *config);
/* `encryptionsalt`, or NULL. */
const char *stack_config_salt(const StackConfig *config);
/* The text of a plain scalar such as "belay:theme", from the stack or else the project; or NULL. */
const char *stack_config_text(const StackConfig *config, const char *key);
gboolean stack_config_has_secrets(const StackConfig *config);
/* The file's bytes; NULL if there is no file and no edit. */
GBytes *stack_config_content(const StackConfig *config);

/* `key` with the project's namespace, if it has none of its own. Interned. */
const char *stack_config_full_key(const StackConfig *config, const char *key);
/* Every full key that has a value in the stack or the project, sorted. */
GPtrArray *stack_config_keys(const StackConfig *config);
/* Where a key's value is written: in the stack's file, or else in the project's; or NULL. */
const Node *stack_config_node(const StackConfig *config, const char *key);
/* Whether the project declares `secret: true` for a key. */
gboolean stack_config_declares_secret(const StackConfig *config, const char *key);
/* A key's value, with secrets decrypted and marked. With no vault, each secret is an unknown.
 * NULL with no error if the key has no value. */
Value *stack_config_value(const StackConfig *config, const char *key, Vault *vault, GError **error);

/* `inner` is a path within the key's value, or NULL. A secret `value` needs a salt. */
gboolean stack_config_set(StackConfig *config, const char *key, const Path *inner,
                          const Value *value, Vault *vault, GError **error);
gboolean stack_config_remove(StackConfig *config, const char *key, const Path *inner,
                             GError **error);
/* For a config with no secrets yet. */
gboolean stack_config_set_salt(StackConfig *config, const char *salt, GError **error);
/* Encrypts every secret anew, under `new_salt`, and records that salt. */
gboolean stack_config_reencrypt(StackConfig *config, Vault *old_vault, Vault *new_vault,
                                const char *new_salt, GError **error);
/* Replaces the file atomically. Refuses if someone else has changed it since it was loaded. */
gboolean stack_config_save(StackConfig *config, GError **error);
