#include "base/value.h"

#include "base/intern.h"
#include "base/secrets.h"

#include <math.h>

/* Beyond this, not every integer is a double. */
#define LARGEST_EXACT_DOUBLE 9007199254740992.0

typedef struct {
    const char *key; /* NULL in a list. */
    Value *item;
} Slot;

struct Value {
    int references;
    guint8 kind;
    guint8 is_secret;
    guint8 is_int;
    guint8 is_static;
    union {
        gint64 integer; /* Also a boolean. */
        double real;
        struct {
            Slot *slots;
            guint count, capacity;
        };
        char text_start; /* A string runs on from here, past the end of the struct. */
    };
};

/* Provider state is mostly these, so they are shared. */
static Value null_value = {.kind = VALUE_NULL, .is_static = TRUE};
static Value unknown_value = {.kind = VALUE_UNKNOWN, .is_static = TRUE};
static Value false_value = {.kind = VALUE_BOOL, .is_static = TRUE};
static Value true_value = {.kind = VALUE_BOOL, .is_static = TRUE, .integer = TRUE};
static Value zero_value = {.kind = VALUE_NUMBER, .is_static = TRUE, .is_int = TRUE};
static Value empty_string = {.kind = VALUE_STRING, .is_static = TRUE};

static Value *allocate(ValueKind kind, gsize text_size)
{
    Value *value = g_malloc0(MAX(sizeof *value, offsetof(Value, text_start) + text_size));
    value->references = 1;
    value->kind = kind;
    return value;
}

static char *text_of(const Value *string)
{
    return (char *)string + offsetof(Value, text_start);
}

Value *value_new_null(void)
{
    return &null_value;
}

Value *value_new_unknown(void)
{
    return &unknown_value;
}

Value *value_new_bool(gboolean truth)
{
    return truth ? &true_value : &false_value;
}

Value *value_new_int(gint64 integer)
{
    if (integer == 0)
        return &zero_value;
    Value *value = allocate(VALUE_NUMBER, 0);
    value->is_int = TRUE;
    value->integer = integer;
    return value;
}

Value *value_new_number(double number)
{
    if (fabs(number) <= LARGEST_EXACT_DOUBLE && number == trunc(number))
        return value_new_int((gint64)number);

    Value *value = allocate(VALUE_NUMBER, 0);
    value->real = number;
    return value;
}

Value *value_new_string(const char *text)
{
    return value_new_string_len(text, strlen(text));
}

Value *value_new_string_len(const char *text, gsize length)
{
    if (length == 0)
        return &empty_string;
    Value *value = allocate(VALUE_STRING, length + 1);
    memcpy(text_of(value), text, length);
    return value;
}

Value *value_new_list(void)
{
    return allocate(VALUE_LIST, 0);
}

Value *value_new_map(void)
{
    return allocate(VALUE_MAP, 0);
}

Value *value_copy(const Value *container)
{
    g_assert(value_is_container(container));
    Value *copy = allocate(container->kind, 0);
    copy->is_secret = container->is_secret;
    copy->count = copy->capacity = container->count;
    copy->slots = g_new(Slot, container->count);
    for (guint i = 0; i < container->count; i++)
        copy->slots[i] = (Slot){container->slots[i].key, value_ref(container->slots[i].item)};
    return copy;
}

static void open_slot(Value *container, guint index, const char *key)
{
    if (container->count == container->capacity) {
        container->capacity += MAX(2, container->capacity / 2);
        container->slots = g_renew(Slot, container->slots, container->capacity);
    }
    Slot *slot = &container->slots[index];
    memmove(slot + 1, slot, (container->count++ - index) * sizeof *slot);
    *slot = (Slot){.key = key};
}

static void close_slot(Value *container, guint index)
{
    Slot *slot = &container->slots[index];
    value_unref(slot->item);
    memmove(slot, slot + 1, (--container->count - index) * sizeof *slot);
}

/* Sets `out_index` to where the key is, or to where it belongs. */
static gboolean find_key(const Value *map, const char *key, guint *out_index)
{
    guint low = 0;
    guint high = map->count;
    while (low < high) {
        *out_index = low + (high - low) / 2;
        int order = strcmp(key, map->slots[*out_index].key);
        if (order == 0)
            return TRUE;
        if (order < 0)
            high = *out_index;
        else
            low = *out_index + 1;
    }
    *out_index = low;
    return FALSE;
}

void value_list_take(Value *list, Value *item)
{
    open_slot(list, list->count, NULL);
    value_replace_at(list, list->count - 1, item);
}

void value_replace_at(Value *container, guint index, Value *item)
{
    if (container->is_secret)
        value_assign(&item, value_to_secret(item));
    value_assign(&container->slots[index].item, item);
}

void value_map_take(Value *map, const char *key, Value *item)
{
    guint index = 0;
    gboolean found = find_key(map, key, &index);
    if (!item) {
        if (found)
            close_slot(map, index);
        return;
    }
    if (!found)
        open_slot(map, index, intern(key));
    value_replace_at(map, index, item);
}

Value *value_ref(const Value *value)
{
    Value *shared = (Value *)value;
    if (shared && !shared->is_static)
        g_atomic_int_inc(&shared->references);
    return shared;
}

void value_unref(Value *value)
{
    if (!value || value->is_static || !g_atomic_int_dec_and_test(&value->references))
        return;
    if (value_is_container(value)) {
        for (guint i = 0; i < value->count; i++)
            value_unref(value->slots[i].item);
        g_free(value->slots);
    }
    g_free(value);
}

void value_assign(Value **slot, Value *value)
{
    value_unref(*slot);
    *slot = value;
}

ValueKind value_kind(const Value *value)
{
    return value ? value->kind : VALUE_ABSENT;
}

const char *value_kind_name(ValueKind kind)
{
    static const char *const names[] = {
        [VALUE_ABSENT] = "nothing",  [VALUE_NULL] = "null",
        [VALUE_BOOL] = "a boolean",  [VALUE_NUMBER] = "a number",
        [VALUE_STRING] = "a string", [VALUE_LIST] = "a list",
        [VALUE_MAP] = "a map",       [VALUE_UNKNOWN] = "an unknown value",
    };
    return names[kind];
}

gboolean value_is_unset(const Value *value)
{
    return !value || value->kind == VALUE_NULL;
}

gboolean value_is_container(const Value *value)
{
    return value && (value->kind == VALUE_LIST || value->kind == VALUE_MAP);
}

gboolean value_bool(const Value *value)
{
    return value_kind(value) == VALUE_BOOL && value->integer;
}

gboolean value_is_int(const Value *value)
{
    return value && value->is_int;
}

gint64 value_int(const Value *value)
{
    return value_is_int(value) ? value->integer : 0;
}

double value_number(const Value *value)
{
    if (value_kind(value) != VALUE_NUMBER)
        return 0;
    return value->is_int ? (double)value->integer : value->real;
}

const char *value_string(const Value *value)
{
    return value_kind(value) == VALUE_STRING ? text_of(value) : NULL;
}

guint value_count(const Value *container)
{
    return value_is_container(container) ? container->count : 0;
}

const Value *value_at(const Value *container, guint index)
{
    return index < value_count(container) ? container->slots[index].item : NULL;
}

const char *value_key_at(const Value *map, guint index)
{
    return index < value_count(map) ? map->slots[index].key : NULL;
}

const Value *value_get(const Value *map, const char *key)
{
    guint index = 0;
    if (value_kind(map) != VALUE_MAP || !find_key(map, key, &index))
        return NULL;
    return map->slots[index].item;
}

/* The fewest digits that read back as the same number. */
static char *real_text(double real)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], real), NULL) == real)
            break;
    return g_strdup(text);
}

char *value_scalar_text(const Value *value)
{
    switch (value_kind(value)) {
    case VALUE_STRING:
        return g_strdup(text_of(value));
    case VALUE_BOOL:
        return g_strdup(value->integer ? "true" : "false");
    case VALUE_NUMBER:
        return value->is_int ? g_strdup_printf("%" G_GINT64_FORMAT, value->integer)
                             : real_text(value->real);
    default:
        return NULL;
    }
}

/* Never one of the shared values, so that it can be marked. */
static Value *copy_scalar(const Value *value)
{
    gsize text_size = value->kind == VALUE_STRING ? strlen(text_of(value)) + 1 : 0;
    Value *copy = allocate(value->kind, text_size);
    copy->is_int = value->is_int;
    if (text_size > 0)
        memcpy(text_of(copy), text_of(value), text_size);
    else
        copy->integer = value->integer;
    return copy;
}

static Value *copy_marked(const Value *value, gboolean is_secret, Value *(*mark)(const Value *))
{
    Value *copy = value_is_container(value) ? value_copy(value) : copy_scalar(value);
    copy->is_secret = is_secret;
    for (guint i = 0; i < value_count(copy); i++)
        value_assign(&copy->slots[i].item, mark(copy->slots[i].item));
    return copy;
}

Value *value_to_secret(const Value *value)
{
    if (!value || value->is_secret)
        return value_ref(value);
    if (value->kind == VALUE_STRING)
        secrets_remember(text_of(value));
    return copy_marked(value, TRUE, value_to_secret);
}

Value *value_to_masked(const Value *value)
{
    return value ? copy_marked(value, TRUE, value_to_masked) : NULL;
}

Value *value_to_plain(const Value *value)
{
    return value && value_has_secret(value) ? copy_marked(value, FALSE, value_to_plain)
                                            : value_ref(value);
}

gboolean value_is_secret(const Value *value)
{
    return value && value->is_secret;
}

void value_add(Value *container, const char *key, Value *item)
{
    if (value_kind(container) == VALUE_MAP)
        value_map_take(container, key, item);
    else
        value_list_take(container, item);
}
