#include "report/diff/compare.h"

#include "report/diff/match.h"
#include "report/diff/whole.h"
#include "report/diff/words.h"

enum {
    CONTEXT_LINES = 2,
    LONG_HUNK = 500, /* A folded sheet only counts the lines past this, in one run of changes. */
};

typedef struct {
    Sheet *sheet;
    guint indent;
    const GPtrArray *before, *after;
} Texts;

/* The lines from `start` up to `end`. */
typedef struct {
    guint start, end;
} Stretch;

static void draw_context(const Texts *texts, guint start, guint end)
{
    Sheet *sheet = texts->sheet;
    for (guint i = start; i < end; i++) {
        if (sheet->style.side_by_side)
            whole_line(sheet->before, texts->indent, SIGN_SAME, texts->after->pdata[i]);
        whole_line(sheet->after, texts->indent, SIGN_SAME, texts->after->pdata[i]);
        sheet_flush(sheet);
    }
}

static void draw_unchanged(const Texts *texts, Stretch lines, guint head, guint tail)
{
    guint count = lines.end - lines.start;
    if (texts->sheet->style.unfolded || count <= head + tail + 1) {
        draw_context(texts, lines.start, lines.end);
        return;
    }
    draw_context(texts, lines.start, lines.start + head);
    line_begin(texts->sheet->out, texts->indent, SIGN_NONE, NULL);
    styled_addf(texts->sheet->out, ROLE_MUTED, "… %u unchanged lines", count - head - tail);
    draw_context(texts, lines.end - tail, lines.end);
}

static const char *line_in(const GPtrArray *lines, Stretch stretch, guint offset)
{
    return stretch.start + offset < stretch.end ? lines->pdata[stretch.start + offset] : NULL;
}

static void draw_changed_line(const Texts *texts, const char *before, const char *after)
{
    Sheet *sheet = texts->sheet;
    if (before && after) {
        line_begin(sheet->before, texts->indent, SIGN_REMOVED, NULL);
        line_begin(sheet->after, texts->indent, SIGN_ADDED, NULL);
        words_render(sheet->before, sheet->after, before, after,
                     (WordStyle){TEXT_LINE, sheet->style.unfolded});
    } else if (before) {
        whole_line(sheet->before, texts->indent, SIGN_REMOVED, before);
    } else {
        whole_line(sheet->after, texts->indent, SIGN_ADDED, after);
    }
    if (sheet->style.side_by_side)
        sheet_flush(sheet);
}

static void draw_hunk(const Texts *texts, Stretch removed, Stretch added)
{
    guint removed_count = removed.end - removed.start;
    guint added_count = added.end - added.start;
    guint count = MAX(removed_count, added_count);
    guint shown = texts->sheet->style.unfolded ? count : MIN(count, LONG_HUNK);
    for (guint i = 0; i < shown; i++)
        draw_changed_line(texts, line_in(texts->before, removed, i),
                          line_in(texts->after, added, i));
    sheet_flush(texts->sheet);
    if (shown == count)
        return;
    line_begin(texts->sheet->out, texts->indent, SIGN_NONE, NULL);
    styled_addf(texts->sheet->out, ROLE_WARNING, "… more lines: %u removed, %u added",
                removed_count - MIN(shown, removed_count), added_count - MIN(shown, added_count));
}

static const char *ending_note(const char *before, const char *after)
{
    gboolean had = g_str_has_suffix(before, "\n");
    if (*before && *after && had != g_str_has_suffix(after, "\n"))
        return had ? "last newline removed" : "last newline added";
    return words_differ_only_in_space(before, after) ? "whitespace only" : NULL;
}

void compare_lines(Sheet *sheet, const Place *place, const char *before, const char *after)
{
    g_autoptr(GPtrArray) old_lines = text_lines(before);
    g_autoptr(GPtrArray) new_lines = text_lines(after);
    g_autofree guint *sources =
        match_in_order(&(Sequences){old_lines, new_lines, g_str_hash, g_str_equal});
    Texts texts = {sheet, sheet_heading(sheet, place, ending_note(before, after)), old_lines,
                   new_lines};

    for (guint source = 0, target = 0; source < old_lines->len || target < new_lines->len;) {
        Stretch added = {target, target};
        while (added.end < new_lines->len && sources[added.end] == NO_MATCH)
            added.end++;
        Stretch removed = {source,
                           added.end < new_lines->len ? sources[added.end] : old_lines->len};
        draw_hunk(&texts, removed, added);

        for (source = removed.end, target = added.end;
             target < new_lines->len && sources[target] == source; target++)
            source++;
        gboolean first = removed.end == 0 && added.end == 0;
        gboolean last = source == old_lines->len && target == new_lines->len;
        draw_unchanged(&texts, (Stretch){added.end, target}, first ? 0 : CONTEXT_LINES,
                       last ? 0 : CONTEXT_LINES);
    }
}
