#include "report/styled.h"

#include "base/each.h"
#include "base/secrets.h"
#include "base/text.h"

static void span_clear(gpointer data)
{
    g_free(((Span *)data)->text);
}

static void line_free(gpointer data)
{
    Line *line = data;
    g_array_unref(line->spans);
    g_free(line);
}

Styled *styled_new(void)
{
    return g_ptr_array_new_with_free_func(line_free);
}

static void add_span(Line *line, Role role, const char *printable, gsize length)
{
    if (length == 0)
        return;
    Span span = {role, g_strndup(printable, length)};
    g_array_append_val(line->spans, span);
}

static void add_spaces(Line *line, guint count)
{
    if (count > 0)
        g_array_append_vals(line->spans, &(Span){ROLE_TEXT, g_strnfill(count, ' ')}, 1);
}

Line *styled_line(Styled *styled, guint indent)
{
    Line *line = g_new0(Line, 1);
    line->spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_array_set_clear_func(line->spans, span_clear);
    add_spaces(line, indent);
    g_ptr_array_add(styled, line);
    return line;
}

static Line *last_line(Styled *styled)
{
    return styled->len ? styled->pdata[styled->len - 1] : styled_line(styled, 0);
}

void styled_add(Styled *styled, Role role, const char *text)
{
    Line *line = last_line(styled);
    gsize plain = 0;
    while (g_ascii_isprint(text[plain]))
        plain++;
    /* Most text needs no care, and a large plan has a million pieces of it. */
    if (!text[plain]) {
        add_span(line, role, text, plain);
        return;
    }

    g_autofree char *printable = text_printable(text);
    guint indent = strchr(printable, '\n') ? line_width(line) : 0;
    const char *start = printable;
    for (const char *end = NULL; (end = strchr(start, '\n')); start = end + 1) {
        add_span(line, role, start, end - start);
        line = styled_line(styled, indent);
    }
    add_span(line, role, start, strlen(start));
}

void styled_say(Styled *styled, guint indent, Role role, const char *text)
{
    styled_line(styled, indent);
    styled_add(styled, role, text);
}

void styled_addf(Styled *styled, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    styled_add(styled, role, text);
}

void styled_pad(Styled *styled, guint column)
{
    Line *line = last_line(styled);
    guint width = line_width(line);
    if (width < column)
        add_spaces(line, column - width);
}

void styled_add_spans(Styled *styled, const Line *line)
{
    for (guint i = 0; line && i < line->spans->len; i++) {
        const Span *span = &g_array_index(line->spans, Span, i);
        add_span(last_line(styled), span->role, span->text, strlen(span->text));
    }
}

void styled_extend(Styled *styled, const Styled *more, guint indent)
{
    FOR_EACH (const Line, source, more) {
        Line *line = styled_line(styled, source->spans->len ? indent : 0);
        line->hang = source->hang ? source->hang + indent : 0;
        styled_add_spans(styled, source);
    }
}

/* One character of a line that is being wrapped. */
typedef struct {
    const Span *span;
    const char *text;
    guint width;
} Character;

static GArray *line_characters(const Line *line)
{
    GArray *characters = g_array_new(FALSE, FALSE, sizeof(Character));
    for (guint i = 0; i < line->spans->len; i++) {
        const Span *span = &g_array_index(line->spans, Span, i);
        for (const char *at = span->text; *at; at = g_utf8_next_char(at)) {
            Character character = {span, at, char_width(g_utf8_get_char(at))};
            g_array_append_val(characters, character);
        }
    }
    return characters;
}

static guint skip_spaces(const Character *characters, guint count, guint from)
{
    while (from < count && *characters[from].text == ' ')
        from++;
    return from;
}

/* Where a row that starts at `from` ends: at a space, unless that would leave it half empty. */
static guint find_break(const Character *characters, guint count, guint from, guint room)
{
    guint used = 0;
    guint space = 0;
    for (guint i = from; i < count; i++) {
        if (*characters[i].text == ' ' && used > room / 2)
            space = i;
        used += characters[i].width;
        if (used > room)
            return space ? space : MAX(i, from + 1);
    }
    return count;
}

static void add_characters(Line *line, const Character *characters, guint from, guint to)
{
    for (guint i = from; i < to; i++) {
        if (i + 1 < to && characters[i + 1].span == characters[i].span)
            continue;
        const char *start = characters[from].text;
        add_span(line, characters[i].span->role, start,
                 g_utf8_next_char(characters[i].text) - start);
        from = i + 1;
    }
}

static void wrap_line(Styled *wrapped, const Line *line, guint width)
{
    if (line_width(line) <= width) {
        styled_line(wrapped, 0);
        styled_add_spans(wrapped, line);
        return;
    }
    g_autoptr(GArray) array = line_characters(line);
    const Character *characters = (const Character *)array->data;
    guint hang = line->hang ? line->hang : skip_spaces(characters, array->len, 0);
    guint indent = 0;
    guint from = 0;
    do {
        guint to = find_break(characters, array->len, from, width - indent);
        add_characters(styled_line(wrapped, indent), characters, from, to);
        from = skip_spaces(characters, array->len, to);
        indent = MIN(hang, width / 2);
    } while (from < array->len);
}

Styled *styled_wrap(const Styled *styled, guint width)
{
    Styled *wrapped = styled_new();
    FOR_EACH (const Line, line, styled)
        wrap_line(wrapped, line, width);
    return wrapped;
}

char *styled_text(const Styled *styled)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const Line, line, styled) {
        for (guint i = 0; i < line->spans->len; i++)
            g_string_append(text, g_array_index(line->spans, Span, i).text);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

guint line_width(const Line *line)
{
    guint width = 0;
    for (guint i = 0; i < line->spans->len; i++)
        width += text_width(g_array_index(line->spans, Span, i).text);
    return width;
}

guint text_width(const char *printable)
{
    guint width = 0;
    for (const char *at = printable; *at; at = g_utf8_next_char(at))
        width += g_ascii_isprint(*at) ? 1 : char_width(g_utf8_get_char(at));
    return width;
}

char *label_new(const char *text)
{
    g_autofree char *masked = secrets_mask(text);
    return g_strdelimit(text_printable(masked), "\n", ' ');
}

char *name_fit(const char *name, int columns)
{
    g_autofree char *text = g_strdelimit(text_printable(name), "\n", ' ');
    int width = (int)text_width(text);
    if (width <= columns)
        return g_steal_pointer(&text);
    if (columns <= 0)
        return g_strdup("");

    const char *cut = text;
    for (int kept = 0; (kept += (int)char_width(g_utf8_get_char(cut))) <= columns / 2;)
        cut = g_utf8_next_char(cut);
    const char *tail = cut;
    for (; *tail && (width >= columns || !char_width(g_utf8_get_char(tail)));
         tail = g_utf8_next_char(tail))
        width -= (int)char_width(g_utf8_get_char(tail));
    return g_strdup_printf("%.*s…%s", (int)(cut - text), text, tail);
}

guint char_width(gunichar character)
{
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

gboolean colour_is_refused(void)
{
    const char *value = g_getenv("NO_COLOR");
    return value && *value;
}

static const struct {
    Role role;
    const char *glyph;
} action_looks[ACTION_COUNT] = {
    [ACTION_SAME] = {ROLE_SAME, "·"},
    [ACTION_CREATE] = {ROLE_CREATE, "+"},
    [ACTION_UPDATE] = {ROLE_UPDATE, "~"},
    [ACTION_REPLACE] = {ROLE_REPLACE, "±"},
    [ACTION_DELETE] = {ROLE_DELETE, "-"},
    [ACTION_IMPORT] = {ROLE_READ, "="},
    [ACTION_READ] = {ROLE_READ, ">"},
    [ACTION_FORGET] = {ROLE_READ, "<"},
    [ACTION_UNDETERMINED] = {ROLE_UNKNOWN, "?"},
};

Role action_role(Action action)
{
    return action_looks[action].role;
}

const char *action_glyph(Action action)
{
    return action_looks[action].glyph;
}
