#include "cli/console/output.h"

#include "base/each.h"
#include "base/error.h"
#include "base/secrets.h"
#include "base/text.h"
#include "report/explain.h"
#include "report/glyphs.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum {
    PIPE_WIDTH = 100,
    NARROWEST = 40,
};

/* Only the eight basic colours, which every terminal fits to its own background. */
static const char *const ansi_codes[ROLE_COUNT] = {
    [ROLE_MUTED] = "2",    [ROLE_STRONG] = "1",        [ROLE_ACCENT] = "1;36",
    [ROLE_TYPE] = "2",     [ROLE_SOURCE] = "36",       [ROLE_EDGE] = "2",
    [ROLE_CAUSE] = "1",    [ROLE_BLAST] = "35",        [ROLE_SAME] = "2",
    [ROLE_CREATE] = "32",  [ROLE_UPDATE] = "33",       [ROLE_REPLACE] = "35",
    [ROLE_DELETE] = "31",  [ROLE_READ] = "36",         [ROLE_ADDED] = "32",
    [ROLE_REMOVED] = "31", [ROLE_ADDED_WORD] = "7;32", [ROLE_REMOVED_WORD] = "7;31",
    [ROLE_UNKNOWN] = "36", [ROLE_SECRET] = "2",        [ROLE_OK] = "32",
    [ROLE_RUNNING] = "36", [ROLE_WARNING] = "1;33",    [ROLE_DANGER] = "1;31",
};

gboolean output_is_screen(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void append_ascii(GString *out, const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        char stand_in = glyph_to_ascii(character);
        g_string_append_unichar(out, stand_in ? (gunichar)stand_in : character);
    }
}

static void append_text(GString *out, const char *text)
{
    if (g_get_charset(NULL))
        g_string_append(out, text);
    else
        append_ascii(out, text);
}

static void write_text(FILE *stream, const GString *text)
{
    /* Where both streams go to one place, they stay in order. */
    if (stream == stderr)
        fflush(stdout);
    fwrite(text->str, 1, text->len, stream);
}

void output_styled(FILE *stream, const Styled *styled)
{
    gboolean colour = output_is_screen(stream) && !colour_is_refused();
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const Line, line, styled) {
        for (guint i = 0; i < line->spans->len; i++) {
            const Span *span = &g_array_index(line->spans, Span, i);
            const char *code = colour ? ansi_codes[span->role] : NULL;
            if (code)
                g_string_append_printf(text, "\033[%sm", code);
            append_text(text, span->text);
            if (code)
                g_string_append(text, "\033[0m");
        }
        g_string_append_c(text, '\n');
    }
    write_text(stream, text);
}

void output_wrapped(FILE *stream, const Styled *styled)
{
    if (!isatty(fileno(stream))) {
        output_styled(stream, styled);
        return;
    }
    g_autoptr(Styled) wrapped = styled_wrap(styled, output_width(stream));
    output_styled(stream, wrapped);
}

void output_piece(const Styled *piece, G_GNUC_UNUSED gpointer data)
{
    output_wrapped(stdout, piece);
}

G_GNUC_PRINTF(3, 0)
static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *masked = secrets_mask(raw);
    g_autofree char *printable = text_printable(masked);
    g_autoptr(GString) text = g_string_new(prefix);
    g_string_append(text, printable);
    g_string_append_c(text, '\n');
    write_text(stream, text);
}

void output_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, "", format, arguments);
    va_end(arguments);
}

void output_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "belay: ", format, arguments);
    va_end(arguments);
}

void output_passing(const char *line)
{
    if (!output_is_screen(stderr))
        return;
    g_autofree char *printable = text_printable(line);
    fprintf(stderr, "%.*s\033[K\r", (int)output_width(stderr) - 1, printable);
}

void output_diagnostics(const GPtrArray *diagnostics)
{
    g_autoptr(Styled) out = styled_new();
    FOR_EACH (const Diagnostic, diagnostic, diagnostics)
        explain_diagnostic(out, diagnostic);
    output_styled(stderr, out);
}

void output_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_ENCODE_ANY);
    fputc('\n', stdout);
}

void output_json_item(json_t *item, guint index, guint depth)
{
    g_autofree char *indent = g_strdup_printf("\n%*s", (int)(2 * depth), "");
    g_autofree char *text = json_dumps(item, JSON_INDENT(2));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *indented = g_strjoinv(indent, lines);
    printf("%s%s%s", index > 0 ? "," : "", indent, indented);
    json_decref(item);
}

guint output_width(FILE *stream)
{
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return PIPE_WIDTH;
    return MAX(size.ws_col, NARROWEST);
}

gboolean output_flush(GError **error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TRUE;
    return fail(error, "standard output is closed or full");
}
