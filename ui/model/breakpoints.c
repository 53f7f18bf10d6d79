#include "ui/model/breakpoints.h"

void breakpoints_init(Breakpoints *breakpoints)
{
    *breakpoints = (Breakpoints){.ops = g_hash_table_new(NULL, NULL)};
}

void breakpoints_clear(Breakpoints *breakpoints)
{
    g_hash_table_unref(breakpoints->ops);
}

static guint ops_of(const Breakpoints *breakpoints, const PlanStep *step)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(breakpoints->ops, step->resource->urn));
}

gboolean breakpoints_has(const Breakpoints *breakpoints, const PlanStep *step)
{
    return (ops_of(breakpoints, step) & 1U << step->op) != 0;
}

gboolean breakpoints_stop_at(const Breakpoints *breakpoints, const PlanStep *step)
{
    return breakpoints_has(breakpoints, step) ||
           (breakpoints->deletes && step->op == ACTION_DELETE);
}

void breakpoints_toggle(Breakpoints *breakpoints, const PlanStep *step)
{
    guint ops = ops_of(breakpoints, step) ^ 1U << step->op;
    g_hash_table_insert(breakpoints->ops, (gpointer)step->resource->urn, GUINT_TO_POINTER(ops));
}
