#include "cli/console/table.h"

#include "base/each.h"
#include "cli/console/output.h"

enum {
    GAP = 2,
    WIDEST_COLUMN = 48, /* A longer cell pushes only its own row. */
};

Table *table_new_empty(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

Table *table_add_row(Table *table, const char *const *cells)
{
    char **row = g_new0(char *, g_strv_length((char **)cells) + 1);
    for (guint i = 0; cells[i]; i++)
        row[i] = label_new(cells[i]);
    g_ptr_array_add(table, row);
    return table;
}

void table_print(const Table *table)
{
    g_autofree guint *widths = g_new0(guint, g_strv_length(table->pdata[0]));
    FOR_EACH (char *, row, table) {
        for (guint i = 0; row[i]; i++)
            widths[i] = MAX(widths[i], MIN(text_width(row[i]), WIDEST_COLUMN));
    }

    g_autoptr(Styled) out = styled_new();
    FOR_EACH (char *, row, table) {
        const Line *line = styled_line(out, 0);
        for (guint i = 0, column = 0; row[i]; column += widths[i++] + GAP) {
            if (i > 0 && *row[i])
                styled_pad(out, MAX(column, line_width(line) + GAP));
            styled_add(out, row_index == 0 ? ROLE_MUTED : ROLE_TEXT, row[i]);
        }
    }
    output_styled(stdout, out);
}
