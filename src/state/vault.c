#include "state/vault.h"

#include "base/error.h"
#include "base/input.h"
#include "base/intern.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

enum {
    ROUNDS = 1000000,
    SEED_SIZE = 8,
    KEY_SIZE = 32,
    NONCE_SIZE = 12,
    TAG_SIZE = 16,
    MAX_PASSPHRASE_MEBIBYTES = 1,
};

/* A salt is "v1:", a random seed, and this text encrypted, which proves a passphrase right. */
#define PROOF "pulumi"

typedef struct {
    guint8 bytes[KEY_SIZE];
    gboolean fits; /* The passphrase is the salt's. */
} Key;

struct Vault {
    GMutex mutex; /* Held through a derivation, so that no two threads do the same one. */
    char *passphrase;
    char *why_missing; /* Why the passphrase's file gave none. */
    GHashTable *keys;  /* Salt to Key. */
    GThreadPool *preparations;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_CIPHER_CTX, EVP_CIPHER_CTX_free)

static GBytes *key_seal(const Key *key, GBytes *plain, GError **error)
{
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(plain, &size);
    g_autofree guint8 *sealed = g_malloc(NONCE_SIZE + size + TAG_SIZE);
    guint8 *body = sealed + NONCE_SIZE;
    g_autoptr(EVP_CIPHER_CTX) cipher = EVP_CIPHER_CTX_new();
    int written = 0;
    if (size > G_MAXINT || RAND_bytes(sealed, NONCE_SIZE) != 1 ||
        !EVP_EncryptInit_ex(cipher, EVP_aes_256_gcm(), NULL, key->bytes, sealed) ||
        !EVP_EncryptUpdate(cipher, body, &written, data, (int)size) ||
        !EVP_EncryptFinal_ex(cipher, body + size, &written) ||
        !EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, TAG_SIZE, body + size)) {
        fail(error, "OpenSSL could not encrypt a secret");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&sealed), NONCE_SIZE + size + TAG_SIZE);
}

/* NULL if `sealed` is not from this key. */
static GBytes *key_unseal(const Key *key, GBytes *sealed)
{
    gsize size = 0;
    const guint8 *nonce = g_bytes_get_data(sealed, &size);
    if (size < NONCE_SIZE + TAG_SIZE || size > G_MAXINT)
        return NULL;
    size -= NONCE_SIZE + TAG_SIZE;
    const guint8 *body = nonce + NONCE_SIZE;
    g_autofree guint8 *plain = g_malloc(size + 1);
    g_autoptr(EVP_CIPHER_CTX) cipher = EVP_CIPHER_CTX_new();
    int written = 0;
    if (!EVP_DecryptInit_ex(cipher, EVP_aes_256_gcm(), NULL, key->bytes, nonce) ||
        !EVP_DecryptUpdate(cipher, plain, &written, body, (int)size) ||
        !EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, TAG_SIZE, (void *)(body + size)) ||
        !EVP_DecryptFinal_ex(cipher, plain + size, &written))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&plain), size);
}

static char *key_encrypt(const Key *key, const char *plaintext, GError **error)
{
    g_autoptr(GBytes) plain = g_bytes_new_static(plaintext, strlen(plaintext));
    g_autoptr(GBytes) sealed = key_seal(key, plain, error);
    if (!sealed)
        return NULL;
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(sealed, &size);
    g_autofree char *nonce = g_base64_encode(data, NONCE_SIZE);
    g_autofree char *body = g_base64_encode(data + NONCE_SIZE, size - NONCE_SIZE);
    return g_strconcat("v1:", nonce, ":", body, NULL);
}

/* Splits "v1:<base64 of `size` bytes>:<rest>". Returns the bytes, or NULL. */
static GByteArray *split_v1(const char *text, gsize size, const char **out_rest)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    if (g_strv_length(parts) != 3 || !g_str_equal(parts[0], "v1"))
        return NULL;
    gsize decoded = 0;
    g_autofree guint8 *bytes = g_base64_decode(parts[1], &decoded);
    if (decoded != size)
        return NULL;
    *out_rest = text + strlen(text) - strlen(parts[2]);
    return g_byte_array_new_take(g_steal_pointer(&bytes), size);
}

static GBytes *ciphertext_parse(const char *ciphertext)
{
    const char *rest = NULL;
    GByteArray *sealed = split_v1(ciphertext, NONCE_SIZE, &rest);
    if (!sealed)
        return NULL;
    gsize size = 0;
    g_autofree guint8 *body = g_base64_decode(rest, &size);
    return g_byte_array_free_to_bytes(g_byte_array_append(sealed, body, size));
}

static gboolean require_passphrase(const Vault *vault, GError **error)
{
    if (vault->passphrase)
        return TRUE;
    if (vault->why_missing)
        return fail_with(error, BELAY_ERROR_PASSPHRASE, "PULUMI_CONFIG_PASSPHRASE_FILE: %s",
                         vault->why_missing);
    return fail_with(error, BELAY_ERROR_PASSPHRASE,
                     "a passphrase is needed for this stack's secrets: set "
                     "PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE");
}

static Key *key_derive(const Vault *vault, const guint8 *seed, GError **error)
{
    g_autofree Key *key = g_new0(Key, 1);
    if (!require_passphrase(vault, error))
        return NULL;
    if (!PKCS5_PBKDF2_HMAC(vault->passphrase, -1, seed, SEED_SIZE, ROUNDS, EVP_sha256(), KEY_SIZE,
                           key->bytes)) {
        fail(error, "OpenSSL could not derive a key from the passphrase");
        return NULL;
    }
    return g_steal_pointer(&key);
}

static const Key *add_key(Vault *vault, const char *salt, GError **error)
{
    const char *rest = NULL;
    g_autoptr(GByteArray) seed = split_v1(salt, SEED_SIZE, &rest);
    g_autoptr(GBytes) sealed = seed ? ciphertext_parse(rest) : NULL;
    if (!sealed) {
        fail(error, "the encryption salt is damaged: it is not of the form v1:SALT:v1:NONCE:TEXT");
        return NULL;
    }
    Key *key = key_derive(vault, seed->data, error);
    if (!key)
        return NULL;
    g_autoptr(GBytes) proof = key_unseal(key, sealed);
    key->fits = proof != NULL;
    g_hash_table_insert(vault->keys, g_strdup(salt), key);
    return key;
}

static gboolean find_key(Vault *vault, const char *salt, Key *out_key, GError **error)
{
    if (!salt)
        return fail(error, "a secret is encrypted, but its encryption salt is missing");
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vault->mutex);
    const Key *key = g_hash_table_lookup(vault->keys, salt);
    if (!key)
        key = add_key(vault, salt, error);
    if (!key)
        return FALSE;
    if (!key->fits)
        return fail_with(error, BELAY_ERROR_PASSPHRASE, "the passphrase is wrong for this stack");
    *out_key = *key;
    return TRUE;
}

static void prepare_key(gpointer salt, gpointer vault)
{
    /* Whoever needs the key meets any error again. */
    vault_check(vault, salt, NULL);
}

/* Pulumi takes a byte order mark as part of the passphrase, so dropping one is no safer than
 * keeping it. And UTF-16 would end at its first NUL, as a passphrase of one letter. */
char *passphrase_parse(GBytes *content, GError **error)
{
    gsize size = g_bytes_get_size(content);
    g_autofree char *text = g_strndup(size ? g_bytes_get_data(content, NULL) : "", size);
    if (strlen(text) != size || g_str_has_prefix(text, "\xEF\xBB\xBF"))
        fail(error, "it has a byte order mark or is UTF-16; save it as plain UTF-8");
    else if (!*g_strstrip(text))
        fail(error, "it is empty");
    else
        return g_steal_pointer(&text);
    return NULL;
}

static char *read_passphrase(const char *file, GError **error)
{
    g_autoptr(GBytes) content = input_read_path(file, MAX_PASSPHRASE_MEBIBYTES, error);
    char *passphrase = content ? passphrase_parse(content, error) : NULL;
    if (!passphrase)
        g_prefix_error(error, "cannot read %s: ", file);
    return passphrase;
}

Vault *vault_new(void)
{
    Vault *vault = g_new0(Vault, 1);
    g_mutex_init(&vault->mutex);
    vault->keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    vault->passphrase = g_strdup(g_getenv("PULUMI_CONFIG_PASSPHRASE"));

    const char *file = g_getenv("PULUMI_CONFIG_PASSPHRASE_FILE");
    if (vault->passphrase || !file || !*file)
        return vault;
    g_autoptr(GError) error = NULL;
    vault->passphrase = read_passphrase(file, &error);
    if (error)
        vault->why_missing = g_strdup(error->message);
    return vault;
}

void vault_free(Vault *vault)
{
    if (vault->preparations)
        g_thread_pool_free(vault->preparations, TRUE, TRUE);
    g_mutex_clear(&vault->mutex);
    g_hash_table_unref(vault->keys);
    g_free(vault->passphrase);
    g_free(vault->why_missing);
    g_free(vault);
}

gboolean vault_has_passphrase(Vault *vault)
{
    return vault_check(vault, NULL, NULL);
}

void vault_set_passphrase(Vault *vault, const char *passphrase)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vault->mutex);
    if (g_strcmp0(vault->passphrase, passphrase) == 0)
        return;
    g_free(vault->passphrase);
    vault->passphrase = g_strdup(passphrase);
    g_hash_table_remove_all(vault->keys);
}

gboolean vault_check(Vault *vault, const char *salt, GError **error)
{
    Key key;
    if (salt)
        return find_key(vault, salt, &key, error);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vault->mutex);
    return require_passphrase(vault, error);
}

/* This takes no lock, since a derivation may hold it for long. */
void vault_prepare(Vault *vault, const char *salt)
{
    if (!salt)
        return;
    if (g_once_init_enter(&vault->preparations))
        g_once_init_leave(&vault->preparations,
                          g_thread_pool_new(prepare_key, vault, 1, FALSE, NULL));
    g_thread_pool_push(vault->preparations, (gpointer)intern(salt), NULL);
}

char *vault_make_salt(Vault *vault, GError **error)
{
    guint8 seed[SEED_SIZE];
    if (RAND_bytes(seed, SEED_SIZE) != 1) {
        fail(error, "OpenSSL has no random bytes for a salt");
        return NULL;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vault->mutex);
    g_autofree Key *key = key_derive(vault, seed, error);
    g_autofree char *proof = key ? key_encrypt(key, PROOF, error) : NULL;
    if (!proof)
        return NULL;
    g_autofree char *seed_text = g_base64_encode(seed, SEED_SIZE);
    char *salt = g_strconcat("v1:", seed_text, ":", proof, NULL);
    key->fits = TRUE;
    g_hash_table_insert(vault->keys, g_strdup(salt), g_steal_pointer(&key));
    return salt;
}

GBytes *vault_seal(Vault *vault, const char *salt, GBytes *plain, GError **error)
{
    Key key;
    return find_key(vault, salt, &key, error) ? key_seal(&key, plain, error) : NULL;
}

GBytes *vault_unseal(Vault *vault, const char *salt, GBytes *sealed, GError **error)
{
    Key key;
    if (!find_key(vault, salt, &key, error))
        return NULL;
    GBytes *plain = key_unseal(&key, sealed);
    if (!plain)
        fail(error, "a secret cannot be decrypted: it is damaged, or belongs to another stack");
    return plain;
}

char *vault_encrypt(Vault *vault, const char *salt, const char *plaintext, GError **error)
{
    Key key;
    return find_key(vault, salt, &key, error) ? key_encrypt(&key, plaintext, error) : NULL;
}

char *vault_decrypt(Vault *vault, const char *salt, const char *ciphertext, GError **error)
{
    g_autoptr(GBytes) sealed = ciphertext_parse(ciphertext);
    if (!sealed) {
        fail(error, "a secret is damaged: it is not of the form v1:NONCE:TEXT");
        return NULL;
    }
    g_autoptr(GBytes) plain = vault_unseal(vault, salt, sealed, error);
    return plain ? g_strndup(g_bytes_get_data(plain, NULL), g_bytes_get_size(plain)) : NULL;
}
