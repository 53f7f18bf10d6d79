#include "report/diff/sheet.h"

#include "base/each.h"

enum {
    DEFAULT_WIDTH = 80,
    SIDE_BY_SIDE_WIDTH = 40, /* Below this, two columns hold too little to read. */
};

static const struct {
    const char *text;
    Role role;
} SIGNS[] = {
    [SIGN_NONE] = {"", ROLE_TEXT},        [SIGN_SAME] = {"  ", ROLE_MUTED},
    [SIGN_ADDED] = {"+ ", ROLE_ADDED},    [SIGN_REMOVED] = {"- ", ROLE_REMOVED},
    [SIGN_CHANGED] = {"~ ", ROLE_UPDATE},
};

Sheet sheet_new(Styled *out, const DiffStyle *style)
{
    Sheet sheet = {out, *style, styled_new(), styled_new()};
    if (style->width == 0)
        sheet.style.width = DEFAULT_WIDTH;
    if (sheet.style.width < SIDE_BY_SIDE_WIDTH)
        sheet.style.side_by_side = FALSE;
    return sheet;
}

void sheet_clear(Sheet *sheet)
{
    g_ptr_array_unref(sheet->before);
    g_ptr_array_unref(sheet->after);
}

void sheet_flush(Sheet *sheet)
{
    if (sheet->style.side_by_side) {
        guint half = (sheet->style.width - COLUMN_RULE_WIDTH) / 2;
        columns_render(sheet->out, 0, (Styled *[]){sheet->before, sheet->after},
                       (guint[]){half, half}, 2);
    } else {
        styled_extend(sheet->out, sheet->before, 0);
        styled_extend(sheet->out, sheet->after, 0);
    }
    g_ptr_array_set_size(sheet->before, 0);
    g_ptr_array_set_size(sheet->after, 0);
}

guint sheet_heading(Sheet *sheet, const Place *place, const char *note)
{
    line_begin(sheet->out, place->indent, SIGN_CHANGED, place->label);
    line_annotate(sheet->out, place, note);
    return place->indent + INDENT_STEP;
}

Role sign_role(Sign sign)
{
    return SIGNS[sign].role;
}

void line_begin(Styled *out, guint indent, Sign sign, const char *label)
{
    styled_line(out, indent)->hang = indent + strlen(SIGNS[sign].text) + INDENT_STEP;
    styled_add(out, SIGNS[sign].role, SIGNS[sign].text);
    if (label)
        styled_add(out, sign == SIGN_SAME ? ROLE_MUTED : ROLE_TEXT, label);
}

void line_begin_entry(Styled *out, const Place *place, Sign sign)
{
    line_begin(out, place->indent, sign, place->label);
    if (place->label)
        styled_add(out, ROLE_MUTED, ": ");
}

void line_annotate(Styled *out, const Place *place, const char *note)
{
    if (place->forces_replace)
        styled_add(out, ROLE_REPLACE, "  forces replace");
    const char *notes[] = {place->note, place->format, note};
    const char *separator = place->forces_replace ? " · " : "  ";
    for (guint i = 0; i < G_N_ELEMENTS(notes); i++) {
        if (!notes[i])
            continue;
        styled_addf(out, ROLE_MUTED, "%s%s", separator, notes[i]);
        separator = " · ";
    }
}

void line_append(Styled *out, const Styled *more)
{
    styled_add_spans(out, each_at(more, 0));
}

void columns_render(Styled *out, guint indent, Styled *const *blocks, const guint *widths,
                    guint count)
{
    g_autoptr(GPtrArray) columns =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint height = 0;
    for (guint i = 0; i < count; i++) {
        Styled *column = styled_wrap(blocks[i], widths[i]);
        height = MAX(height, column->len);
        g_ptr_array_add(columns, column);
    }
    for (guint row = 0; row < height; row++) {
        styled_line(out, indent);
        guint start = indent;
        for (guint i = 0; i < count; i++) {
            const Line *line = each_at(columns->pdata[i], row);
            if (i > 0) {
                styled_pad(out, start - COLUMN_RULE_WIDTH);
                styled_add(out, ROLE_EDGE, line ? COLUMN_RULE : " │");
            }
            styled_add_spans(out, line);
            start += widths[i] + COLUMN_RULE_WIDTH;
        }
    }
}

guint block_width(const Styled *block)
{
    guint width = 0;
    FOR_EACH (const Line, line, block)
        width = MAX(width, line_width(line));
    return width;
}
