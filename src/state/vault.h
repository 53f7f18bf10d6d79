/* Pulumi's passphrase scheme. A key is derived once for each salt, and only when it is needed.
 * Safe on any thread. A missing or wrong passphrase is BELAY_ERROR_PASSPHRASE. */
#pragma once

#include <glib.h>

typedef struct Vault Vault;

/* What the secrets of one stack are encrypted with. */
typedef struct {
    Vault *vault;
    const char *salt; /* May be NULL while there is no secret. */
} Cipher;

/* Starts with the passphrase from PULUMI_CONFIG_PASSPHRASE or its _FILE, if either is set. */
Vault *vault_new(void);
void vault_free(Vault *vault);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vault, vault_free)

/* The passphrase in a file's content, without the space around it. Errors speak of "it". */
char *passphrase_parse(GBytes *content, GError **error);

gboolean vault_has_passphrase(Vault *vault);
void vault_set_passphrase(Vault *vault, const char *passphrase);

/* Makes sure that the passphrase is at hand, and that it fits `salt` unless that is NULL. */
gboolean vault_check(Vault *vault, const char *salt, GError **error);

/* Starts deriving the key for `salt` on another thread, if there is a salt and a passphrase. It
 * never waits, but vault_free() does, so call it only for a key that will be needed. */
void vault_prepare(Vault *vault, const char *salt);

char *vault_make_salt(Vault *vault, GError **error);
char *vault_encrypt(Vault *vault, const char *salt, const char *plaintext, GError **error);
char *vault_decrypt(Vault *vault, const char *salt, const char *ciphertext, GError **error);

/* The same for any bytes, without the text form: a nonce, the ciphertext and its tag. */
GBytes *vault_seal(Vault *vault, const char *salt, GBytes *plain, GError **error);
GBytes *vault_unseal(Vault *vault, const char *salt, GBytes *sealed, GError **error);
