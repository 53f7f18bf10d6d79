#include "review/builder.h"

/* Counts a token that ends a value, and says whether that value is one to pass over. */
static gboolean passes_over(Builder *builder)
{
    gboolean skipped = builder->skipping;
    builder->tokens++;
    builder->skipping = builder->skipped_depth > 0;
    return skipped;
}

static int place(Builder *builder, Value *value)
{
    const Frame *frame = builder->depth ? &builder->frames[builder->depth - 1] : NULL;
    if (!frame)
        g_queue_push_tail(&builder->finished, value);
    else if (value_kind(frame->container) == VALUE_MAP)
        value_map_take(frame->container, frame->key->str, value);
    else
        value_list_take(frame->container, value);
    return TRUE;
}

static int on_null(void *builder)
{
    return passes_over(builder) || place(builder, value_new_null());
}

static int on_boolean(void *builder, int truth)
{
    return passes_over(builder) || place(builder, value_new_bool(truth));
}

/* An integer beyond 64 bits stays text, so that a change in its last digit still shows. */
static Value *number_from(const char *digits, size_t length)
{
    g_autofree char *text = g_strndup(digits, length);
    gint64 integer = 0;
    if (strpbrk(text, ".eE"))
        return value_new_number(g_ascii_strtod(text, NULL));
    if (g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
        return value_new_int(integer);
    return value_new_string(text);
}

static int on_number(void *builder, const char *digits, size_t length)
{
    return passes_over(builder) || place(builder, number_from(digits, length));
}

/* A NUL would hide the rest of the text, so it becomes U+FFFD. */
static Value *string_from(const char *text, size_t length)
{
    if (g_utf8_validate_len(text, length, NULL))
        return value_new_string_len(text, length);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    return value_new_string(valid);
}

static int on_string(void *builder, const unsigned char *text, size_t length)
{
    return passes_over(builder) || place(builder, string_from((const char *)text, length));
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    Builder *builder = context;
    if (builder->skipping)
        return TRUE;
    Frame *frame = &builder->frames[builder->depth - 1];
    g_string_append_len(g_string_truncate(frame->key, 0), (const char *)text, (gssize)length);
    builder->skipping =
        builder->skips(builder->frames[0].key->str, frame->container, frame->key->str);
    return TRUE;
}

static int open_container(Builder *builder, Value *(*make)(void))
{
    builder->too_deep = builder->depth + builder->skipped_depth == VALUE_MAX_DEPTH;
    if (builder->too_deep)
        return FALSE;
    builder->tokens++;
    if (builder->skipping) {
        builder->skipped_depth++;
        return TRUE;
    }
    Frame *frame = &builder->frames[builder->depth++];
    frame->container = make();
    frame->key = frame->key ? frame->key : g_string_new(NULL);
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
    Builder *builder = context;
    builder->skipped_depth -= builder->skipping;
    return passes_over(builder) ||
           place(builder, g_steal_pointer(&builder->frames[--builder->depth].container));
}

const yajl_callbacks builder_callbacks = {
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

void builder_clear(Builder *builder)
{
    g_queue_clear_full(&builder->finished, (GDestroyNotify)value_unref);
    for (guint i = 0; i < VALUE_MAX_DEPTH && builder->frames[i].key; i++) {
        value_unref(builder->frames[i].container);
        g_string_free(builder->frames[i].key, TRUE);
    }
}
