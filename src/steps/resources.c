/* A plan's resources, from verdicts. */
#include "steps/steps.h"

#include "base/each.h"

static GPtrArray *share(GPtrArray *array)
{
    return array ? g_ptr_array_ref(array) : NULL;
}

static const char *patch_target_of(const Verdict *verdict)
{
    if (verdict->kin.patch_target)
        return verdict->kin.patch_target->urn;
    FOR_EACH (const Use, use, verdict_is_patch(verdict) ? verdict->ties.uses : NULL)
        if (g_strcmp0(use->property, "target") == 0)
            return use->used->urn;
    return NULL;
}

static void describe_stored(PlanResource *row, const Verdict *verdict)
{
    const Entry *old = verdict->old;
    row->id = g_strdup(old->object.id);
    row->renamed_from = old->urn != verdict->urn ? old->urn : NULL;
    row->rename_to = verdict->ties.rename_to ? verdict->ties.rename_to->urn : NULL;
    row->superseded = old->superseded;
    row->protect = old->options.protect;
    row->component = !old->custom;
    row->outputs = value_ref(verdict->live.outputs);
}

static void add_resource(Plan *plan, const Verdict *verdict)
{
    PlanResource *row =
        plan_add_interned(plan, verdict->urn, verdict->name, verdict->type, verdict->action);
    row->parent = verdict->parent;
    row->patch_target = patch_target_of(verdict);
    row->certain = verdict->certain;
    row->implicit = verdict->implicit;
    row->excluded = verdict->excluded;
    row->holds_data = verdict->holds_data;
    row->changes = share(verdict->changes);
    row->causes = share(verdict->causes);
    if (verdict->old)
        describe_stored(row, verdict);
    if (verdict->goal) {
        row->source = verdict->goal->position;
        row->component = !verdict->goal->custom;
        row->inputs = value_ref(verdict->result.inputs);
        value_assign(&row->outputs, value_ref(verdict->result.outputs));
    }
    plan->updates_records |= verdict->rewrites_record ||
                             (verdict->implicit && verdict->old && verdict->action != ACTION_SAME);
}

/* A default provider is shown once it is the cause of another's change. */
static void show_provider_if_blamed(Plan *plan, const Verdict *verdict)
{
    const Verdict *provider = verdict->kin.provider;
    gboolean is_blamed = provider && provider->action == ACTION_REPLACE && verdict->old;
    FOR_EACH (const Cause, cause, provider ? verdict->causes : NULL)
        is_blamed |= cause->upstream == provider->urn;
    if (is_blamed)
        ((PlanResource *)plan->resources->pdata[provider->index])->implicit = FALSE;
}

/* The program may have another object under the URN of one that is left over. */
static void mark_displaced(Plan *plan, const GPtrArray *verdicts)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Verdict, verdict, verdicts)
        if (verdict->goal && g_hash_table_contains(plan->shared_urns, verdict->urn))
            g_hash_table_add(taken, (gpointer)verdict->urn);
    FOR_EACH (const Verdict, verdict, verdicts)
        if (!verdict->goal && g_hash_table_contains(taken, verdict->urn))
            ((PlanResource *)plan->resources->pdata[verdict->index])->superseded = TRUE;
}

void steps_add_resources(Plan *plan, const GPtrArray *verdicts)
{
    FOR_EACH (const Verdict, verdict, verdicts)
        add_resource(plan, verdict);
    if (g_hash_table_size(plan->shared_urns) > 0)
        mark_displaced(plan, verdicts);
    FOR_EACH (const Verdict, verdict, verdicts) {
        PlanResource *row = plan->resources->pdata[verdict->index];
        FOR_EACH (const Verdict, need, verdict->kin.needs)
            g_ptr_array_add(row->dependencies, plan->resources->pdata[need->index]);
        show_provider_if_blamed(plan, verdict);
    }
}
