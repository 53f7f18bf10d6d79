#include "rpc/pulumi/properties.h"

#include "base/error.h"
#include "resource/special.h"

#define SENTINEL_LENGTH (sizeof UNKNOWN_SENTINEL - 1)

typedef struct {
    Accepts accepts;
    GError **error;
} Decoder;

/* There is one for each type: string, bool, number, array, object, asset and archive. */
static const char *const sentinels[] = {
    UNKNOWN_SENTINEL,
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
    "030794c1-ac77-496b-92df-f27374a8bd58",
    "e48ece36-62e2-4504-bad9-02848725956a",
    NULL,
};

static Value *decode_item(const Decoder *decoder, const Pu__Item *item, guint depth);

static Value *decode_text(const Decoder *decoder, ProtobufCBinaryData text)
{
    if (text.len > 0 && memchr(text.data, '\0', text.len)) {
        fail(decoder->error, "a string holds a NUL character; encode such data as base64");
        return NULL;
    }
    Value *value = value_new_string_len((const char *)text.data, text.len);
    if (text.len == SENTINEL_LENGTH && g_strv_contains(sentinels, value_string(value)))
        value_assign(&value, value_new_unknown());
    return value;
}

static gpointer unpack(const Decoder *decoder, const ProtobufCMessageDescriptor *descriptor,
                       ProtobufCBinaryData bytes)
{
    gpointer message = protobuf_c_message_unpack(descriptor, NULL, bytes.len, bytes.data);
    if (!message)
        fail(decoder->error, "a property is malformed");
    return message;
}

static Value *decode_list(const Decoder *decoder, ProtobufCBinaryData bytes, guint depth)
{
    auto_message Pu__List *message = unpack(decoder, &pu__list__descriptor, bytes);
    if (!message)
        return NULL;
    g_autoptr(Value) list = value_new_list();
    for (gsize i = 0; i < message->n_items; i++) {
        Value *item = decode_item(decoder, message->items[i], depth + 1);
        if (!item)
            return NULL;
        value_list_take(list, item);
    }
    return g_steal_pointer(&list);
}

static Value *decode_fields(const Decoder *decoder, const Pu__Struct *message, guint depth)
{
    g_autoptr(Value) map = value_new_map();
    for (gsize i = 0; message && i < message->n_fields; i++) {
        Value *item = decode_item(decoder, message->fields[i]->value, depth + 1);
        if (!item)
            return NULL;
        value_map_take(map, message->fields[i]->key, item);
    }
    return g_steal_pointer(&map);
}

Value *output_value_unwrap(const Value *output)
{
    const Value *inner = value_get(output, "value");
    g_autoptr(Value) value = inner ? value_ref(inner) : value_new_unknown();
    return value_bool(value_get(output, "secret")) ? value_to_secret(value) : value_ref(value);
}

/* An asset or an archive as Pulumi stores it: peers add empty fields, and type marks. */
static Value *bare_blob(const Value *blob)
{
    static const char *const fields[] = {SIGNATURE_KEY, "assets", "hash", "path", "text", "uri"};
    Value *bare = value_new_map();
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        const Value *field = value_get(blob, fields[i]);
        if (!value_is_unset(field) && g_strcmp0(value_string(field), "") != 0)
            value_map_take(bare, fields[i], value_ref(field));
    }
    return bare;
}

static Value *interpret(const Decoder *decoder, const Value *map)
{
    const Value *inner = value_get(map, "value");
    if (special_is(map, SIGNATURE_SECRET))
        return value_to_secret(inner ? inner : value_new_null());
    if (special_is(map, SIGNATURE_OUTPUT) && !(decoder->accepts & ACCEPTS_OUTPUTS))
        return output_value_unwrap(map);
    if (special_is(map, SIGNATURE_ASSET) || special_is(map, SIGNATURE_ARCHIVE))
        return bare_blob(map);
    /* A reference's unknown id travels as the empty string. */
    if (reference_urn(map) && g_strcmp0(value_string(value_get(map, "id")), "") == 0) {
        Value *reference = value_copy(map);
        value_map_take(reference, "id", value_new_unknown());
        return reference;
    }
    return value_ref(map);
}

static Value *decode_map(const Decoder *decoder, ProtobufCBinaryData bytes, guint depth)
{
    auto_message Pu__Struct *message = unpack(decoder, &pu__struct__descriptor, bytes);
    g_autoptr(Value) map = message ? decode_fields(decoder, message, depth) : NULL;
    return map ? interpret(decoder, map) : NULL;
}

static Value *decode_item(const Decoder *decoder, const Pu__Item *item, guint depth)
{
    if (depth > VALUE_MAX_DEPTH) {
        fail(decoder->error, "a value is nested more than %d deep", VALUE_MAX_DEPTH);
        return NULL;
    }
    switch (item ? item->kind_case : PU__ITEM__KIND_NULL) {
    case PU__ITEM__KIND_NUMBER:
        return value_new_number(item->number);
    case PU__ITEM__KIND_TEXT:
        return decode_text(decoder, item->text);
    case PU__ITEM__KIND_TRUTH:
        return value_new_bool(item->truth);
    case PU__ITEM__KIND_MAP:
        return decode_map(decoder, item->map, depth);
    case PU__ITEM__KIND_LIST:
        return decode_list(decoder, item->list, depth);
    default:
        return value_new_null();
    }
}

Value *properties_decode(const Pu__Struct *properties, Accepts accepts, GError **error)
{
    return decode_fields(&(Decoder){accepts, error}, properties, 0);
}

Value *property_decode(const Pu__Item *item, Accepts accepts, GError **error)
{
    return decode_item(&(Decoder){accepts, error}, item, 0);
}
