#include "base/diagnostic.h"

#include "base/each.h"
#include "base/error.h"
#include "base/secrets.h"

static void diagnostic_free(gpointer data)
{
    Diagnostic *diagnostic = data;
    g_free(diagnostic->message);
    g_free(diagnostic);
}

Diagnostics *diagnostics_new(void)
{
    return g_ptr_array_new_with_free_func(diagnostic_free);
}

void diagnostics_add(Diagnostics *diagnostics, Severity severity, Position position,
                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    Diagnostic *diagnostic = g_new(Diagnostic, 1);
    *diagnostic = (Diagnostic){severity, position, secrets_mask(message)};
    g_ptr_array_add(diagnostics, diagnostic);
}

void diagnostics_extend(Diagnostics *diagnostics, const Diagnostics *more)
{
    FOR_EACH (const Diagnostic, one, more)
        diagnostics_add(diagnostics, one->severity, one->position, "%s", one->message);
}

gboolean diagnostics_have_error(const Diagnostics *diagnostics)
{
    FOR_EACH (const Diagnostic, diagnostic, diagnostics)
        if (diagnostic->severity == SEVERITY_ERROR)
            return TRUE;
    return FALSE;
}

static int compare_positions(gconstpointer left, gconstpointer right)
{
    const Position *a = &(*(const Diagnostic *const *)left)->position;
    const Position *b = &(*(const Diagnostic *const *)right)->position;
    if (a->file != b->file)
        return g_strcmp0(a->file, b->file);
    return a->line != b->line ? (int)a->line - (int)b->line : (int)a->column - (int)b->column;
}

void diagnostics_sort(Diagnostics *diagnostics)
{
    g_ptr_array_sort(diagnostics, compare_positions);
}

const char *severity_name(Severity severity)
{
    static const char *const names[] = {"info", "warning", "error"};
    return names[severity];
}

char *position_format(Position position)
{
    if (!position.file || !position.line)
        return g_strdup(position.file);
    return g_strdup_printf("%s:%u", position.file, position.line);
}

char *diagnostic_format(const Diagnostic *diagnostic)
{
    g_autofree char *place = position_format(diagnostic->position);
    if (!place)
        return g_strdup(diagnostic->message);
    if (!diagnostic->position.column)
        return g_strdup_printf("%s: %s", place, diagnostic->message);
    return g_strdup_printf("%s:%u: %s", place, diagnostic->position.column, diagnostic->message);
}

char *diagnostics_format(const Diagnostics *diagnostics)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const Diagnostic, diagnostic, diagnostics) {
        g_autofree char *line = diagnostic_format(diagnostic);
        g_string_append_printf(text, "%s%s", diagnostic_index > 0 ? "\n" : "", line);
    }
    return g_string_free(text, FALSE);
}

gboolean fail_with_diagnostics(GError **error, const Diagnostics *diagnostics)
{
    g_autofree char *text = diagnostics_format(diagnostics);
    return fail(error, "%s", text);
}
