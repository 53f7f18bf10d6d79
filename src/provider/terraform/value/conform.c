#include "provider/terraform/value/conform.h"

#include "base/each.h"
#include "base/path.h"
#include "base/text.h"
#include "base/value_json.h"
#include "provider/complaints.h"
#include "provider/terraform/value/canonical.h"

typedef struct {
    Complaints complaints;
    GString *path; /* NULL when mistakes are not reported. */
    gboolean reads_json;
} Conformer;

static Value *conform(Conformer *conformer, const TfShape *shape, const Value *value);

G_GNUC_PRINTF(2, 3) static void complain(Conformer *conformer, const char *format, ...)
{
    if (!conformer->path)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    complaints_add(&conformer->complaints, SEVERITY_ERROR, conformer->path->str, message);
}

/* Returns what to pass to leave(). */
static gsize enter(Conformer *conformer, const char *key, guint index)
{
    if (!conformer->path)
        return 0;
    gsize length = conformer->path->len;
    path_append_part(conformer->path, &(PathPart){.key = key, .index = index});
    return length;
}

static void leave(Conformer *conformer, gsize length)
{
    if (conformer->path)
        g_string_truncate(conformer->path, length);
}

static Value *conform_item(Conformer *conformer, const TfShape *shape, const Value *container,
                           guint index)
{
    gsize outer = enter(conformer, value_key_at(container, index), index);
    const Value *given = value_at(container, index);
    if (value_is_unset(given) && (shape->traits & TF_BLOCK))
        complain(conformer, "a block cannot be null");
    Value *item = conform(conformer, tf_shape_item(shape, container, index), given);
    leave(conformer, outer);
    return item;
}

static void refuse_stranger(Conformer *conformer, const TfShape *shape, const char *key)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    FOR_EACH (const TfShape, member, shape->members)
        if (tf_shape_is_settable(member))
            g_ptr_array_add(names, (gpointer)member->name);
    g_autofree char *suggestion = text_suggest(key, (const char *const *)names->pdata);
    gsize outer = enter(conformer, key, 0);
    complain(conformer, "no such property%s", suggestion);
    leave(conformer, outer);
}

static Value *conform_member(Conformer *conformer, const TfShape *member, const Value *value)
{
    gsize outer = enter(conformer, member->name, 0);
    if (value_is_unset(value) && (member->traits & TF_REQUIRED))
        complain(conformer, "this property is required");
    if (!value_is_unset(value) && !tf_shape_is_settable(member))
        complain(conformer, "the provider computes this property, so it cannot be set");
    Value *item = conform(conformer, member, value);
    leave(conformer, outer);
    return item;
}

static Value *conform_object(Conformer *conformer, const TfShape *shape, const Value *value)
{
    for (guint i = 0; conformer->path && i < value_count(value); i++)
        if (!tf_shape_item(shape, value, i))
            refuse_stranger(conformer, shape, value_key_at(value, i));
    Value *object = value_new_map();
    FOR_EACH (const TfShape, member, shape->members)
        value_map_take(object, member->name,
                       conform_member(conformer, member, value_get(value, member->name)));
    return object;
}

static Value *conform_lone_block(Conformer *conformer, const TfShape *shape, const Value *list)
{
    if (!(shape->traits & (TF_BLOCK | TF_NESTED)) || value_count(list) > 1)
        return NULL;
    return value_count(list) ? conform_item(conformer, shape, list, 0) : tf_empty_value(shape);
}

static Value *conform_map(Conformer *conformer, const TfShape *shape, const Value *value)
{
    Value *map = value_new_map();
    for (guint i = 0; i < value_count(value); i++)
        value_map_take(map, value_key_at(value, i), conform_item(conformer, shape, value, i));
    return map;
}

static Value *conform_sequence(Conformer *conformer, const TfShape *shape, const Value *value)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    if (value_kind(value) == VALUE_MAP && shape->element && shape->element->kind == TF_OBJECT)
        g_ptr_array_add(items, conform(conformer, shape->element, value));
    else if (value_kind(value) != VALUE_LIST ||
             (shape->members && shape->members->len != value_count(value)))
        return NULL;
    for (guint i = 0; value_kind(value) == VALUE_LIST && i < value_count(value); i++)
        g_ptr_array_add(items, conform_item(conformer, shape, value, i));

    if (items->len < shape->min_items)
        complain(conformer, "expected at least %u block%s, not %u", shape->min_items,
                 text_plural(shape->min_items), items->len);
    if (shape->max_items && items->len > shape->max_items)
        complain(conformer, "expected at most %u block%s, not %u", shape->max_items,
                 text_plural(shape->max_items), items->len);
    return tf_sequence_new(shape, items);
}

static Value *to_string(const Value *value)
{
    if (value_string(value))
        return value_ref(value);
    g_autofree char *text = value_scalar_text(value);
    return text ? value_new_string(text) : NULL;
}

static Value *to_number(const Value *value)
{
    if (value_string(value))
        return tf_number_from_text(value_string(value));
    return value_kind(value) == VALUE_NUMBER ? value_ref(value) : NULL;
}

static Value *to_bool(const Value *value)
{
    const char *text = value_string(value);
    if (!text)
        return value_kind(value) == VALUE_BOOL ? value_ref(value) : NULL;
    if (g_str_equal(text, "true") || g_str_equal(text, "1"))
        return value_new_bool(TRUE);
    return g_str_equal(text, "false") || g_str_equal(text, "0") ? value_new_bool(FALSE) : NULL;
}

/* NULL if it cannot be done. */
static Value *convert(Conformer *conformer, const TfShape *shape, const Value *value)
{
    gboolean is_map = value_kind(value) == VALUE_MAP;
    switch (shape->kind) {
    case TF_STRING:
        return to_string(value);
    case TF_NUMBER:
        return to_number(value);
    case TF_BOOL:
        return to_bool(value);
    case TF_DYNAMIC:
        return value_ref(value);
    case TF_MAP:
        return is_map ? conform_map(conformer, shape, value) : NULL;
    case TF_OBJECT:
        if (value_kind(value) == VALUE_LIST)
            return conform_lone_block(conformer, shape, value);
        return is_map ? conform_object(conformer, shape, value) : NULL;
    default:
        return conform_sequence(conformer, shape, value);
    }
}

static void refuse_kind(Conformer *conformer, const TfShape *shape, const Value *value)
{
    static const char *const expected[] = {
        [TF_STRING] = "a string", [TF_NUMBER] = "a number",
        [TF_BOOL] = "a boolean",  [TF_LIST] = "a list",
        [TF_SET] = "a list",      [TF_MAP] = "a map",
        [TF_OBJECT] = "a map",    [TF_TUPLE] = "a list of a fixed length",
    };
    g_autofree char *brief = value_brief(value);
    complain(conformer, "expected %s, not %s: %s",
             expected[shape->traits & TF_SINGLE ? TF_OBJECT : shape->kind],
             value_kind_name(value_kind(value)), brief);
}

static Value *mark_as(const Value *value, const Value *model)
{
    return value_is_secret(model) ? value_to_secret(value) : value_ref(value);
}

static Value *conform(Conformer *conformer, const TfShape *shape, const Value *value)
{
    if (value_is_unset(value))
        return tf_empty_value(shape);
    if (value_kind(value) == VALUE_UNKNOWN)
        return value_ref(value);

    gboolean may_be_json = conformer->reads_json && shape->kind > TF_DYNAMIC && value_string(value);
    g_autoptr(Value) parsed = may_be_json ? value_parse(value_string(value), NULL) : NULL;
    g_autoptr(Value) given = mark_as(parsed ? parsed : value, value);
    g_autoptr(Value) converted = convert(conformer, shape, given);
    if (converted)
        return mark_as(converted, value);
    refuse_kind(conformer, shape, value);
    return value_ref(value);
}

static Value *conform_strictly(Conformer conformer, const TfShape *shape, const Value *value,
                               GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    conformer.path = path;
    g_autoptr(Value) object = conform_object(&conformer, shape, value);
    return complaints_finish(&conformer.complaints, error) ? g_steal_pointer(&object) : NULL;
}

Value *tf_conform(const TfShape *shape, const Value *inputs, const Call *call, GError **error)
{
    return conform_strictly((Conformer){.complaints.call = call}, shape, inputs, error);
}

Value *tf_conform_settings(const TfShape *shape, const Value *config, const Call *call,
                           GError **error)
{
    Conformer conformer = {.complaints.call = call, .reads_json = TRUE};
    return conform_strictly(conformer, shape, config, error);
}

Value *tf_conform_state(const TfShape *shape, const Value *state)
{
    return conform(&(Conformer){0}, shape, state);
}
