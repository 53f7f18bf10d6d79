/* The decisions that change what happens to a resource. Arrays of changes and causes are shared
 * with the stated plan, so each edit makes new ones. */
#include "review/forecast/work.h"

#include "base/each.h"
#include "base/path.h"
#include "review/causes.h"
#include "review/fields.h"

static void replace_array(GPtrArray **slot, GPtrArray *array)
{
    g_clear_pointer(slot, g_ptr_array_unref);
    *slot = array;
}

/* Takes `after`. */
static void set_after(ForeignItem *item, Value *after)
{
    value_assign(&item->after, after);
    item->edited = TRUE;
}

static void copy_cause(GPtrArray **causes, const Cause *cause)
{
    Cause *copy = causes_add(causes, cause->kind, cause->path);
    *copy = *cause;
    copy->detail = g_strdup(cause->detail);
}

static gboolean any_overlaps(const GPtrArray *causes, const char *path)
{
    FOR_EACH (const Cause, cause, causes)
        if (cause->path && path_overlaps(cause->path, path))
            return TRUE;
    return FALSE;
}

/* An object that stays keeps what its provider computed. */
static void keep_computed(ForeignItem *item)
{
    if (value_kind(item->after) != VALUE_MAP)
        return;
    Value *after = value_copy(item->after);
    FOR_EACH_VALUE (value, item->after) {
        const char *key = value_key_at(item->after, value_index);
        if (value_kind(value) == VALUE_UNKNOWN && !value_get(item->row->inputs, key))
            value_map_take(after, key, value_ref(value_get(item->before, key)));
    }
    set_after(item, after);
    value_assign(&item->row->outputs, value_merge(item->old_state, after));
}

/* With no cause left, a replace is an update, and an update is nothing. */
static void settle_action(ForeignItem *item)
{
    PlanResource *row = item->row;
    if (row->action == ACTION_REPLACE && !row->causes) {
        row->action = ACTION_UPDATE;
        row->strategy = STRATEGY_NONE;
        row->certain = TRUE;
        row->causes = g_steal_pointer(&item->lesser_causes);
        keep_computed(item);
    }
    if ((row->action == ACTION_UPDATE || row->action == ACTION_READ) && !row->causes) {
        row->action = row->imported ? ACTION_IMPORT : ACTION_SAME;
        replace_array(&row->changes, NULL);
    }
}

static void note_renamed_change(const char *path, const Value *before, const Value *after,
                                gpointer data)
{
    PlanResource *row = data;
    if (values_differ_in_spelling(before, after))
        return;
    changes_add(&row->changes, path, before, after);
    Cause *cause =
        causes_add_change(&row->causes, CAUSE_CODE, path, "with the rename", before, after);
    cause->hint = "Only the provider knows whether that forces a replace: plan again to be sure.";
}

void edit_rename(ForeignItem *item, const ForeignItem *old)
{
    PlanResource *row = item->row;
    row->action = ACTION_UPDATE;
    row->renamed_from = old->row->urn;
    g_free(row->id);
    row->id = g_strdup(old->row->id);
    value_assign(&item->before, value_ref(old->before));
    value_assign(&item->old_state, value_ref(old->old_state));
    replace_array(&item->old_keys, old->old_keys ? g_ptr_array_ref(old->old_keys) : NULL);
    item->old_provider = old->old_provider;
    keep_computed(item);
    replace_array(&row->causes, NULL);
    replace_array(&row->changes, NULL);
    path_differences(item->before, item->after, note_renamed_change, row);
    settle_action(item);
}

static gboolean still_differs(const ForeignItem *item, const char *path, const char *kept)
{
    if (!path || !path_overlaps(path, kept))
        return TRUE;
    return !path_within(path, kept) &&
           !value_equal(path_lookup(item->before, path), path_lookup(item->after, path));
}

static void drop_causes_at(const ForeignItem *item, GPtrArray **causes, const char *kept)
{
    GPtrArray *left = NULL;
    FOR_EACH (const Cause, cause, *causes)
        if (still_differs(item, cause->path, kept))
            copy_cause(&left, cause);
    replace_array(causes, left);
}

static void keep_property(ForeignItem *item, const char *kept)
{
    PlanResource *row = item->row;
    g_autoptr(Path) path = path_parse(kept, NULL);
    if (!path || (row->action != ACTION_UPDATE && row->action != ACTION_REPLACE))
        return;
    set_after(item, path_copy(item->after, item->before, path));
    value_assign(&row->inputs, path_copy(row->inputs, item->before, path));
    drop_causes_at(item, &row->causes, kept);
    drop_causes_at(item, &item->lesser_causes, kept);

    GPtrArray *left = NULL;
    FOR_EACH (const Change, change, row->changes) {
        if (!still_differs(item, change->path, kept))
            continue;
        gboolean touched = path_overlaps(change->path, kept);
        Change *copy =
            changes_add(&left, change->path, change->stored,
                        touched ? path_lookup(item->after, change->path) : change->desired);
        value_assign(&copy->live, value_ref(change->live));
        copy->drifted = change->drifted;
        copy->hidden = change->hidden;
        copy->forces_replace = change->forces_replace && any_overlaps(row->causes, change->path);
    }
    replace_array(&row->changes, left);
}

static gboolean still_flows(const Plan *plan, const Cause *cause)
{
    const PlanResource *upstream = plan_find(plan, cause->upstream);
    if (!upstream || upstream->action != ACTION_UPDATE || !cause->path)
        return !upstream || upstream->action != ACTION_SAME;
    FOR_EACH (const Change, change, upstream->changes)
        if (cause->upstream_path ? path_overlaps(change->path, cause->upstream_path)
                                 : value_has_unknown(change->desired))
            return TRUE;
    return FALSE;
}

/* Drops the links to what no longer changes, and adds their properties to `paths`. */
static gboolean drop_dry_links(const Plan *plan, GPtrArray **causes, GPtrArray *paths)
{
    GPtrArray *left = NULL;
    gboolean dropped = FALSE;
    FOR_EACH (const Cause, cause, *causes) {
        if (still_flows(plan, cause)) {
            copy_cause(&left, cause);
            continue;
        }
        dropped = TRUE;
        if (cause->path)
            g_ptr_array_add(paths, (gpointer)cause->path);
    }
    replace_array(causes, left);
    return dropped;
}

static gboolean calm(const Plan *plan, ForeignItem *item)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    gboolean dropped = drop_dry_links(plan, &item->row->causes, paths);
    dropped |= drop_dry_links(plan, &item->lesser_causes, paths);
    FOR_EACH (const char, path, paths)
        if (!any_overlaps(item->row->causes, path) && !any_overlaps(item->lesser_causes, path))
            keep_property(item, path);
    if (dropped)
        settle_action(item);
    return dropped;
}

static void add_upstream_rows(const Plan *plan, const GPtrArray *causes, GPtrArray *rows)
{
    FOR_EACH (const Cause, cause, causes) {
        const PlanResource *upstream = plan_find(plan, cause->upstream);
        if (upstream)
            g_ptr_array_add(rows, (gpointer)upstream);
    }
}

GPtrArray *upstream_rows(const Forecast *forecast, const PlanResource *row)
{
    GPtrArray *rows = g_ptr_array_new();
    add_upstream_rows(forecast->plan, row->causes, rows);
    add_upstream_rows(forecast->plan, foreign_item(forecast->foreign, row)->lesser_causes, rows);
    return rows;
}

void edits_calm_downstream(Forecast *forecast, GPtrArray *queue)
{
    g_autoptr(GPtrArray) downstream = queue->len ? forecast_reverse(forecast, upstream_rows) : NULL;
    FOR_EACH (const PlanResource, calmed, queue)
        FOR_EACH (PlanResource, row, downstream->pdata[calmed->index])
            if (calm(forecast->plan, foreign_item(forecast->foreign, row)))
                g_ptr_array_add(queue, row);
}

static void force_replace(Forecast *forecast, ForeignItem *item)
{
    PlanResource *row = item->row;
    if (row->action != ACTION_SAME && row->action != ACTION_UPDATE)
        return;
    row->action = ACTION_REPLACE;
    item->edited = TRUE;
    row->strategy =
        tool_reads_hcl(forecast->plan->tool) ? STRATEGY_DELETE_FIRST : STRATEGY_CREATE_FIRST;
    replace_array(&item->lesser_causes, g_steal_pointer(&row->causes));
    causes_add(&row->causes, CAUSE_OPERATOR, NULL)->hint =
        "What uses it may change too: only a new plan from the tool can show that.";
}

void edits_apply(Forecast *forecast)
{
    g_autoptr(GPtrArray) calmed = g_ptr_array_new();
    FOR_EACH (ForeignItem, item, forecast->foreign->items) {
        g_autoptr(GPtrArray) decisions =
            choices_about(forecast->choices, item->row->name, item->row->urn);
        FOR_EACH (const Decision, decision, decisions) {
            if (decision->kind == DECISION_IGNORE && item->row->causes) {
                keep_property(item, decision->path);
                settle_action(item);
            }
            if (decision->kind == DECISION_IGNORE || decision->kind == DECISION_RENAME)
                g_ptr_array_add(calmed, item->row);
        }
    }
    edits_calm_downstream(forecast, calmed);
    FOR_EACH (ForeignItem, item, forecast->foreign->items)
        if (choices_find(forecast->choices, DECISION_REPLACE, item->row->name, item->row->urn))
            force_replace(forecast, item);
}
