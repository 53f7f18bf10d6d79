#include "engine/annotate.h"

#include "base/each.h"
#include "config/pulumi_home.h"
#include "resource/keeping.h"
#include "resource/special.h"
#include "resource/urn.h"
#include "verdict/decide/changes.h"

static void add_places(Plan *plan, const Assessment *assessment)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Verdict, verdict, assessment->verdicts) {
        const Provider *const providers[] = {verdict->provider, verdict->old_provider};
        for (guint i = 0; i < G_N_ELEMENTS(providers); i++) {
            if (!providers[i] || !providers[i]->place ||
                !g_hash_table_add(seen, (gpointer)providers[i]))
                continue;
            g_autofree char *place =
                g_strconcat(type_package(verdict->type), ": ", providers[i]->place, NULL);
            names_add(&plan->places, place);
        }
    }
}

static void add_output_changes(Plan *plan, const Assessment *assessment)
{
    const Evaluation *evaluation = assessment->evaluation;
    const Value *stored = baseline_outputs(evaluation->baseline);
    if (!evaluation->complete || !evaluation->outputs)
        return;

    /* With no step to come, what is unknown belongs to something that is left out. */
    g_autoptr(Value) desired = plan->steps->len > 0 ? references_flatten(evaluation->outputs)
                                                    : outputs_to_store(stored, evaluation->outputs);
    g_autoptr(GPtrArray) changes = changes_between(stored, desired);
    FOR_EACH (const Change, change, changes)
        changes_add(&plan->output_changes, change->path, change->stored, change->desired);
    plan->updates_records |= value_equal(stored, desired) && !value_identical(stored, desired);
}

static void add_pulumi_trace(Plan *plan, const SessionOptions *session)
{
    g_autofree char *trace =
        pulumi_trace_find(session->project_directory, session->project, session->stack);
    if (!trace)
        return;
    Hazard *hazard =
        plan_add_hazard(plan, HAZARD_COLLISION, FALSE,
                        "this state is empty, but Pulumi seems to have deployed the project (%s), "
                        "so everything may be created twice",
                        trace);
    g_ptr_array_add(
        hazard->fixes,
        g_strdup("open it in place: set PULUMI_BACKEND_URL to its file:// or s3:// URL"));
    g_ptr_array_add(
        hazard->fixes,
        g_strdup("bring its state over: pulumi stack export | belay stack import --yes"));
}

void annotate_plan(Plan *plan, const Assessment *assessment, const SessionOptions *session)
{
    const Baseline *baseline = assessment->evaluation->baseline;
    Program *program = baseline->program;
    diagnostics_extend(plan->diagnostics, assessment->diagnostics);
    plan->program_fingerprint = program ? program->class->fingerprint(program) : g_strdup("");
    if (baseline->stored->len == 0 && plan->steps->len > 0)
        add_pulumi_trace(plan, session);
    add_places(plan, assessment);
    add_output_changes(plan, assessment);
    FOR_EACH (PlanStep, step, plan->steps)
        step->expected_seconds = store_expected_seconds(session->store, action_name(step->op),
                                                        step->resource->urn, step->resource->type);
}
