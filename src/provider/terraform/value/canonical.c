#include "provider/terraform/value/canonical.h"

#include "base/each.h"

#include <math.h>
#include <string.h>

static char *significant_digits(const char *number)
{
    GString *digits = g_string_new(NULL);
    for (; *number && g_ascii_tolower(*number) != 'e'; number++)
        if (g_ascii_isdigit(*number) && (digits->len || *number != '0'))
            g_string_append_c(digits, *number);
    while (digits->len && digits->str[digits->len - 1] == '0')
        g_string_truncate(digits, digits->len - 1);
    return g_string_free(digits, FALSE);
}

Value *tf_number_from_text(const char *text)
{
    gint64 integer;
    if (g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
        return value_new_int(integer);

    char *end;
    double real = g_ascii_strtod(text, &end);
    if (end == text || *end || text[strspn(text, "0123456789+-.eE")])
        return NULL;
    if (!isfinite(real))
        return value_new_string(text);
    g_autoptr(Value) number = value_new_number(real);
    g_autofree char *printed = value_scalar_text(number);
    g_autofree char *given = significant_digits(text);
    g_autofree char *kept = significant_digits(printed);
    return g_str_equal(given, kept) ? g_steal_pointer(&number) : value_new_string(text);
}

Value *tf_empty_value(const TfShape *shape)
{
    if (shape->traits & TF_GROUP) {
        Value *object = value_new_map();
        FOR_EACH (const TfShape, member, shape->members)
            value_map_take(object, member->name, tf_empty_value(member));
        return object;
    }
    if (!(shape->traits & TF_BLOCK) || (shape->traits & TF_SINGLE) || shape->kind == TF_OBJECT)
        return value_new_null();
    return shape->kind == TF_MAP ? value_new_map() : value_new_list();
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_scalars(const Value *a, const Value *b)
{
    if (value_kind(a) == VALUE_STRING)
        return strcmp(value_string(a), value_string(b));
    if (value_kind(a) == VALUE_BOOL)
        return value_bool(a) - value_bool(b);
    if (value_is_int(a) && value_is_int(b))
        return ORDER(value_int(a), value_int(b));
    return ORDER(value_number(a), value_number(b));
}

static int compare(const Value *a, const Value *b)
{
    int order = ORDER(value_kind(a), value_kind(b));
    if (order == 0)
        order = compare_scalars(a, b);
    for (guint i = 0; order == 0 && i < MAX(value_count(a), value_count(b)); i++) {
        order = g_strcmp0(value_key_at(a, i), value_key_at(b, i));
        if (order == 0)
            order = compare(value_at(a, i), value_at(b, i));
    }
    return order;
}

static int compare_items(gconstpointer a, gconstpointer b)
{
    return compare(*(Value *const *)a, *(Value *const *)b);
}

Value *tf_sequence_new(const TfShape *shape, GPtrArray *items)
{
    if (shape->kind == TF_SET)
        g_ptr_array_sort(items, compare_items);

    g_autoptr(Value) list = value_new_list();
    const Value *last = NULL;
    FOR_EACH (const Value, item, items) {
        /* Two unknowns may yet turn out to differ. */
        if (shape->kind != TF_SET || !value_equal(item, last) || value_has_unknown(item))
            value_list_take(list, value_ref(item));
        last = item;
    }
    if (!(shape->traits & TF_SINGLE) || value_count(list) > 1 || value_kind(last) == VALUE_NULL)
        return g_steal_pointer(&list);
    return last ? value_ref(last) : value_new_null();
}
