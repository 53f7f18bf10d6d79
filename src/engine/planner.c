#include "engine/planner.h"

#include "base/each.h"
#include "base/intern.h"
#include "config/pulumi_traces.h"
#include "resource/special.h"
#include "resource/urn.h"
#include "steps/steps.h"
#include "verdict/decide/changes.h"

/* Enough for a plan and the one that a switch leads to, each with and without its cascade. */
#define KEPT_ASSESSMENTS 4

/* An assessment, and all that it depends on. */
typedef struct {
    char *decisions; /* Those that change verdicts. */
    GHashTable *taken_down;
    Choices *choices;
    Assessment *assessment;
    Planner *planner;
} Attempt;

struct Planner {
    PlannerOptions options;
    Baseline *baseline;
    Diagnostics *diagnostics; /* From loading. */
    GQueue attempts;          /* The most recently used first. */
    Attempt *kept;
    Plan *latest;   /* From the first of the attempts: a switch usually follows its own what-if. */
    gint64 began;   /* When the work on the next plan did. */
    gboolean spent; /* It has been run from, or met an error that may pass. */
};

static void attempt_free(gpointer data)
{
    Attempt *attempt = data;
    assessment_free(attempt->assessment);
    choices_free(attempt->choices);
    g_hash_table_unref(attempt->taken_down);
    g_free(attempt->decisions);
    g_free(attempt);
}

Setup planner_setup(const PlannerOptions *options)
{
    const SessionOptions *session = options->session;
    return (Setup){
        .project = session->project,
        .stack = session->stack,
        .loop = options->loop,
        .store = session->store,
        .packages = session->packages,
        .cancellable = options->cancellable,
        .refresh = session->refresh || session->command == COMMAND_REFRESH,
        .target_dependents = session->target_dependents,
        .shadow_preview = !session->no_shadow_preview,
        .timeout = session->timeout,
        .seed = session->seed,
    };
}

Planner *planner_new(const PlannerOptions *options, GError **error)
{
    const SessionOptions *session = options->session;
    gint64 began = g_get_monotonic_time();
    Snapshot *snapshot = store_load(session->store, error);
    if (!snapshot)
        return NULL;

    Planner *planner = g_new(Planner, 1);
    *planner = (Planner){.options = *options, .diagnostics = diagnostics_new(), .began = began};
    g_autofree char *holder = store_lock_holder(session->store);
    if (holder)
        diagnostics_add(
            planner->diagnostics, SEVERITY_WARNING, NO_POSITION,
            "another process is changing this stack now (%s), so this plan will be out of date",
            holder);

    Setup setup = planner_setup(options);
    Program *program = session->command == COMMAND_UP
                           ? session->load_program(session->data, planner->diagnostics)
                           : NULL;
    Catalog *catalog = catalog_new(session->project_directory, planner->diagnostics);
    planner->baseline = baseline_new(&setup, snapshot, program, catalog);
    planner->baseline->is_contended = holder != NULL;
    return planner;
}

void planner_free(Planner *planner)
{
    g_clear_pointer(&planner->latest, plan_unref);
    g_queue_clear_full(&planner->attempts, attempt_free);
    baseline_free(planner->baseline);
    g_ptr_array_unref(planner->diagnostics);
    g_free(planner);
}

static Plan *start_plan(const Planner *planner, const Choices *choices)
{
    const SessionOptions *session = planner->options.session;
    Plan *plan = plan_new(session->command, session->project, session->stack);
    plan->backend = intern(store_location(session->store));
    plan->refreshed = planner->baseline->setup.refresh;
    plan->state_revision = g_strdup(planner->baseline->snapshot->revision);
    g_array_append_vals(plan->decisions, choices_decisions(choices)->data,
                        choices_decisions(choices)->len);
    diagnostics_extend(plan->diagnostics, planner->diagnostics);
    return plan;
}

static Plan *seal_plan(const Planner *planner, Plan *plan)
{
    plan_seal(plan);
    plan->seconds = (double)(g_get_monotonic_time() - planner->began) / G_USEC_PER_SEC;
    return plan;
}

static void show_progress(const GPtrArray *verdicts, gpointer data)
{
    const Attempt *attempt = data;
    const Planner *planner = attempt->planner;
    Plan *plan = start_plan(planner, attempt->choices);
    plan->partial = TRUE;
    steps_add_resources(plan, verdicts);
    planner->options.on_partial(seal_plan(planner, plan), planner->options.data);
}

static const char *taken_down_by(const char *urn, gpointer attempt)
{
    return g_hash_table_lookup(((const Attempt *)attempt)->taken_down, urn);
}

static char *decisions_on_verdicts(const Decisions *decisions)
{
    g_autoptr(Decisions) relevant = decisions_new();
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        if (decision->kind != DECISION_DELETE_FIRST && decision->kind != DECISION_CREATE_FIRST &&
            decision->kind != DECISION_ORDER)
            g_array_append_vals(relevant, decision, 1);
    }
    return decisions_format(relevant);
}

static gboolean is_missing_from(gpointer key, gpointer value, gpointer table)
{
    return g_hash_table_lookup(table, key) != value;
}

static void copy_into(gpointer key, gpointer value, gpointer table)
{
    g_hash_table_insert(table, key, value);
}

static Attempt *find_attempt(Planner *planner, const char *decisions, GHashTable *taken_down)
{
    for (GList *link = planner->attempts.head; link; link = link->next) {
        Attempt *attempt = link->data;
        if (g_str_equal(attempt->decisions, decisions) &&
            g_hash_table_size(attempt->taken_down) == g_hash_table_size(taken_down) &&
            !g_hash_table_find(taken_down, is_missing_from, attempt->taken_down)) {
            g_queue_delete_link(&planner->attempts, link);
            return attempt;
        }
    }
    return NULL;
}

static Attempt *attempt_new(Planner *planner, const Choices *choices, const char *decisions,
                            GHashTable *taken_down)
{
    gboolean is_first = g_queue_is_empty(&planner->attempts);
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){g_strdup(decisions), g_hash_table_new(NULL, NULL),
                         choices_new(choices_decisions(choices)), NULL, planner};
    g_hash_table_foreach(taken_down, copy_into, attempt->taken_down);

    EvaluationOptions options = {
        .command = planner->options.session->command,
        .choices = attempt->choices,
        .prefetch = is_first && !choices_have(choices, DECISION_TARGET) &&
                    !choices_have(choices, DECISION_EXCLUDE),
        .taken_down_by = taken_down_by,
        .data = attempt,
    };
    gboolean shows = is_first && planner->options.on_partial;
    attempt->assessment = assessment_new(planner->baseline, &options, shows ? show_progress : NULL);
    return attempt;
}

static const Assessment *assess(Planner *planner, const Choices *choices, GHashTable *taken_down)
{
    g_autofree char *decisions = decisions_on_verdicts(choices_decisions(choices));
    Attempt *attempt = find_attempt(planner, decisions, taken_down);
    if (!attempt)
        attempt = attempt_new(planner, choices, decisions, taken_down);
    g_queue_push_head(&planner->attempts, attempt);

    if (planner->attempts.length > KEPT_ASSESSMENTS) {
        gboolean oldest_is_kept = g_queue_peek_tail(&planner->attempts) == planner->kept;
        attempt_free(g_queue_pop_nth(&planner->attempts, KEPT_ASSESSMENTS - oldest_is_kept));
    }
    return attempt->assessment;
}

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
                                                    : outputs_after(stored, evaluation->outputs);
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

static void finish_plan(Planner *planner, Plan *plan, const Assessment *assessment)
{
    Program *program = planner->baseline->program;
    diagnostics_extend(plan->diagnostics, assessment->diagnostics);
    plan->program_fingerprint = program ? program->class->fingerprint(program) : g_strdup("");
    if (planner->baseline->stored->len == 0 && plan->steps->len > 0)
        add_pulumi_trace(plan, planner->options.session);
    add_places(plan, assessment);
    add_output_changes(plan, assessment);
    FOR_EACH (PlanStep, step, plan->steps)
        step->expected_seconds =
            store_expected_seconds(planner->options.session->store, action_name(step->op),
                                   step->resource->urn, step->resource->type);
}

/* An order can take down more resources, whose new verdicts can call for more still. */
static Plan *settle(Planner *planner, const Choices *choices, GError **error)
{
    g_autoptr(GHashTable) taken_down = g_hash_table_new(NULL, NULL);
    while (TRUE) {
        guint known_down = g_hash_table_size(taken_down);
        const Assessment *assessment = assess(planner, choices, taken_down);
        if (assessment->evaluation->refusal) {
            g_propagate_error(error, g_error_copy(assessment->evaluation->refusal));
            return NULL;
        }
        g_autoptr(Plan) plan = start_plan(planner, choices);
        if (!steps_plan(plan, assessment, choices, taken_down, error))
            return NULL;
        if (g_hash_table_size(taken_down) == known_down) {
            finish_plan(planner, plan, assessment);
            return g_steal_pointer(&plan);
        }
    }
}

Plan *planner_plan(Planner *planner, const Decisions *decisions, const Decisions *vetted,
                   GError **error)
{
    if (planner->latest && decisions_equal(planner->latest->decisions, decisions))
        return plan_ref(planner->latest);
    g_clear_pointer(&planner->latest, plan_unref);
    if (!g_queue_is_empty(&planner->attempts))
        planner->began = g_get_monotonic_time();

    g_autoptr(Choices) choices = choices_new(decisions);
    g_autoptr(Plan) plan = diagnostics_have_error(planner->diagnostics)
                               ? start_plan(planner, choices)
                               : settle(planner, choices, error);
    if (!plan)
        return NULL;
    seal_plan(planner, plan);
    planner->spent |= plan_has_errors(plan);
    if (!plan_has_errors(plan) && !choices_check(choices, plan, vetted, error))
        return NULL;
    planner->latest = plan_ref(plan);
    return g_steal_pointer(&plan);
}

const Assessment *planner_keep_last(Planner *planner)
{
    planner->kept = g_queue_peek_head(&planner->attempts);
    return planner->kept ? planner->kept->assessment : NULL;
}

void planner_spend(Planner *planner)
{
    planner->spent = TRUE;
}

char *planner_staleness(const Planner *planner)
{
    Program *program = planner->baseline->program;
    if (program && program->class->is_stale(program))
        return g_strdup("the program or its config has changed since this plan was made");

    g_autoptr(GError) error = NULL;
    g_autofree char *revision = store_revision(planner->options.session->store, &error);
    if (!revision)
        return g_strdup(error->message);
    if (g_strcmp0(revision, planner->baseline->snapshot->revision) != 0)
        return g_strdup("the state has changed since this plan was made");
    return NULL;
}

gboolean planner_is_spent(const Planner *planner)
{
    g_autofree char *staleness = planner->spent ? NULL : planner_staleness(planner);
    return planner->spent || staleness;
}
