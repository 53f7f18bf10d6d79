#include "cli/console/values.h"

#include "base/secrets.h"
#include "base/text.h"
#include "base/value_json.h"

#include <unistd.h>

char *values_text(const Value *value, gboolean reveal)
{
    g_autoptr(Value) shown = reveal ? value_ref(value) : secrets_hide(value);
    char *text = value_scalar_text(shown);
    return text ? text : value_dump(shown);
}

void values_print_one(const Value *value, gboolean reveal)
{
    g_autofree char *text = values_text(value, reveal);
    g_autofree char *printable = isatty(STDOUT_FILENO) ? text_printable(text) : NULL;
    puts(printable ? printable : text);
}

void values_print_all(const Value *map, gboolean reveal)
{
    int width = 0;
    for (guint i = 0; i < value_count(map); i++)
        width = MAX(width, (int)strlen(value_key_at(map, i)));
    for (guint i = 0; i < value_count(map); i++) {
        g_autofree char *text = values_text(value_at(map, i), reveal);
        g_autofree char *line = g_strdup_printf("%-*s  %s", width, value_key_at(map, i), text);
        g_autofree char *printable = text_printable(line);
        puts(printable);
    }
}
