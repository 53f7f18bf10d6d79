#include "report/diff/compare.h"

#include "report/diff/pairing.h"
#include "report/diff/whole.h"
#include "report/diff/words.h"

enum {
    MOVES_NAMED = 3,
};

static void draw_item(Sheet *sheet, const Pairing *pairing, guint indent, guint source,
                      guint target)
{
    const Value *before = source == NO_MATCH ? NULL : value_at(pairing->before, source);
    const Value *after = target == NO_MATCH ? NULL : value_at(pairing->after, target);
    g_autofree char *label =
        after ? item_label(pairing->after, target) : item_label(pairing->before, source);

    /* Folding hides the field that says which item this is. */
    const Value *name = item_name(after);
    if (name && !value_is_secret(name) && value_equal(name, item_name(before))) {
        g_autofree char *index = label;
        g_autofree char *text = value_scalar_text(name);
        g_autofree char *spelt = words_spell(text, TEXT_LINE);
        label = g_strdup_printf("%s %s", index, spelt);
    }
    compare_values(sheet, &(Place){.indent = indent, .label = label}, before, after);
}

/* `steady` is the pairing's sources, less the items that moved. */
static void draw_moves(Sheet *sheet, const Pairing *pairing, const guint *steady, guint indent)
{
    guint moves = 0;
    for (guint i = 0; i < value_count(pairing->after); i++) {
        if (pairing->sources[i] == steady[i])
            continue;
        if (++moves == 1) {
            line_begin(sheet->out, indent, SIGN_NONE, NULL);
            styled_add(sheet->out, ROLE_UPDATE, "↕ reordered");
        }
        if (moves <= MOVES_NAMED || sheet->style.unfolded)
            styled_addf(sheet->out, ROLE_MUTED, "%s [%u] → [%u]", moves == 1 ? ":" : ",",
                        pairing->sources[i], i);
    }
    if (moves > MOVES_NAMED && !sheet->style.unfolded)
        styled_addf(sheet->out, ROLE_MUTED, " and %u more", moves - MOVES_NAMED);
}

static guint count_unchanged(const Pairing *pairing)
{
    guint unchanged = 0;
    for (guint i = 0; i < value_count(pairing->after); i++) {
        guint source = pairing->sources[i];
        unchanged += source != NO_MATCH &&
                     value_equal(value_at(pairing->before, source), value_at(pairing->after, i));
    }
    return unchanged;
}

/* Draws the removed items from `source` up to the next item that stays put. */
static void draw_removed(Sheet *sheet, const Pairing *pairing, const guint *steady, guint indent,
                         guint source)
{
    for (; source < value_count(pairing->before); source++) {
        guint target = pairing->targets[source];
        if (target == NO_MATCH)
            draw_item(sheet, pairing, indent, source, NO_MATCH);
        else if (steady[target] != NO_MATCH)
            break;
    }
}

void compare_lists(Sheet *sheet, const Place *place, const Value *before, const Value *after)
{
    g_auto(Pairing) pairing = pairing_new(before, after);
    pairing_guess(&pairing);
    guint count = value_count(after);
    g_autofree guint *steady = g_memdup2(pairing.sources, count * sizeof(guint));
    match_drop_moves(steady, count);

    g_autofree char *note = unchanged_note(sheet, count_unchanged(&pairing));
    guint indent = sheet_heading(sheet, place, note);
    draw_moves(sheet, &pairing, steady, indent);
    draw_removed(sheet, &pairing, steady, indent, 0);
    for (guint i = 0; i < count; i++) {
        draw_item(sheet, &pairing, indent, pairing.sources[i], i);
        if (steady[i] != NO_MATCH)
            draw_removed(sheet, &pairing, steady, indent, steady[i] + 1);
    }
}
