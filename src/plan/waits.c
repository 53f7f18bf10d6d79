/* What a step waits for, through the junctions. */
#include "plan/plan.h"

const PlanStep *plan_step(const Plan *plan, guint id)
{
    return id < plan->steps->len ? plan->steps->pdata[id]
                                 : plan->junctions->pdata[id - plan->steps->len];
}

static int compare_waits(gconstpointer left, gconstpointer right)
{
    return (int)((const Wait *)left)->step - (int)((const Wait *)right)->step;
}

static void open_junction(GArray *waits, const PlanStep *junction, WaitReason reason,
                          const PlanStep *step, GHashTable *listed_by)
{
    const PlanStep *first = g_hash_table_lookup(listed_by, junction);
    if (first) {
        if (first != step)
            g_array_append_vals(waits, &(Wait){first->id, WAIT_SHARED}, 1);
        return;
    }
    g_hash_table_insert(listed_by, (gpointer)junction, (gpointer)step);
    for (guint i = 0; i < junction->wait_count; i++)
        g_array_append_vals(waits, &(Wait){junction->waits[i].step, reason}, 1);
}

GArray *plan_waits(const Plan *plan, const PlanStep *step, GHashTable *listed_by)
{
    g_autoptr(GHashTable) listed =
        listed_by ? g_hash_table_ref(listed_by) : g_hash_table_new(NULL, NULL);
    GArray *waits = g_array_sized_new(FALSE, FALSE, sizeof(Wait), step->wait_count);
    g_array_append_vals(waits, step->waits, step->wait_count);
    for (guint i = 0; i < waits->len; i++) {
        Wait wait = g_array_index(waits, Wait, i);
        if (wait.step >= plan->steps->len)
            open_junction(waits, plan_step(plan, wait.step), wait.reason, step, listed);
    }

    /* The sort is stable, so a step's own reason comes before any through a junction. */
    g_array_sort(waits, compare_waits);
    Wait *sorted = (Wait *)waits->data;
    guint kept = 0;
    for (guint i = 0; i < waits->len && sorted[i].step < plan->steps->len; i++)
        if (kept == 0 || sorted[i].step != sorted[kept - 1].step)
            sorted[kept++] = sorted[i];
    return g_array_set_size(waits, kept);
}
