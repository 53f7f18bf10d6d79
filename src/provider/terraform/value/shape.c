#include "provider/terraform/value/shape.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/value_json.h"
#include "rpc/frame.h"

#include <string.h>

static TfShape *shape_new(TfKind kind)
{
    TfShape *shape = g_new0(TfShape, 1);
    shape->kind = kind;
    shape->traits = kind == TF_DYNAMIC ? TF_UNTYPED : 0;
    if (kind == TF_OBJECT || kind == TF_TUPLE)
        shape->members = g_ptr_array_new_with_free_func((GDestroyNotify)tf_shape_free);
    return shape;
}

void tf_shape_free(TfShape *shape)
{
    if (!shape)
        return;
    tf_shape_free(shape->element);
    g_clear_pointer(&shape->members, g_ptr_array_unref);
    g_free(shape);
}

/* This and add_member take a shape, and pass on the failure of a NULL one. */
static TfShape *collection_new(TfKind kind, TfShape *element)
{
    if (!element)
        return NULL;
    TfShape *shape = shape_new(kind);
    shape->element = element;
    shape->inner_traits = element->traits | element->inner_traits;
    return shape;
}

static gboolean add_member(TfShape *shape, const char *name, TfShape *member, guint traits)
{
    if (!member)
        return FALSE;
    member->name = intern(name);
    member->traits |= traits;
    shape->inner_traits |= member->traits | member->inner_traits;
    g_ptr_array_add(shape->members, member);
    return TRUE;
}

static int compare_members(gconstpointer a, gconstpointer b)
{
    return strcmp((*(TfShape *const *)a)->name, (*(TfShape *const *)b)->name);
}

static TfShape *sorted(TfShape *object)
{
    g_ptr_array_sort(object->members, compare_members);
    return object;
}

TfShape *tf_shape_from_type(const Value *type)
{
    static const char *const names[] = {
        [TF_STRING] = "string",   [TF_NUMBER] = "number", [TF_BOOL] = "bool",
        [TF_DYNAMIC] = "dynamic", [TF_LIST] = "list",     [TF_SET] = "set",
        [TF_MAP] = "map",         [TF_TUPLE] = "tuple",   [TF_OBJECT] = "object",
    };
    const char *name = value_string(value_count(type) ? value_at(type, 0) : type);
    const Value *argument = value_at(type, 1);
    TfKind kind = TF_STRING;
    while (kind < TF_OBJECT && g_strcmp0(name, names[kind]) != 0)
        kind++;
    if (kind <= TF_DYNAMIC)
        return shape_new(kind);
    if (kind <= TF_MAP)
        return collection_new(kind, tf_shape_from_type(argument));
    if (value_kind(argument) != (kind == TF_TUPLE ? VALUE_LIST : VALUE_MAP))
        return NULL;

    g_autoptr(TfShape) shape = shape_new(kind);
    for (guint i = 0; i < value_count(argument); i++)
        if (!add_member(shape, value_key_at(argument, i), tf_shape_from_type(value_at(argument, i)),
                        0))
            return NULL;
    return g_steal_pointer(&shape);
}

static TfShape *from_json(const char *json)
{
    g_autoptr(Value) type = value_parse(json, NULL);
    return tf_shape_from_type(type);
}

static TfShape *nest(Pb__Nesting nesting, TfShape *object)
{
    switch (nesting) {
    case PB__NESTING__LIST:
        return collection_new(TF_LIST, object);
    case PB__NESTING__SET:
        return collection_new(TF_SET, object);
    case PB__NESTING__MAP:
        return collection_new(TF_MAP, object);
    default:
        return object;
    }
}

static TfShape *from_nested_type(const Pb__NestedType *nested)
{
    Pb__Block block = {.n_attributes = nested->n_attributes, .attributes = nested->attributes};
    return nest(nested->nesting, tf_shape_from_block(&block, 6));
}

static guint attribute_traits(const Pb__Attribute *attribute, gboolean write_only)
{
    return (attribute->required ? TF_REQUIRED : 0) | (attribute->optional ? TF_OPTIONAL : 0) |
           (attribute->computed ? TF_COMPUTED : 0) | (attribute->sensitive ? TF_SENSITIVE : 0) |
           (write_only ? TF_WRITE_ONLY : 0);
}

static gboolean add_attribute(TfShape *object, ProtobufCBinaryData bytes, guint protocol)
{
    auto_message Pb__Attribute *attribute = pb__attribute__unpack(NULL, bytes.len, bytes.data);
    auto_message Pb__Attribute5 *in_5 =
        protocol == 5 ? pb__attribute5__unpack(NULL, bytes.len, bytes.data) : NULL;
    auto_message Pb__Attribute6 *in_6 =
        protocol == 6 ? pb__attribute6__unpack(NULL, bytes.len, bytes.data) : NULL;
    if (!attribute || (!in_5 && !in_6))
        return FALSE;

    guint traits = attribute_traits(attribute, in_5 ? in_5->write_only : in_6->write_only);
    if (in_6 && in_6->nested_type)
        return add_member(object, attribute->name, from_nested_type(in_6->nested_type),
                          traits | TF_NESTED);
    return add_member(object, attribute->name, from_json(attribute->type), traits);
}

static gboolean is_sequence(const TfShape *shape)
{
    return shape->kind == TF_LIST || shape->kind == TF_SET;
}

static gboolean add_block(TfShape *object, const Pb__NestedBlock *block, guint protocol)
{
    TfShape *member = nest(block->nesting, tf_shape_from_block(block->block, protocol));
    if (!member)
        return FALSE;
    member->min_items = block->min_items;
    member->max_items = block->max_items;
    return add_member(object, block->name, member,
                      TF_BLOCK | (block->min_items ? TF_REQUIRED : TF_OPTIONAL) |
                          (block->nesting == PB__NESTING__GROUP ? TF_GROUP : 0) |
                          (is_sequence(member) && block->max_items == 1 ? TF_SINGLE : 0));
}

TfShape *tf_shape_from_block(const Pb__Block *block, guint protocol)
{
    g_autoptr(TfShape) object = shape_new(TF_OBJECT);
    for (gsize i = 0; block && i < block->n_attributes; i++)
        if (!add_attribute(object, block->attributes[i], protocol))
            return NULL;
    for (gsize i = 0; block && i < block->n_blocks; i++)
        if (!add_block(object, block->blocks[i], protocol))
            return NULL;
    return sorted(g_steal_pointer(&object));
}

TfShape *tf_shape_from_identity(const Pb__IdentitySchema *identity)
{
    g_autoptr(TfShape) object = shape_new(TF_OBJECT);
    for (gsize i = 0; i < identity->n_attributes; i++) {
        const Pb__IdentityAttribute *attribute = identity->attributes[i];
        if (!add_member(object, attribute->name, from_json(attribute->type),
                        attribute->required ? TF_REQUIRED : TF_OPTIONAL))
            return NULL;
    }
    return sorted(g_steal_pointer(&object));
}

gboolean tf_shape_holds(const TfShape *shape, guint traits)
{
    return ((shape->traits | shape->inner_traits) & traits) != 0;
}

gboolean tf_shape_is_settable(const TfShape *shape)
{
    return (shape->traits & (TF_COMPUTED | TF_OPTIONAL)) != TF_COMPUTED;
}

static const TfShape *find_member(const TfShape *object, const char *name)
{
    const TfShape wanted = {.name = name};
    const TfShape *key = &wanted;
    const GPtrArray *members = object->members;
    TfShape **found = members->len
                          ? bsearch(&key, members->pdata, members->len, sizeof key, compare_members)
                          : NULL;
    return found ? *found : NULL;
}

const TfShape *tf_shape_child(const TfShape *shape, const char *key, guint index)
{
    if (!shape)
        return NULL;
    if (is_sequence(shape))
        return key ? tf_shape_child(shape->element, key, 0) : shape->element;
    if (shape->kind == TF_OBJECT)
        return key ? find_member(shape, key) : shape;
    return key ? shape->element : each_at(shape->members, index);
}

const TfShape *tf_shape_item(const TfShape *shape, const Value *container, guint index)
{
    return tf_shape_child(shape, value_key_at(container, index), index);
}

Value *tf_shape_rewrite_items(const TfShape *shape, const Value *value, TfRewrite rewrite,
                              gpointer data)
{
    Value *copy = NULL;
    for (guint i = 0; i < value_count(value); i++) {
        const TfShape *item_shape = tf_shape_item(shape, value, i);
        const Value *item = value_at(value, i);
        g_autoptr(Value) rewritten = item_shape ? rewrite(item_shape, item, data) : value_ref(item);
        if (rewritten == item)
            continue;
        if (!copy)
            copy = value_copy(value);
        if (value_kind(value) == VALUE_MAP)
            value_map_take(copy, value_key_at(value, i), g_steal_pointer(&rewritten));
        else
            value_replace_at(copy, i, rewritten ? g_steal_pointer(&rewritten) : value_new_null());
    }
    return copy ? copy : value_ref(value);
}

const Value *tf_counterpart(const Value *other, const Value *container, guint index)
{
    const char *key = value_key_at(container, index);
    return key ? value_get(other, key) : value_at(other, index);
}

void tf_path_append_item(GString *path, const Value *container, guint index)
{
    if (value_kind(container) == VALUE_MAP)
        path_append_key(path, value_key_at(container, index));
    else
        path_append_index(path, index);
}

const char *tf_path_from_wire(const TfShape *shape, const Pb__Path *path)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; path && i < path->n_steps; i++) {
        const Pb__Step *step = path->steps[i];
        gboolean is_index = step->selector_case == PB__STEP__SELECTOR_INDEX;
        gboolean is_single = shape && (shape->traits & TF_SINGLE);
        /* The items of a set have no address. */
        if (!step->selector_case || (shape && shape->kind == TF_SET && !(is_single && is_index)))
            break;
        if (!is_index)
            path_append_key(text, step->key);
        else if (!is_single)
            path_append_index(text, step->index);
        shape = tf_shape_child(shape, is_index ? NULL : step->key, is_index ? step->index : 0);
    }
    return text->len ? intern(text->str) : NULL;
}

const char *tf_path_respell(const TfShape *shape, const char *text)
{
    g_autoptr(Path) path = path_parse(text, NULL);
    if (!path || path->length == 1)
        return intern(text);

    g_autoptr(GString) spelt = g_string_new(NULL);
    gboolean differs = FALSE;
    for (guint i = 0; i < path->length; i++) {
        const PathPart *part = &path->parts[i];
        gboolean is_single = shape && (shape->traits & TF_SINGLE);
        gboolean is_object = shape && shape->kind == TF_OBJECT;
        gboolean is_lone = is_single || (is_object && i > 0 && !part->wildcard);
        gboolean lacks_index = part->key && shape && is_sequence(shape) && !is_single;
        gboolean is_needless = is_lone && !part->key && part->index == 0;
        differs |= lacks_index || is_needless;
        if (lacks_index)
            path_append_index(spelt, 0);
        if (part->wildcard && !is_needless)
            g_string_append(spelt, "[*]");
        else if (!is_needless)
            path_append_part(spelt, part);
        shape = tf_shape_child(shape, part->key, part->index);
    }
    return intern(differs ? spelt->str : text);
}
