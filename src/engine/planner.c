#include "engine/planner.h"

#include "base/each.h"
#include "base/intern.h"
#include "engine/annotate.h"
#include "engine/attempts.h"
#include "steps/steps.h"

struct Planner {
    PlannerOptions options;
    Baseline *baseline;
    Diagnostics *diagnostics; /* From loading. */
    Attempts *attempts;
    const Decisions *wanted; /* Those of the plan that is being made. */
    Plan *latest;            /* From the last attempt: a switch usually follows its own what-if. */
    gint64 began;            /* When the work on the next plan did; 0 if it has not. */
    gboolean spent;          /* It has been run from, or met an error that may pass. */
};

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

static Plan *start_plan(const Planner *planner)
{
    const SessionOptions *session = planner->options.session;
    Plan *plan = plan_new(session->command, session->project, session->stack);
    plan->backend = intern(store_location(session->store));
    plan->refreshed = planner->baseline->setup.refresh;
    plan->target_dependents = session->target_dependents;
    plan->state_revision = g_strdup(planner->baseline->snapshot->revision);
    g_array_append_vals(plan->decisions, planner->wanted->data, planner->wanted->len);
    diagnostics_extend(plan->diagnostics, planner->diagnostics);
    return plan;
}

static Plan *seal_plan(const Planner *planner, Plan *plan)
{
    plan_seal(plan);
    plan->seconds = (double)(g_get_monotonic_time() - planner->began) / G_USEC_PER_SEC;
    return plan;
}

/* A run in which a plugin changes anything checks the passphrase first, which is slow. */
static void prepare_key(const Planner *planner, const GPtrArray *verdicts)
{
    const SessionOptions *session = planner->options.session;
    FOR_EACH (const Verdict, verdict, session->will_run ? verdicts : NULL) {
        if (verdict->provider && verdict->provider->is_plugin && verdict->action != ACTION_SAME) {
            vault_prepare(session->vault, store_salt(session->store));
            return;
        }
    }
}

static void note_progress(const GPtrArray *verdicts, gpointer data)
{
    const Planner *planner = data;
    prepare_key(planner, verdicts);
    if (!planner->options.on_partial)
        return;
    Plan *plan = start_plan(planner);
    plan->partial = TRUE;
    steps_add_resources(plan, verdicts);
    planner->options.on_partial(seal_plan(planner, plan), planner->options.data);
}

static void warm_up(gpointer data)
{
    const PlannerOptions *options = data;
    packages_warm_up(options->session->packages, options->cancellable);
}

/* An SDK program names its plugins only once it has started, so the state's are launched meanwhile.
 * They are not configured: its first lines may yet change the credentials that they would read. */
static void give_head_start(gpointer data)
{
    Planner *planner = data;
    baseline_open_packages(planner->baseline);
    warm_up(&planner->options);
}

/* The program comes first, so that its plugins start while the state is read and decrypted. */
static Baseline *read_baseline(Planner *planner, GError **error)
{
    const SessionOptions *session = planner->options.session;
    Program *program = session->command == COMMAND_UP
                           ? session->load_program(session->data, planner->diagnostics)
                           : NULL;
    if (program)
        loop_work_now(planner->options.loop, warm_up, NULL, &planner->options);
    Snapshot *snapshot = store_load(session->store, error);
    if (!snapshot) {
        if (program)
            program->class->free(program);
        return NULL;
    }

    Setup setup = planner_setup(&planner->options);
    Catalog *catalog = catalog_new(session->project_directory, planner->diagnostics);
    Baseline *baseline = baseline_new(&setup, snapshot, program, catalog);
    g_autofree char *holder = store_lock_holder(session->store);
    baseline->is_contended = holder != NULL;
    if (holder)
        diagnostics_add(
            planner->diagnostics, SEVERITY_WARNING, NO_POSITION,
            "another process is changing this stack now (%s), so this plan will be out of date",
            holder);
    return baseline;
}

Planner *planner_new(const PlannerOptions *options, GError **error)
{
    const SessionOptions *session = options->session;
    Planner *planner = g_new(Planner, 1);
    *planner = (Planner){
        .options = *options, .diagnostics = diagnostics_new(), .began = g_get_monotonic_time()};
    planner->baseline = read_baseline(planner, error);
    if (!planner->baseline) {
        planner_free(planner);
        return NULL;
    }
    const Program *program = planner->baseline->program;
    if (program && program->is_code)
        loop_work_now(options->loop, give_head_start, NULL, planner);
    gboolean is_watched = options->on_partial || (session->will_run && store_salt(session->store));
    planner->attempts = attempts_new(planner->baseline, session->command,
                                     is_watched ? note_progress : NULL, planner);
    return planner;
}

void planner_free(Planner *planner)
{
    loop_drain(planner->options.loop);
    g_clear_pointer(&planner->latest, plan_unref);
    g_clear_pointer(&planner->attempts, attempts_free);
    g_clear_pointer(&planner->baseline, baseline_free);
    g_ptr_array_unref(planner->diagnostics);
    g_free(planner);
}

void planner_abandon(Planner *planner)
{
    loop_drain(planner->options.loop);
    Program *program = planner->baseline->program;
    if (program)
        program->class->free(program);
}

/* An order can take down more resources, whose new verdicts can call for more still. */
static Plan *settle(Planner *planner, const Choices *choices, GError **error)
{
    g_autoptr(GHashTable) taken_down = g_hash_table_new(NULL, NULL);
    while (TRUE) {
        guint known_down = g_hash_table_size(taken_down);
        const Assessment *assessment = attempts_assess(planner->attempts, choices, taken_down);
        if (assessment->evaluation->refusal) {
            g_propagate_error(error, g_error_copy(assessment->evaluation->refusal));
            return NULL;
        }
        g_autoptr(Plan) plan = start_plan(planner);
        if (!steps_plan(plan, assessment, choices, taken_down, error))
            return NULL;
        if (g_hash_table_size(taken_down) == known_down) {
            annotate_plan(plan, assessment, planner->options.session);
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
    if (!planner->began)
        planner->began = g_get_monotonic_time();
    planner->wanted = decisions;

    g_autoptr(Choices) choices = choices_new(decisions);
    g_autoptr(Plan) plan = diagnostics_have_error(planner->diagnostics)
                               ? start_plan(planner)
                               : settle(planner, choices, error);
    if (plan)
        seal_plan(planner, plan);
    planner->began = 0;
    if (!plan)
        return NULL;
    planner->spent |= plan_has_errors(plan);
    if (!plan_has_errors(plan) && !choices_check(choices, plan, vetted, error))
        return NULL;
    planner->latest = plan_ref(plan);
    return g_steal_pointer(&plan);
}

const Assessment *planner_keep_last(Planner *planner)
{
    const Assessment *assessment = attempts_keep_last(planner->attempts);
    if (assessment)
        prepare_key(planner, assessment->verdicts);
    return assessment;
}

void planner_spend(Planner *planner)
{
    planner->spent = TRUE;
    g_clear_pointer(&planner->latest, plan_unref);
    attempts_retire(planner->attempts);
    memory_forget_predictions(planner->baseline->memory);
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
