#include "provider/terraform/value/wire.h"

#include "base/each.h"
#include "base/error.h"
#include "base/value_json.h"
#include "provider/terraform/value/canonical.h"
#include "provider/terraform/value/conform.h"

#include <math.h>
#include <msgpack.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(msgpack_unpacked, msgpack_unpacked_destroy)

TfPacked *tf_packed_new(gpointer data, gsize size)
{
    TfPacked *packed = g_new(TfPacked, 1);
    pb__dynamic__init(packed);
    packed->msgpack = (ProtobufCBinaryData){size, data};
    return packed;
}

void tf_packed_free(TfPacked *packed)
{
    g_free(packed->msgpack.data);
    g_free(packed);
}

static Value *infer_type(const Value *value)
{
    ValueKind kind = value_kind(value);
    if (kind == VALUE_STRING || kind == VALUE_NUMBER)
        return value_new_string(kind == VALUE_STRING ? "string" : "number");
    if (kind != VALUE_LIST && kind != VALUE_MAP)
        return value_new_string(kind == VALUE_BOOL ? "bool" : "dynamic");

    Value *members = kind == VALUE_LIST ? value_new_list() : value_new_map();
    for (guint i = 0; i < value_count(value); i++)
        value_add(members, value_key_at(value, i), infer_type(value_at(value, i)));
    Value *type = value_new_list();
    value_list_take(type, value_new_string(kind == VALUE_LIST ? "tuple" : "object"));
    value_list_take(type, members);
    return type;
}

TfTypes *tf_types_new(void)
{
    return g_hash_table_new_full((GHashFunc)value_hash, (GEqualFunc)value_equal,
                                 (GDestroyNotify)value_unref, (GDestroyNotify)value_unref);
}

void tf_types_add(TfTypes *types, const Value *value, const Value *type)
{
    if (types && !value_is_unset(value) && g_strcmp0(value_string(type), "dynamic") != 0)
        g_hash_table_insert(types, value_ref(value), value_ref(type));
}

Value *tf_type_of(TfTypes *types, const Value *value)
{
    const Value *known = types ? g_hash_table_lookup(types, value) : NULL;
    return known ? value_ref(known) : infer_type(value);
}

static void pack(msgpack_packer *packer, const TfShape *shape, const Value *value, TfTypes *types);

static void pack_text(msgpack_packer *packer, const char *text)
{
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

static void pack_items(msgpack_packer *packer, const TfShape *shape, const Value *value,
                       TfTypes *types)
{
    gboolean is_map = value_kind(value) == VALUE_MAP;
    (is_map ? msgpack_pack_map : msgpack_pack_array)(packer, value_count(value));
    for (guint i = 0; i < value_count(value); i++) {
        if (is_map)
            pack_text(packer, value_key_at(value, i));
        pack(packer, tf_shape_item(shape, value, i), value_at(value, i), types);
    }
}

static void pack_object(msgpack_packer *packer, const TfShape *shape, const Value *value,
                        TfTypes *types)
{
    msgpack_pack_map(packer, shape->members->len);
    FOR_EACH (const TfShape, member, shape->members) {
        const Value *item = value_get(value, member->name);
        g_autoptr(Value) empty = value_is_unset(item) ? tf_empty_value(member) : NULL;
        pack_text(packer, member->name);
        pack(packer, member, empty ? empty : item, types);
    }
}

static void pack_scalar(msgpack_packer *packer, const Value *value)
{
    if (value_string(value)) {
        pack_text(packer, value_string(value));
    } else if (value_is_int(value)) {
        msgpack_pack_int64(packer, value_int(value));
    } else if (value_kind(value) == VALUE_NUMBER) {
        /* Terraform's numbers are decimal: its 0.1 is not the nearest double. */
        g_autofree char *text = value_scalar_text(value);
        pack_text(packer, text);
    } else {
        (value_bool(value) ? msgpack_pack_true : msgpack_pack_false)(packer);
    }
}

static void pack_typed(msgpack_packer *packer, const Value *value, TfTypes *types)
{
    g_autoptr(Value) type = tf_type_of(types, value);
    g_autoptr(TfShape) shape = tf_shape_from_type(type);
    g_autofree char *json = value_dump(type);
    msgpack_pack_array(packer, 2);
    msgpack_pack_bin_with_body(packer, json, strlen(json));
    pack(packer, shape, value, types);
}

/* With no shape, the value is packed as it is. */
static void pack(msgpack_packer *packer, const TfShape *shape, const Value *value, TfTypes *types)
{
    ValueKind kind = value_kind(value);
    if (kind == VALUE_UNKNOWN) {
        msgpack_pack_ext_with_body(packer, "", 1, 0);
    } else if (shape && (shape->traits & TF_SINGLE) && kind != VALUE_LIST) {
        msgpack_pack_array(packer, !value_is_unset(value));
        if (!value_is_unset(value))
            pack(packer, shape->element, value, types);
    } else if (value_is_unset(value)) {
        msgpack_pack_nil(packer);
    } else if (shape && shape->kind == TF_DYNAMIC) {
        pack_typed(packer, value, types);
    } else if (shape && shape->kind == TF_OBJECT && kind == VALUE_MAP) {
        pack_object(packer, shape, value, types);
    } else if (kind == VALUE_LIST || kind == VALUE_MAP) {
        pack_items(packer, shape, value, types);
    } else {
        pack_scalar(packer, value);
    }
}

static int append(void *buffer, const char *bytes, size_t size)
{
    g_string_append_len(buffer, bytes, size);
    return 0;
}

TfPacked *tf_pack(const TfShape *shape, const Value *value, TfTypes *types)
{
    GString *buffer = g_string_sized_new(512);
    msgpack_packer packer = {buffer, append};
    pack(&packer, shape, value, types);
    gsize size = buffer->len;
    return tf_packed_new(g_string_free(buffer, FALSE), size);
}

/* Each of these gives NULL for what does not have the shape. */
static Value *unpack(const TfShape *shape, const msgpack_object *object, TfTypes *types);

static char *unpack_text(const msgpack_object *object)
{
    if (object->type != MSGPACK_OBJECT_STR)
        return NULL;
    return g_utf8_make_valid(object->via.str.size ? object->via.str.ptr : "", object->via.str.size);
}

static Value *unpack_number(const msgpack_object *object)
{
    gboolean is_real =
        object->type == MSGPACK_OBJECT_FLOAT32 || object->type == MSGPACK_OBJECT_FLOAT64;
    gboolean is_positive = object->type == MSGPACK_OBJECT_POSITIVE_INTEGER;
    if (is_real && isfinite(object->via.f64))
        return value_new_number(object->via.f64);
    if (is_real)
        return value_new_string(object->via.f64 < 0 ? "-Inf" : "Inf");
    if (object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER || (is_positive && object->via.i64 >= 0))
        return value_new_int(object->via.i64);
    g_autofree char *text =
        is_positive ? g_strdup_printf("%" G_GUINT64_FORMAT, object->via.u64) : unpack_text(object);
    return text ? tf_number_from_text(text) : NULL;
}

static Value *unpack_sequence(const TfShape *shape, const msgpack_object_array *array,
                              TfTypes *types)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_full(array->size, (GDestroyNotify)value_unref);
    for (guint i = 0; i < array->size; i++) {
        Value *item = unpack(tf_shape_child(shape, NULL, i), &array->ptr[i], types);
        if (!item)
            return NULL;
        g_ptr_array_add(items, item);
    }
    return tf_sequence_new(shape, items);
}

static Value *unpack_map(const TfShape *shape, const msgpack_object_map *pairs, TfTypes *types)
{
    g_autoptr(Value) map = value_new_map();
    for (guint i = 0; i < pairs->size; i++) {
        g_autofree char *key = unpack_text(&pairs->ptr[i].key);
        Value *item = key ? unpack(tf_shape_child(shape, key, 0), &pairs->ptr[i].val, types) : NULL;
        if (!item)
            return NULL;
        value_map_take(map, key, item);
    }
    return g_steal_pointer(&map);
}

static Value *unpack_typed(const msgpack_object_array *pair, TfTypes *types)
{
    if (pair->size != 2 || pair->ptr[0].type != MSGPACK_OBJECT_BIN)
        return NULL;
    g_autofree char *json = g_strndup(pair->ptr[0].via.bin.ptr, pair->ptr[0].via.bin.size);
    g_autoptr(Value) type = value_parse(json, NULL);
    g_autoptr(TfShape) shape = tf_shape_from_type(type);
    Value *value = unpack(shape, &pair->ptr[1], types);
    tf_types_add(types, value, type);
    return value;
}

static Value *unpack_string(const msgpack_object *object)
{
    g_autofree char *text = unpack_text(object);
    return text ? value_new_string(text) : NULL;
}

static Value *unpack(const TfShape *shape, const msgpack_object *object, TfTypes *types)
{
    if (!shape)
        return NULL;
    if (object->type == MSGPACK_OBJECT_NIL || (shape->traits & TF_WRITE_ONLY))
        return tf_empty_value(shape);
    /* An extension may say more of an unknown, such as its prefix; nothing here can use that. */
    if (object->type == MSGPACK_OBJECT_EXT)
        return value_new_unknown();

    gboolean is_array = object->type == MSGPACK_OBJECT_ARRAY;
    switch (shape->kind) {
    case TF_STRING:
        return unpack_string(object);
    case TF_NUMBER:
        return unpack_number(object);
    case TF_BOOL:
        return object->type == MSGPACK_OBJECT_BOOLEAN ? value_new_bool(object->via.boolean) : NULL;
    case TF_DYNAMIC:
        return is_array ? unpack_typed(&object->via.array, types) : NULL;
    case TF_MAP:
    case TF_OBJECT:
        return object->type == MSGPACK_OBJECT_MAP ? unpack_map(shape, &object->via.map, types)
                                                  : NULL;
    default:
        return is_array ? unpack_sequence(shape, &object->via.array, types) : NULL;
    }
}

Value *tf_unpack(const TfShape *shape, const TfPacked *packed, TfTypes *types, GError **error)
{
    if (!packed || (!packed->msgpack.len && !packed->json.len))
        return value_new_null();
    if (!packed->msgpack.len) {
        g_autofree char *json = g_strndup((const char *)packed->json.data, packed->json.len);
        g_autoptr(Value) parsed = value_parse(json, error);
        return parsed ? tf_conform_state(shape, parsed) : NULL;
    }

    g_auto(msgpack_unpacked) unpacked = {0};
    msgpack_unpack_return result = msgpack_unpack_next(
        &unpacked, (const char *)packed->msgpack.data, packed->msgpack.len, &(size_t){0});
    Value *value = result == MSGPACK_UNPACK_SUCCESS ? unpack(shape, &unpacked.data, types) : NULL;
    if (result == MSGPACK_UNPACK_NOMEM_ERROR)
        fail(error, "the provider's answer is nested over %d deep, or is too large",
             TF_WIRE_MAX_DEPTH);
    else if (!value)
        fail(error, "the provider's answer does not fit its own schema");
    return value;
}
