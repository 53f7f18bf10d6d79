#include "report/diff/compare.h"

#include "report/diff/embedded.h"
#include "report/diff/whole.h"
#include "report/diff/words.h"
#include "resource/special.h"

char *unchanged_note(const Sheet *sheet, guint count)
{
    return count == 0 || sheet->style.unfolded ? NULL : g_strdup_printf("%u unchanged", count);
}

static void draw_unchanged(Sheet *sheet, const Place *place, const Value *value)
{
    if (sheet->style.side_by_side)
        whole_render(sheet->before, value, place, SIGN_SAME);
    whole_render(sheet->after, value, place, SIGN_SAME);
    sheet_flush(sheet);
}

static void draw_one_side(Sheet *sheet, const Place *place, const Value *before, const Value *after)
{
    if (before)
        whole_render(sheet->before, before, place, SIGN_REMOVED);
    else
        whole_render(sheet->after, after, place, SIGN_ADDED);
    sheet_flush(sheet);
}

static void draw_replacement(Sheet *sheet, const Place *place, const Value *before,
                             const Value *after, const char *note)
{
    Place inner = {.indent = sheet_heading(sheet, place, note)};
    whole_render(sheet->before, before, &inner, SIGN_REMOVED);
    whole_render(sheet->after, after, &inner, SIGN_ADDED);
    sheet_flush(sheet);
}

static void add_entry(Styled *out, const Place *place, Sign sign, const Styled *value)
{
    line_begin_entry(out, place, sign);
    line_append(out, value);
}

/* Each version is one line: both go beside the label if they fit, and otherwise below it. */
static void draw_pair(Sheet *sheet, const Place *place, const Styled *before, const Styled *after,
                      const char *note)
{
    g_autoptr(Styled) joined = styled_new();
    add_entry(joined, place, SIGN_CHANGED, before);
    styled_add(joined, ROLE_MUTED, " → ");
    line_append(joined, after);
    line_annotate(joined, place, note);
    gboolean fits = block_width(joined) <= sheet->style.width;
    if (fits && !sheet->style.side_by_side) {
        styled_extend(sheet->out, joined, 0);
        return;
    }
    Place inner = *place;
    if (!fits || note || place->format || place->forces_replace)
        inner = (Place){.indent = sheet_heading(sheet, place, note)};
    add_entry(sheet->before, &inner, SIGN_REMOVED, before);
    add_entry(sheet->after, &inner, SIGN_ADDED, after);
    sheet_flush(sheet);
}

static const char *plain_string(const Value *value)
{
    return value_is_secret(value) ? NULL : value_string(value);
}

/* What would be easy to miss in a change. */
static char *subtle_note(const Value *before, const Value *after)
{
    if (value_is_secret(before) || value_is_secret(after))
        return NULL;
    g_autofree char *old_text = value_scalar_text(before);
    g_autofree char *new_text = value_scalar_text(after);
    if (!old_text || !new_text)
        return NULL;
    if (value_kind(before) != value_kind(after))
        return g_strdup_printf("%s becomes %s", value_kind_name(value_kind(before)),
                               value_kind_name(value_kind(after)));
    return words_differ_only_in_space(old_text, new_text) ? g_strdup("whitespace only") : NULL;
}

static void compare_leaves(Sheet *sheet, const Place *place, const Value *before,
                           const Value *after)
{
    g_autofree char *note = subtle_note(before, after);
    g_autoptr(Styled) old_line = styled_new();
    g_autoptr(Styled) new_line = styled_new();
    styled_line(old_line, 0);
    styled_line(new_line, 0);
    if (plain_string(before) && plain_string(after)) {
        words_render(old_line, new_line, value_string(before), value_string(after),
                     (WordStyle){TEXT_QUOTED, sheet->style.unfolded});
    } else if (!whole_inline(old_line, before, ROLE_REMOVED) ||
               !whole_inline(new_line, after, ROLE_ADDED)) {
        draw_replacement(sheet, place, before, after, note);
        return;
    }
    draw_pair(sheet, place, old_line, new_line, note);
}

static void compare_maps(Sheet *sheet, const Place *place, const Value *before, const Value *after)
{
    g_autoptr(Value) keys = value_merge(before, after);
    guint unchanged = 0;
    for (guint i = 0; i < value_count(keys); i++) {
        const char *key = value_key_at(keys, i);
        unchanged += value_equal(value_get(before, key), value_get(after, key));
    }
    g_autofree char *note = unchanged_note(sheet, unchanged);
    guint indent = sheet_heading(sheet, place, note);
    for (guint i = 0; i < value_count(keys); i++) {
        const char *key = value_key_at(keys, i);
        g_autofree char *label = item_label(keys, i);
        compare_values(sheet, &(Place){.indent = indent, .label = label}, value_get(before, key),
                       value_get(after, key));
    }
}

/* FALSE unless both are documents, and their structure tells the whole change. */
static gboolean compare_documents(Sheet *sheet, const Place *place, const char *before,
                                  const char *after)
{
    Place inner = *place;
    const char *old_format = NULL;
    g_autoptr(Value) old_document = embedded_parse(before, &old_format);
    g_autoptr(Value) new_document = old_document ? embedded_parse(after, &inner.format) : NULL;
    if (!new_document || !g_str_equal(old_format, inner.format))
        return FALSE;
    if (g_str_equal(old_format, "YAML") && !embedded_comments_equal(before, after))
        return FALSE;

    if (!value_equal(old_document, new_document)) {
        compare_values(sheet, &inner, old_document, new_document);
    } else if (sheet->style.unfolded) {
        inner.note = "formatting only";
        compare_lines(sheet, &inner, before, after);
    } else {
        sheet_heading(sheet, &inner, "formatting only");
    }
    return TRUE;
}

static void compare_strings(Sheet *sheet, const Place *place, const Value *before,
                            const Value *after)
{
    const char *old_text = value_string(before);
    const char *new_text = value_string(after);
    if (compare_documents(sheet, place, old_text, new_text))
        return;
    if (is_long_text(before) || is_long_text(after))
        compare_lines(sheet, place, old_text, new_text);
    else
        compare_leaves(sheet, place, before, after);
}

/* FALSE unless both are assets, or both archives, and what they hold differs. */
static gboolean compare_contents(Sheet *sheet, const Place *place, const Value *before,
                                 const Value *after)
{
    const Value *old_content = special_content(before);
    const Value *new_content = special_content(after);
    if (!old_content || value_kind(old_content) != value_kind(new_content) ||
        value_equal(old_content, new_content))
        return FALSE;
    Place inner = *place;
    inner.format = special_is(after, SIGNATURE_ASSET) ? "asset" : "archive";
    compare_values(sheet, &inner, old_content, new_content);
    return TRUE;
}

void compare_values(Sheet *sheet, const Place *place, const Value *before, const Value *after)
{
    gboolean alike =
        is_structure(before) && is_structure(after) && value_kind(before) == value_kind(after);
    if (value_equal(before, after)) {
        if (sheet->style.unfolded)
            draw_unchanged(sheet, place, after);
    } else if (!before || !after) {
        draw_one_side(sheet, place, before, after);
    } else if (alike && value_kind(after) == VALUE_MAP) {
        compare_maps(sheet, place, before, after);
    } else if (alike) {
        compare_lists(sheet, place, before, after);
    } else if (plain_string(before) && plain_string(after)) {
        compare_strings(sheet, place, before, after);
    } else if (!compare_contents(sheet, place, before, after)) {
        compare_leaves(sheet, place, before, after);
    }
}
