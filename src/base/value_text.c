#include "base/value_text.h"

#include "base/error.h"
#include "base/input.h"
#include "base/value_builder.h"
#include "base/value_json.h"

#include <yajl/yajl_gen.h>

#define ESCAPE_LENGTH 6 /* A backslash, a u and four digits. */

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(yajl_handle, yajl_free, NULL)

static gboolean fail_at(const char *text, gsize offset, const char *why, GError **error)
{
    guint line = 1;
    const char *start = text, *end = text + offset;
    for (const char *newline = NULL; (newline = memchr(start, '\n', end - start)); line++)
        start = newline + 1;
    return fail(error, "invalid JSON at line %u, column %ld: %s", line,
                MAX(g_utf8_strlen(start, end - start), 1), why);
}

/* Whether `text` starts with an escape whose first digit is D, and whose next is in `digits`. */
static gboolean escapes_surrogate(const char *text, const char *end, const char *digits)
{
    return end - text >= ESCAPE_LENGTH && text[0] == '\\' && text[1] == 'u' &&
           g_ascii_tolower(text[2]) == 'd' && strchr(digits, g_ascii_tolower(text[3]));
}

/* The first escape of a high surrogate that no low one follows, or NULL. yajl would turn it into
 * some other character, without a word. */
static const char *find_half_pair(const char *text, const char *end)
{
    for (; (text = memchr(text, '\\', end - text)) && end - text > 1; text += 2)
        if (escapes_surrogate(text, end, "89ab") &&
            !escapes_surrogate(text + ESCAPE_LENGTH, end, "cdef"))
            return text;
    return NULL;
}

/* yajl's words, which quote nothing, from within "parse error: WORDS.\n". */
static char *syntax_error(yajl_handle parser)
{
    char *message = (char *)yajl_get_error(parser, FALSE, NULL, 0);
    const char *words = strchr(message, ':') ? strchr(message, ':') + strlen(": ") : message;
    gsize length = strcspn(words, "\n");
    char *why = g_strndup(words, length - g_str_has_suffix(words, ".\n"));
    yajl_free_error(parser, (guint8 *)message);
    return why;
}

static gboolean parse(ValueBuilder *builder, const char *text, gsize size, GError **error)
{
    if (size == 0)
        return fail(error, "it is empty");
    if (memchr(text, '\0', MIN(size, 4)))
        return fail(error, "it is binary, or UTF-16 with no byte order mark");
    const char *half_pair = find_half_pair(text, text + size);
    if (half_pair)
        return fail_at(text, half_pair - text, "it escapes half of a surrogate pair", error);
    g_auto(yajl_handle) parser = value_builder_parser_new(builder);
    if (yajl_parse(parser, (const guint8 *)text, size) != yajl_status_ok) {
        g_autofree char *why = builder->refusal ? g_strdup(builder->refusal) : syntax_error(parser);
        return fail_at(text, MIN(size, yajl_get_bytes_consumed(parser)), why, error);
    }
    return yajl_complete_parse(parser) == yajl_status_ok ||
           fail_at(text, size, "it is cut short", error);
}

Value *value_from_text(GBytes *content, guint wrapping, GError **error)
{
    g_autoptr(GBytes) text = input_decode(content, error);
    g_auto(ValueBuilder) builder = {.max_depth = MIN(VALUE_MAX_DEPTH + wrapping, BUILDER_MAX_DEPTH),
                                    .exact = TRUE};
    if (!text || !parse(&builder, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error))
        return NULL;
    return g_queue_pop_head(&builder.finished);
}

static void append_text(void *buffer, const char *text, size_t length)
{
    g_string_append_len(buffer, text, (gssize)length);
}

static void write_string(yajl_gen writer, const char *text)
{
    g_autofree char *repaired =
        g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    text = repaired ? repaired : text;
    yajl_gen_string(writer, (const guint8 *)text, strlen(text));
}

/* yajl pads fractions with noise, breaks empty containers over lines, and goes only so deep. It
 * takes any text for a number. */
static void write_through_jansson(yajl_gen writer, const Value *value)
{
    g_autoptr(json_t) json = value_to_json(value, NULL, NULL, NULL);
    g_autofree char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    yajl_gen_number(writer, text, strlen(text));
}

static void write_value(yajl_gen writer, const Value *value, guint depth)
{
    if (value_string(value)) {
        write_string(writer, value_string(value));
        return;
    }
    if (value_count(value) == 0 || depth + 1 == YAJL_MAX_DEPTH) {
        write_through_jansson(writer, value);
        return;
    }
    gboolean is_map = value_kind(value) == VALUE_MAP;
    (is_map ? yajl_gen_map_open : yajl_gen_array_open)(writer);
    for (guint i = 0; i < value_count(value); i++) {
        if (is_map)
            write_string(writer, value_key_at(value, i));
        write_value(writer, value_at(value, i), depth + 1);
    }
    (is_map ? yajl_gen_map_close : yajl_gen_array_close)(writer);
}

GBytes *value_to_text(const Value *value, TextLayout layout)
{
    GString *text = g_string_new(NULL);
    yajl_gen writer = yajl_gen_alloc(NULL);
    yajl_gen_config(writer, yajl_gen_print_callback, append_text, text);
    yajl_gen_config(writer, yajl_gen_beautify, layout == TEXT_INDENTED);
    yajl_gen_config(writer, yajl_gen_indent_string, "  ");
    write_value(writer, value, 0);
    yajl_gen_free(writer);
    return g_string_free_to_bytes(text);
}
