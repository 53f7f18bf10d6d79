#include "report/diff/drift.h"

#include "report/diff/compare.h"
#include "report/diff/whole.h"

enum {
    TALLEST = 5, /* Lines. In taller values, the eye cannot find the difference. */
    TITLE_WIDTH = 9,
};

static const char *const TITLES[VERSION_COUNT] = {"stored", "live", "desired"};

static void draw_side_by_side(Styled *out, guint indent, Styled *const *blocks, const guint *widths)
{
    Styled *titled[VERSION_COUNT];
    for (guint i = 0; i < VERSION_COUNT; i++) {
        titled[i] = styled_new();
        styled_line(titled[i], 0);
        styled_add(titled[i], ROLE_MUTED, TITLES[i]);
        styled_extend(titled[i], blocks[i], 0);
    }
    columns_render(out, indent, titled, widths, VERSION_COUNT);
    for (guint i = 0; i < VERSION_COUNT; i++)
        g_ptr_array_unref(titled[i]);
}

static void draw_stacked(Styled *out, guint indent, Styled *const *blocks)
{
    for (guint i = 0; i < VERSION_COUNT; i++) {
        styled_line(out, indent)->hang = indent + TITLE_WIDTH;
        styled_add(out, ROLE_MUTED, TITLES[i]);
        if (blocks[i]->len > 1) {
            styled_extend(out, blocks[i], indent + INDENT_STEP);
            continue;
        }
        styled_pad(out, indent + TITLE_WIDTH);
        line_append(out, blocks[i]);
    }
}

static void draw_as_diffs(Sheet *sheet, guint indent, Value *const *versions)
{
    for (guint i = VERSION_LIVE; i < VERSION_COUNT; i++) {
        g_autofree char *label = g_strdup_printf("%s → %s", TITLES[i - 1], TITLES[i]);
        Place place = {.indent = indent, .label = label};
        if (!value_equal(versions[i - 1], versions[i])) {
            compare_values(sheet, &place, versions[i - 1], versions[i]);
            continue;
        }
        line_begin(sheet->out, indent, SIGN_SAME, label);
        line_annotate(sheet->out, &place, "no difference");
    }
}

void drift_render(Sheet *sheet, const Place *place, Value *const *versions)
{
    guint indent = sheet_heading(sheet, place, "drifted") + INDENT_STEP;
    g_autoptr(Styled) stored = styled_new();
    g_autoptr(Styled) live = styled_new();
    g_autoptr(Styled) desired = styled_new();
    Styled *blocks[VERSION_COUNT] = {stored, live, desired};
    guint widths[VERSION_COUNT];
    guint total_width = indent + 2 * COLUMN_RULE_WIDTH;
    gboolean large = FALSE;
    for (guint i = 0; i < VERSION_COUNT; i++) {
        whole_render(blocks[i], versions[i], &(Place){0}, SIGN_NONE);
        widths[i] = MAX(block_width(blocks[i]), strlen(TITLES[i]));
        total_width += widths[i];
        large |= blocks[i]->len > TALLEST || widths[i] > 2 * sheet->style.width;
    }
    if (large)
        draw_as_diffs(sheet, indent - INDENT_STEP, versions);
    else if (total_width <= sheet->style.width)
        draw_side_by_side(sheet->out, indent, blocks, widths);
    else
        draw_stacked(sheet->out, indent, blocks);
}
