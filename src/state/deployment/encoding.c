#include "state/deployment/format.h"

#include "base/error.h"
#include "base/secrets.h"
#include "base/value_json.h"
#include "resource/special.h"

typedef struct {
    const Cipher *cipher;
    gboolean reveal;
    guint secret_depth;
    GError *error;
} Coder;

/* A user's map may hold the signature of a secret. It is written with an underscore after the key,
 * as is a key that has some already, so that reading can always take one away. */
static gboolean is_lookalike(const Value *map, guint index)
{
    const char *key = value_key_at(map, index);
    if (!g_str_has_prefix(key, SIGNATURE_KEY))
        return FALSE;
    const char *suffix = key + strlen(SIGNATURE_KEY);
    return suffix[strspn(suffix, "_")] == '\0' &&
           g_strcmp0(value_string(value_at(map, index)), SIGNATURE_SECRET) == 0;
}

static gboolean has_lookalike(const Value *value)
{
    for (guint i = 0; value_kind(value) == VALUE_MAP && i < value_count(value); i++) {
        if (is_lookalike(value, i))
            return TRUE;
    }
    return FALSE;
}

static Value *respell_lookalikes(const Value *map, gboolean escape, ValueRewrite rewrite,
                                 Coder *coder)
{
    Value *respelled = value_new_map();
    for (guint i = 0; i < value_count(map); i++) {
        g_autoptr(GString) key = g_string_new(value_key_at(map, i));
        if (is_lookalike(map, i) && escape)
            g_string_append_c(key, '_');
        else if (is_lookalike(map, i))
            g_string_truncate(key, key->len - 1);
        value_map_take(respelled, key->str, value_rewrite(value_at(map, i), rewrite, coder));
    }
    return respelled;
}

static Value *encode(const Value *value, gpointer data);

static Value *encode_secret(const Value *secret, Coder *coder)
{
    g_autoptr(Value) plain = value_to_plain(secret);
    g_autoptr(Value) content = value_rewrite(plain, encode, coder);
    g_autofree char *json = value_dump(content);
    g_autofree char *text = coder->reveal ? g_strdup(json)
                                          : vault_encrypt(coder->cipher->vault, coder->cipher->salt,
                                                          json, &coder->error);
    Value *map = value_new_map();
    value_map_take(map, SIGNATURE_KEY, value_new_string(SIGNATURE_SECRET));
    if (text)
        value_map_take(map, coder->reveal ? "plaintext" : "ciphertext", value_new_string(text));
    return map;
}

static Value *encode(const Value *value, gpointer data)
{
    Coder *coder = data;
    if (coder->error)
        return value_ref(value);
    if (value_is_secret(value))
        return encode_secret(value, coder);
    if (value_kind(value) == VALUE_UNKNOWN)
        return value_new_string(UNKNOWN_SENTINEL);
    return has_lookalike(value) ? respell_lookalikes(value, TRUE, encode, coder) : NULL;
}

static char *secret_json(const Value *secret, Coder *coder)
{
    const char *plaintext = value_string(value_get(secret, "plaintext"));
    const char *ciphertext = value_string(value_get(secret, "ciphertext"));
    /* Within a secret, Pulumi encrypts nothing a second time. */
    if (plaintext || (ciphertext && coder->secret_depth > 0))
        return g_strdup(plaintext ? plaintext : ciphertext);
    if (!ciphertext)
        fail(&coder->error, "a secret has neither \"ciphertext\" nor \"plaintext\"");
    else if (!coder->cipher->salt)
        fail(&coder->error, "a secret is not encrypted with a passphrase; export the stack with "
                            "`pulumi stack export --show-secrets`");
    else
        return vault_decrypt(coder->cipher->vault, coder->cipher->salt, ciphertext, &coder->error);
    return NULL;
}

static Value *decode(const Value *value, gpointer data);

static Value *decode_secret(const Value *secret, Coder *coder)
{
    g_autofree char *json = secret_json(secret, coder);
    g_autoptr(Value) content = json ? value_parse(json, &coder->error) : NULL;
    if (!content) {
        g_prefix_error(json ? &coder->error : NULL, "a secret's content: ");
        return value_new_null();
    }
    coder->secret_depth++;
    g_autoptr(Value) decoded = value_rewrite(content, decode, coder);
    coder->secret_depth--;
    return value_to_secret(decoded);
}

static Value *decode(const Value *value, gpointer data)
{
    Coder *coder = data;
    if (coder->error)
        return value_ref(value);
    if (special_is(value, SIGNATURE_SECRET))
        return decode_secret(value, coder);
    if (g_strcmp0(value_string(value), UNKNOWN_SENTINEL) == 0)
        return value_new_unknown();
    return has_lookalike(value) ? respell_lookalikes(value, FALSE, decode, coder) : NULL;
}

static Value *convert(const Value *value, ValueRewrite rewrite, Coder *coder, GError **error)
{
    g_autoptr(Value) converted = value_rewrite(value, rewrite, coder);
    if (!coder->error)
        return g_steal_pointer(&converted);
    g_propagate_error(error, coder->error);
    return NULL;
}

Value *deployment_value_encode(const Value *value, const Cipher *cipher, gboolean reveal,
                               GError **error)
{
    return convert(value, encode, &(Coder){.cipher = cipher, .reveal = reveal}, error);
}

Value *deployment_value_decode(const Value *value, const Cipher *cipher, GError **error)
{
    return convert(value, decode, &(Coder){.cipher = cipher}, error);
}

static Value *split_secret_fields(const Value *record, gboolean reveal)
{
    static const char *const text_fields[] = {"id", "importID", "initErrors"};
    Value *resource = value_copy(record);
    g_autoptr(Value) secret_fields = value_new_map();
    for (guint i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        const Value *field = value_get(resource, text_fields[i]);
        if (!value_has_secret(field))
            continue;
        value_map_take(secret_fields, text_fields[i], value_ref(field));
        g_autoptr(Value) plain = value_to_plain(field);
        value_map_take(resource, text_fields[i], reveal ? value_ref(plain) : secrets_hide(field));
    }
    if (value_count(secret_fields) > 0) {
        g_autoptr(Value) addition = value_new_map();
        value_map_take(addition, SECRET_FIELDS_KEY, g_steal_pointer(&secret_fields));
        value_map_take(resource, OWN_KEY, value_merge(value_get(resource, OWN_KEY), addition));
    }
    return resource;
}

Value *deployment_record_encode(const Value *record, const Cipher *cipher, gboolean reveal,
                                GError **error)
{
    g_autoptr(Value) split = split_secret_fields(record, reveal);
    return deployment_value_encode(split, cipher, reveal, error);
}

Value *deployment_record_decode(const Value *encoded, const Cipher *cipher, GError **error)
{
    Value *decoded = deployment_value_decode(encoded, cipher, error);
    const Value *secret_fields = value_get(value_get(decoded, OWN_KEY), SECRET_FIELDS_KEY);
    if (value_kind(secret_fields) == VALUE_MAP)
        value_assign(&decoded, value_merge(decoded, secret_fields));
    return decoded;
}
