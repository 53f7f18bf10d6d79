/* Where a diff begins: each change is concealed, and then drawn in the form that suits it. */
#include "report/diff.h"

#include "base/each.h"
#include "report/conceal.h"
#include "report/diff/compare.h"
#include "report/diff/drift.h"
#include "report/diff/whole.h"

/* A provider may report a change that the values do not show. */
static void draw_equal(Sheet *sheet, const Place *place, const Change *change, const Value *value)
{
    Place noted = *place;
    noted.note = value_identical(change->stored, change->desired) ? "same value"
                                                                  : "only its secrecy changes";
    if (is_structure(value) && !sheet->style.unfolded)
        sheet_heading(sheet, &noted, NULL);
    else
        whole_render(sheet->out, value, &noted, SIGN_CHANGED);
}

static void draw_change(Sheet *sheet, const Change *change)
{
    g_autofree char *path = conceal_label(change->path);
    Place place = {.label = path, .forces_replace = change->forces_replace};
    if (change->hidden) {
        sheet_heading(sheet, &place, "values hidden");
        return;
    }
    Value *versions[VERSION_COUNT] = {
        [VERSION_STORED] = value_ref(change->stored),
        [VERSION_LIVE] = change->drifted ? value_ref(change->live) : NULL,
        [VERSION_DESIRED] = value_ref(change->desired),
    };
    conceal_versions(versions, VERSION_COUNT);
    if (change->drifted)
        drift_render(sheet, &place, versions);
    else if (value_equal(change->stored, change->desired))
        draw_equal(sheet, &place, change, versions[VERSION_DESIRED]);
    else
        compare_values(sheet, &place, versions[VERSION_STORED], versions[VERSION_DESIRED]);
    for (guint i = 0; i < VERSION_COUNT; i++)
        value_unref(versions[i]);
}

void diff_render(Styled *out, const GPtrArray *changes, const DiffStyle *style)
{
    g_auto(Sheet) sheet = sheet_new(out, style);
    FOR_EACH (const Change, change, changes) {
        if (change->forces_replace)
            draw_change(&sheet, change);
    }
    FOR_EACH (const Change, change, changes) {
        if (!change->forces_replace)
            draw_change(&sheet, change);
    }
}

void value_render(Styled *out, const Value *value, guint indent)
{
    g_autoptr(Value) concealed = conceal_copies(value);
    whole_render(out, concealed, &(Place){.indent = indent}, SIGN_NONE);
}
