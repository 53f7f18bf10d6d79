#include "engine/carry.h"

#include "base/each.h"

static gboolean is_ahead(const PlanStep *step, const gboolean *settled)
{
    return step && !settled[step->id];
}

static gboolean has_step_ahead(const Plan *ran, const gboolean *settled, const char *pattern,
                               Action op)
{
    g_autoptr(GPtrArray) rows = plan_select(ran, pattern, NULL);
    FOR_EACH (const PlanResource, row, rows)
        if (is_ahead(action_removes(op) ? row->delete_step : row->apply_step, settled))
            return TRUE;
    return FALSE;
}

/* To repeat a replace that has begun would replace the new object. */
static void carry_replace(Decisions *carried, const Decision *decision, const Plan *ran,
                          const gboolean *settled)
{
    g_autoptr(GPtrArray) rows = plan_select(ran, decision->name, NULL);
    FOR_EACH (const PlanResource, row, rows) {
        Decision one = {.kind = DECISION_REPLACE, .name = plan_flag_name(ran, row)};
        if (is_ahead(row->delete_step, settled) && is_ahead(row->apply_step, settled))
            g_array_append_val(carried, one);
    }
}

static gboolean still_stands(const Decision *decision, const Plan *ran, const gboolean *settled)
{
    switch (decision->kind) {
    case DECISION_RENAME:
        return FALSE;
    case DECISION_ORDER:
        return has_step_ahead(ran, settled, decision->name, decision->op) &&
               has_step_ahead(ran, settled, decision->other, decision->other_op);
    case DECISION_DELETE_FIRST:
    case DECISION_CREATE_FIRST:
        return has_step_ahead(ran, settled, decision->name, ACTION_CREATE) ||
               (decision->kind == DECISION_DELETE_FIRST &&
                has_step_ahead(ran, settled, decision->name, ACTION_DELETE));
    default:
        return TRUE;
    }
}

Decisions *decisions_carry_over(const Decisions *decisions, const Plan *ran,
                                const gboolean *settled)
{
    Decisions *carried = decisions_new();
    g_autoptr(GHashTable) run_with = decisions_as_set(ran->decisions);
    for (guint i = 0; decisions && i < decisions->len; i++) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        gboolean was_run = g_hash_table_contains(run_with, decision);
        if (was_run && decision->kind == DECISION_REPLACE)
            carry_replace(carried, decision, ran, settled);
        else if (!was_run || still_stands(decision, ran, settled))
            g_array_append_vals(carried, decision, 1);
    }
    return carried;
}
