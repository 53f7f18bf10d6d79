#include "state/local/record.h"

#include "base/error.h"

#include <msgpack.h>

typedef enum {
    EXTENSION_UNKNOWN,
    EXTENSION_SECRET, /* Holds a sealed record. */
    EXTENSION_NESTED, /* Holds a record, since msgpack-c reads no more than 32 levels at once. */
} Extension;

enum {
    LEVELS_PER_RECORD = 24,
    MAX_DEPTH = 2 * VALUE_MAX_DEPTH, /* An entry adds levels of its own to its values. */
};

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(msgpack_unpacked, msgpack_unpacked_destroy)

static int append_bytes(void *array, const char *data, size_t size)
{
    g_byte_array_append(array, (const guint8 *)data, size);
    return 0;
}

static void pack_string(msgpack_packer *packer, const char *text)
{
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

static gboolean pack_extension(msgpack_packer *packer, const Value *value, const Cipher *cipher,
                               GError **error)
{
    gboolean secret = value_is_secret(value);
    g_autoptr(Value) content = secret ? value_to_plain(value) : value_ref(value);
    g_autoptr(GBytes) inner = record_pack(content, cipher, error);
    if (!inner)
        return FALSE;
    g_autoptr(GBytes) body =
        secret ? vault_seal(cipher->vault, cipher->salt, inner, error) : g_bytes_ref(inner);
    if (!body)
        return FALSE;
    msgpack_pack_ext_with_body(packer, g_bytes_get_data(body, NULL), g_bytes_get_size(body),
                               secret ? EXTENSION_SECRET : EXTENSION_NESTED);
    return TRUE;
}

/* Packs a scalar, or the head of a list or map. */
static void pack_head(msgpack_packer *packer, const Value *value)
{
    switch (value_kind(value)) {
    case VALUE_ABSENT:
    case VALUE_NULL:
        msgpack_pack_nil(packer);
        break;
    case VALUE_BOOL:
        (value_bool(value) ? msgpack_pack_true : msgpack_pack_false)(packer);
        break;
    case VALUE_NUMBER:
        if (value_is_int(value))
            msgpack_pack_int64(packer, value_int(value));
        else
            msgpack_pack_double(packer, value_number(value));
        break;
    case VALUE_STRING:
        pack_string(packer, value_string(value));
        break;
    case VALUE_LIST:
        msgpack_pack_array(packer, value_count(value));
        break;
    case VALUE_MAP:
        msgpack_pack_map(packer, value_count(value));
        break;
    case VALUE_UNKNOWN:
        msgpack_pack_ext(packer, 0, EXTENSION_UNKNOWN);
        break;
    }
}

static gboolean pack(msgpack_packer *packer, const Value *value, guint level, const Cipher *cipher,
                     GError **error)
{
    if (value_is_secret(value) || level == LEVELS_PER_RECORD)
        return pack_extension(packer, value, cipher, error);
    pack_head(packer, value);
    for (guint i = 0; i < value_count(value); i++) {
        if (value_kind(value) == VALUE_MAP)
            pack_string(packer, value_key_at(value, i));
        if (!pack(packer, value_at(value, i), level + 1, cipher, error))
            return FALSE;
    }
    return TRUE;
}

GBytes *record_pack(const Value *value, const Cipher *cipher, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    msgpack_packer packer;
    msgpack_packer_init(&packer, bytes, append_bytes);
    if (!pack(&packer, value, 0, cipher, error))
        return NULL;
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

static Value *unpack(const msgpack_object *object, guint depth, const Cipher *cipher,
                     GError **error);

static Value *damaged(GError **error)
{
    fail(error, "a record is damaged");
    return NULL;
}

static Value *unpack_bytes(const void *data, gsize size, guint depth, const Cipher *cipher,
                           GError **error)
{
    g_auto(msgpack_unpacked) unpacked = {0};
    if (msgpack_unpack_next(&unpacked, data, size, NULL) != MSGPACK_UNPACK_SUCCESS)
        return damaged(error);
    return unpack(&unpacked.data, depth, cipher, error);
}

static Value *unpack_extension(const msgpack_object_ext *extension, guint depth,
                               const Cipher *cipher, GError **error)
{
    if (extension->type == EXTENSION_UNKNOWN)
        return value_new_unknown();
    if (extension->type == EXTENSION_NESTED)
        return unpack_bytes(extension->ptr, extension->size, depth, cipher, error);
    if (extension->type != EXTENSION_SECRET)
        return damaged(error);

    g_autoptr(GBytes) sealed = g_bytes_new_static(extension->ptr, extension->size);
    g_autoptr(GBytes) plain = vault_unseal(cipher->vault, cipher->salt, sealed, error);
    if (!plain)
        return NULL;
    g_autoptr(Value) content =
        unpack_bytes(g_bytes_get_data(plain, NULL), g_bytes_get_size(plain), depth, cipher, error);
    return content ? value_to_secret(content) : NULL;
}

static Value *unpack_list(const msgpack_object_array *array, guint depth, const Cipher *cipher,
                          GError **error)
{
    g_autoptr(Value) list = value_new_list();
    for (guint i = 0; i < array->size; i++) {
        Value *item = unpack(&array->ptr[i], depth, cipher, error);
        if (!item)
            return NULL;
        value_list_take(list, item);
    }
    return g_steal_pointer(&list);
}

static Value *unpack_map(const msgpack_object_map *pairs, guint depth, const Cipher *cipher,
                         GError **error)
{
    g_autoptr(Value) map = value_new_map();
    for (guint i = 0; i < pairs->size; i++) {
        const msgpack_object_kv *pair = &pairs->ptr[i];
        if (pair->key.type != MSGPACK_OBJECT_STR)
            return damaged(error);
        Value *item = unpack(&pair->val, depth, cipher, error);
        if (!item)
            return NULL;
        g_autofree char *key = g_strndup(pair->key.via.str.ptr, pair->key.via.str.size);
        value_map_take(map, key, item);
    }
    return g_steal_pointer(&map);
}

static Value *unpack(const msgpack_object *object, guint depth, const Cipher *cipher,
                     GError **error)
{
    if (depth > MAX_DEPTH)
        return damaged(error);
    switch (object->type) {
    case MSGPACK_OBJECT_NIL:
        return value_new_null();
    case MSGPACK_OBJECT_BOOLEAN:
        return value_new_bool(object->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return value_new_int(object->via.i64);
    case MSGPACK_OBJECT_FLOAT64:
        return value_new_number(object->via.f64);
    case MSGPACK_OBJECT_STR:
        return value_new_string_len(object->via.str.ptr, object->via.str.size);
    case MSGPACK_OBJECT_ARRAY:
        return unpack_list(&object->via.array, depth + 1, cipher, error);
    case MSGPACK_OBJECT_MAP:
        return unpack_map(&object->via.map, depth + 1, cipher, error);
    case MSGPACK_OBJECT_EXT:
        return unpack_extension(&object->via.ext, depth + 1, cipher, error);
    default:
        return damaged(error);
    }
}

Value *record_unpack(const void *data, gsize size, const Cipher *cipher, GError **error)
{
    return unpack_bytes(data, size, 0, cipher, error);
}
