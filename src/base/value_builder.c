#include "base/value_builder.h"

#include <math.h>

/* Counts a token that ends a value, and says whether that value is one to pass over. */
static gboolean passes_over(ValueBuilder *builder)
{
    gboolean skipped = builder->skipping;
    builder->tokens++;
    builder->skipping = builder->skipped_depth > 0;
    return skipped;
}

static int refuse(ValueBuilder *builder, const char *why)
{
    builder->refusal = why;
    return FALSE;
}

static int place(ValueBuilder *builder, Value *value)
{
    if (builder->depth == 0) {
        g_queue_push_tail(&builder->finished, value);
        return TRUE;
    }
    const OpenContainer *top = &builder->open[builder->depth - 1];
    guint count = value_count(top->container);
    value_add(top->container, top->key->str, value);
    return !builder->exact || value_count(top->container) > count ||
           refuse(builder, "it has the same key twice in one object");
}

static int on_null(void *builder)
{
    return passes_over(builder) || place(builder, value_new_null());
}

static int on_boolean(void *builder, int truth)
{
    return passes_over(builder) || place(builder, value_new_bool(truth));
}

static int place_number(ValueBuilder *builder, const char *digits, size_t length)
{
    g_autofree char *text = g_strndup(digits, length);
    gboolean is_whole = !strpbrk(text, ".eE");
    gint64 integer = 0;
    if (is_whole && g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
        return place(builder, value_new_int(integer));
    /* As text, a change in the last digit of a larger one still shows. */
    if (is_whole && !builder->exact)
        return place(builder, value_new_string(text));
    double number = g_ascii_strtod(text, NULL);
    if (builder->exact && !isfinite(number))
        return refuse(builder, "it has a number that is too large");
    return place(builder, value_new_number(number));
}

static int on_number(void *builder, const char *digits, size_t length)
{
    return passes_over(builder) || place_number(builder, digits, length);
}

static int refuse_text(ValueBuilder *builder)
{
    return refuse(builder, "it has a string with a NUL, or one that is not UTF-8");
}

static int place_string(ValueBuilder *builder, const char *text, size_t length)
{
    if (g_utf8_validate_len(text, length, NULL))
        return place(builder, value_new_string_len(text, length));
    if (builder->exact)
        return refuse_text(builder);
    /* A NUL would hide the rest of the text, so it becomes U+FFFD. */
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    return place(builder, value_new_string(valid));
}

static int on_string(void *builder, const unsigned char *text, size_t length)
{
    return passes_over(builder) || place_string(builder, (const char *)text, length);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    ValueBuilder *builder = context;
    if (builder->skipping)
        return TRUE;
    if (builder->exact && !g_utf8_validate_len((const char *)text, length, NULL))
        return refuse_text(builder);
    OpenContainer *top = &builder->open[builder->depth - 1];
    g_string_append_len(g_string_truncate(top->key, 0), (const char *)text, (gssize)length);
    builder->skipping =
        builder->skips && builder->skips(builder->open[0].key->str, top->container, top->key->str);
    return TRUE;
}

static int open_container(ValueBuilder *builder, Value *(*make)(void))
{
    if (builder->depth + builder->skipped_depth == builder->max_depth)
        return refuse(builder, "it is nested more than " G_STRINGIFY(VALUE_MAX_DEPTH) " deep");
    builder->tokens++;
    if (builder->skipping) {
        builder->skipped_depth++;
        return TRUE;
    }
    OpenContainer *top = &builder->open[builder->depth++];
    top->container = make();
    top->key = top->key ? top->key : g_string_new(NULL);
    return TRUE;
}

static int on_map(void *builder)
{
    return open_container(builder, value_new_map);
}

static int on_list(void *builder)
{
    return open_container(builder, value_new_list);
}

static int on_close(void *context)
{
    ValueBuilder *builder = context;
    builder->skipped_depth -= builder->skipping;
    return passes_over(builder) ||
           place(builder, g_steal_pointer(&builder->open[--builder->depth].container));
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_map,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_list,
    .yajl_end_array = on_close,
};

yajl_handle value_builder_parser_new(ValueBuilder *builder)
{
    return yajl_alloc(&callbacks, NULL, builder);
}

void value_builder_clear(ValueBuilder *builder)
{
    g_queue_clear_full(&builder->finished, (GDestroyNotify)value_unref);
    for (guint i = 0; i < BUILDER_MAX_DEPTH && builder->open[i].key; i++) {
        value_unref(builder->open[i].container);
        g_string_free(builder->open[i].key, TRUE);
    }
}
