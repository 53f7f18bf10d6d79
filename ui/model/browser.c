#include "ui/model/browser.h"

#include "base/each.h"
#include "plan/trace.h"
#include "report/progress.h"

void set_toggle(GHashTable *set, const char *interned)
{
    if (!g_hash_table_remove(set, interned))
        g_hash_table_add(set, (gpointer)interned);
}

Browser *browser_new(const Plan *plan)
{
    Browser *browser = g_new0(Browser, 1);
    browser->style.folded = g_hash_table_new(NULL, NULL);
    browser->style.revealed = g_hash_table_new(NULL, NULL);
    browser->marks = g_hash_table_new(NULL, NULL);
    browser_show(browser, plan, FALSE);
    return browser;
}

void browser_free(Browser *browser)
{
    plan_unref(browser->plan);
    g_free(browser->shifts);
    g_hash_table_unref(browser->style.folded);
    g_hash_table_unref(browser->style.revealed);
    g_free(browser->style.matches);
    outline_free(browser->outline);
    timeline_free(browser->timeline);
    g_free(browser->traces);
    g_hash_table_unref(browser->marks);
    g_free(browser->query);
    g_clear_pointer(&browser->index, search_index_free);
    g_free(browser);
}

/* Brings both cursors to the selection, where their lists have it. */
static void settle_on(Browser *browser, const PlanResource *resource, const PlanStep *step)
{
    browser->resource = resource;
    browser->step = step || !resource ? step : resource_steps(resource).first;
    g_clear_pointer(&browser->traces, g_free);
    if (resource && browser->outline->row_of[resource->index] >= 0)
        browser->graph.row = browser->outline->row_of[resource->index];
    if (browser->step && browser->timeline->row_of[browser->step->id] >= 0)
        browser->steps.row = browser->timeline->row_of[browser->step->id];
}

static int clamp_row(int row, int distance, guint count)
{
    return (int)MAX(MIN((gint64)row + distance, (gint64)count - 1), 0);
}

static void settle_on_row(Browser *browser, int distance)
{
    int at = clamp_row(browser->graph.row, distance, browser->outline->rows->len);
    const Row *row = outline_row(browser->outline, at);
    if (row && row->kind == ROW_HEADING)
        at += distance < 0 && at > 0 ? -1 : 1;
    row = outline_row(browser->outline, at);
    browser->graph.row = at;
    settle_on(browser, row ? row->resource : NULL, NULL);
}

static void build_outline(Browser *browser)
{
    g_autoptr(Outline) earlier = browser->outline;
    browser->outline = outline_new(browser->plan, &browser->style, earlier);
}

static void resettle(Browser *browser)
{
    if (browser->resource && browser->outline->row_of[browser->resource->index] >= 0)
        settle_on(browser, browser->resource, browser->step);
    else
        settle_on_row(browser, 0);
}

void browser_restyle(Browser *browser)
{
    build_outline(browser);
    g_clear_pointer(&browser->timeline, timeline_free);
    browser->timeline = timeline_new(browser->plan, browser->shifts, browser->style.filter);
    browser->hidden_deletes = filter_hidden_deletes(browser->style.filter, browser->plan);
    browser->steps.row = clamp_row(browser->steps.row, 0, browser->timeline->moments->len);
    resettle(browser);
}

void browser_prepare_traces(Browser *browser)
{
    if (!browser->traces)
        browser->traces = trace_from(browser->plan, browser->resource);
}

void browser_prepare_search(Browser *browser)
{
    if (!browser->index)
        browser->index = search_index_new(browser->plan);
    search_index_grow(browser->index);
}

gboolean browser_search_is_prepared(const Browser *browser)
{
    return browser->index && search_index_is_whole(browser->index);
}

static void find_matches(Browser *browser)
{
    g_clear_pointer(&browser->style.matches, g_free);
    browser->match_count = 0;
    if (!browser->query)
        return;
    while (!browser_search_is_prepared(browser))
        browser_prepare_search(browser);
    g_autofree char *query = g_utf8_strdown(browser->query, -1);
    browser->style.matches = g_new0(guint8, browser->plan->resources->len + 1);
    for (guint i = 0; i < browser->plan->resources->len; i++) {
        browser->style.matches[i] = (guint8)search_index_has(browser->index, i, query);
        browser->match_count += browser->style.matches[i];
    }
}

/* The same resource, under its new name if it has been renamed. */
static const PlanResource *successor_in(const Plan *plan, const PlanResource *resource)
{
    const PlanResource *same = resource_in(plan, resource);
    FOR_EACH (const PlanResource, other, same ? NULL : plan->resources)
        if (other->renamed_from == resource->urn)
            return other;
    return same;
}

void browser_show(Browser *browser, const Plan *plan, gboolean decided)
{
    g_autoptr(Plan) old = g_steal_pointer(&browser->plan);
    browser->plan = plan_ref(plan);
    g_clear_pointer(&browser->index, search_index_free);
    g_free(browser->shifts);
    browser->shifts = decided ? shifts_new(plan, old) : NULL;

    gboolean keep = browser->resource && (browser->steered || decided);
    const PlanResource *kept = keep ? successor_in(plan, browser->resource) : NULL;
    browser->step = browser->step ? resource_step(kept, browser->step->op) : NULL;
    browser->resource = kept || browser->steered ? kept : trace_riskiest(plan);
    /* A decision that ends a change leaves the resource in view, to show that it did. */
    if (kept && decided)
        g_hash_table_add(browser->style.revealed, (gpointer)kept->urn);
    find_matches(browser);
    browser_restyle(browser);
}

void browser_select(Browser *browser, const PlanResource *resource)
{
    browser->steered = TRUE;
    const Row *row = outline_row(browser->outline, browser->outline->row_of[resource->index]);
    if (!row || row->resource != resource) {
        if (!filter_passes(browser->style.filter, resource))
            browser->style.filter = (Filter){0};
        g_hash_table_add(browser->style.revealed, (gpointer)resource->urn);
        browser_restyle(browser);
    }
    settle_on(browser, resource, NULL);
}

void browser_select_step(Browser *browser, const PlanStep *step)
{
    if (step != browser->step)
        settle_on(browser, step->resource, step);
}

void browser_move_in_graph(Browser *browser, int rows)
{
    browser->steered = TRUE;
    settle_on_row(browser, rows);
}

void browser_move_in_steps(Browser *browser, int rows)
{
    browser->steered = TRUE;
    browser->steps.row = clamp_row(browser->steps.row, rows, browser->timeline->moments->len);
    const Moment *moment = timeline_at(browser->timeline, browser->steps.row);
    if (moment)
        browser_select_step(browser, moment->step);
}

gboolean browser_matches(const Browser *browser, const PlanResource *resource)
{
    return resource && browser->style.matches && browser->style.matches[resource->index];
}

/* Whether a match is folded away, or a row shows only because it once matched. */
static gboolean search_changes_rows(const Browser *browser, const guint8 *matched)
{
    FOR_EACH (const PlanResource, resource, browser->plan->resources) {
        gboolean foldable =
            resource->action == ACTION_SAME || g_hash_table_size(browser->style.folded);
        if (foldable && (matched && matched[resource->index]) != browser_matches(browser, resource))
            return TRUE;
    }
    return FALSE;
}

void browser_search(Browser *browser, const char *query)
{
    if (!query)
        g_clear_pointer(&browser->index, search_index_free);
    if (!query && browser_matches(browser, browser->resource))
        g_hash_table_add(browser->style.revealed, (gpointer)browser->resource->urn);
    g_autofree guint8 *matched = g_steal_pointer(&browser->style.matches);
    g_free(browser->query);
    browser->query = query && *query ? g_strdup(query) : NULL;
    find_matches(browser);
    if (!search_changes_rows(browser, matched))
        return;
    build_outline(browser);
    resettle(browser);
}

enum {
    FIT_NONE,
    FIT_VALUE,
    FIT_NAME,
    FIT_WHOLE_NAME
};

static int fit_of(const Browser *browser, const PlanResource *resource)
{
    if (!browser_matches(browser, resource))
        return FIT_NONE;
    if (g_ascii_strcasecmp(resource->name, browser->query) == 0)
        return FIT_WHOLE_NAME;
    return strcasestr(resource->name, browser->query) ? FIT_NAME : FIT_VALUE;
}

gboolean browser_find(Browser *browser, int direction)
{
    int count = (int)browser->outline->rows->len;
    int enough = direction ? FIT_VALUE : FIT_WHOLE_NAME;
    int best = FIT_NONE;
    const PlanResource *found = NULL;
    for (int i = 0; i < count && best < enough; i++) {
        int offset = direction ? direction * (i + 1) : i;
        const Row *row =
            outline_row(browser->outline, (browser->graph.row + offset + count) % count);
        int fit = fit_of(browser, row->resource);
        if (fit > best) {
            best = fit;
            found = row->resource;
        }
    }
    if (found)
        browser_select(browser, found);
    return found != NULL;
}

gboolean browser_is_marked(const Browser *browser, const PlanResource *resource)
{
    return g_hash_table_contains(browser->marks, resource->urn);
}

GPtrArray *browser_scope(const Browser *browser)
{
    GPtrArray *scope = g_ptr_array_new();
    if (g_hash_table_size(browser->marks))
        FOR_EACH (PlanResource, resource, browser->plan->resources)
            if (browser_is_marked(browser, resource) && !resource->superseded)
                g_ptr_array_add(scope, resource);
    if (!scope->len && browser->resource)
        g_ptr_array_add(scope, (gpointer)browser->resource);
    return scope;
}
