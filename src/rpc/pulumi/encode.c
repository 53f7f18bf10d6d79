/* Messages are built from the heap, as protobuf-c unpacks them, so that it can free them. */
#include "rpc/pulumi/properties.h"

#include "resource/special.h"

static Pu__Item *encode_item(const Value *value, Accepts accepts);

static ProtobufCBinaryData pack(const ProtobufCMessage *message)
{
    gsize size = protobuf_c_message_get_packed_size(message);
    ProtobufCBinaryData bytes = {size, g_malloc(size + 1)};
    protobuf_c_message_pack(message, bytes.data);
    return bytes;
}

static void set_text(Pu__Item *item, const char *text)
{
    char *valid = g_utf8_make_valid(text, -1);
    item->kind_case = PU__ITEM__KIND_TEXT;
    item->text = (ProtobufCBinaryData){strlen(valid), (guint8 *)valid};
}

static void set_map(Pu__Item *item, const Value *map, Accepts accepts)
{
    auto_message Pu__Struct *message = properties_encode(map, accepts);
    item->kind_case = PU__ITEM__KIND_MAP;
    item->map = pack(&message->base);
}

static void set_list(Pu__Item *item, const Value *list, Accepts accepts)
{
    auto_message Pu__List *message = g_new(Pu__List, 1);
    pu__list__init(message);
    message->n_items = value_count(list);
    message->items = g_new(Pu__Item *, message->n_items);
    for (guint i = 0; i < message->n_items; i++)
        message->items[i] = encode_item(value_at(list, i), accepts);
    item->kind_case = PU__ITEM__KIND_LIST;
    item->list = pack(&message->base);
}

static void set_plain(Pu__Item *item, const Value *value, Accepts accepts)
{
    ValueKind kind = value_kind(value);
    if (kind == VALUE_MAP) {
        set_map(item, value, accepts);
    } else if (kind == VALUE_LIST) {
        set_list(item, value, accepts);
    } else if (kind == VALUE_STRING) {
        set_text(item, value_string(value));
    } else if (kind == VALUE_UNKNOWN && (accepts & ACCEPTS_UNKNOWNS)) {
        set_text(item, UNKNOWN_SENTINEL);
    } else if (kind == VALUE_NUMBER) {
        item->kind_case = PU__ITEM__KIND_NUMBER;
        item->number = value_number(value);
    } else if (kind == VALUE_BOOL) {
        item->kind_case = PU__ITEM__KIND_TRUTH;
        item->truth = value_bool(value);
    } else {
        item->kind_case = PU__ITEM__KIND_NULL;
    }
}

static Value *secret_wrapper(const Value *secret)
{
    Value *wrapper = value_new_map();
    value_map_take(wrapper, SIGNATURE_KEY, value_new_string(SIGNATURE_SECRET));
    value_map_take(wrapper, "value", value_ref(secret));
    return wrapper;
}

static Value *reference_for(const Value *reference, Accepts accepts)
{
    if (!(accepts & ACCEPTS_REFERENCES))
        return references_flatten(reference);
    Value *copy = value_copy(reference);
    if (value_kind(value_get(reference, "id")) == VALUE_UNKNOWN)
        value_map_take(copy, "id", value_new_string(""));
    return copy;
}

/* `value` in the terms that the peer knows, at its top level. */
static Value *lower(const Value *value, Accepts accepts)
{
    g_autoptr(Value) plain = special_is(value, SIGNATURE_OUTPUT) && !(accepts & ACCEPTS_OUTPUTS)
                                 ? output_value_unwrap(value)
                                 : value_ref(value);
    return reference_urn(plain) ? reference_for(plain, accepts) : value_ref(plain);
}

static Pu__Item *encode_item(const Value *value, Accepts accepts)
{
    Pu__Item *item = g_new(Pu__Item, 1);
    pu__item__init(item);
    g_autoptr(Value) lowered = lower(value, accepts);
    if (value_is_secret(lowered) && (accepts & ACCEPTS_SECRETS)) {
        g_autoptr(Value) wrapper = secret_wrapper(lowered);
        set_map(item, wrapper, accepts & ~ACCEPTS_SECRETS);
    } else {
        set_plain(item, lowered, accepts);
    }
    return item;
}

Pu__Struct *properties_encode(const Value *map, Accepts accepts)
{
    Pu__Struct *message = g_new(Pu__Struct, 1);
    pu__struct__init(message);
    message->fields = g_new(Pu__Field *, value_count(map));
    for (guint i = 0; value_key_at(map, i); i++) {
        const Value *value = value_at(map, i);
        if (value_kind(value) == VALUE_UNKNOWN && !(accepts & ACCEPTS_UNKNOWNS))
            continue;
        Pu__Field *field = g_new(Pu__Field, 1);
        pu__field__init(field);
        field->key = g_utf8_make_valid(value_key_at(map, i), -1);
        field->value = encode_item(value, accepts);
        message->fields[message->n_fields++] = field;
    }
    return message;
}
