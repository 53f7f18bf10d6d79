/* The commands that put a plan before the operator, in the TUI or as text, and may then run it. */
#include "cli/plan/commands.h"

#include "base/each.h"
#include "base/error.h"
#include "cli/output.h"
#include "cli/plan/open.h"
#include "cli/plan/run.h"
#include "cli/plan/saved.h"
#include "cli/prompt.h"
#include "report/explain.h"

static gboolean show_plan(Job *job, GError **error)
{
    job->reporter.class->plan(&job->reporter, job->plan);
    job->reporter.shown = TRUE;
    return output_flush(error);
}

static Progress *replay(const Plan *plan, const ReviewResult *result)
{
    Progress *progress = progress_new(plan, result->started);
    FOR_EACH (const Event, event, result->events)
        progress_apply(progress, event);
    return progress;
}

static void take_result(Job *job, ReviewResult *result)
{
    g_clear_pointer(&job->plan, plan_unref);
    job->plan = result->plan;
    job->finished = result->finished;
    if (job->plan && job->finished)
        job->progress = replay(job->plan, result);
    g_clear_pointer(&result->events, g_ptr_array_unref);
}

/* Leaves the job's plan NULL if the operator quit before there was one. */
static gboolean review_on_screen(Job *job, GError **error)
{
    const Workspace *workspace = job->workspace;
    const char *theme = arguments_text(job->arguments, "theme");
    const char *directory = job->arguments->directory;
    ReviewOptions options = {
        .driver = job->driver,
        .command = job->command,
        .project = workspace ? workspace->project : "",
        .stack = workspace ? workspace->stack : "",
        .project_directory = workspace   ? workspace->directory
                             : directory ? directory
                                         : ".",
        .decisions = workspace || !job->plan ? job_decisions(job) : job->plan->decisions,
        .approved = job->approved,
        .preview = !job->runs,
        .stepwise = arguments_has(job->arguments, "step"),
        .theme = theme || !workspace ? theme : workspace->theme,
        .mouse = arguments_has(job->arguments, "mouse"),
    };
    ReviewResult result = {0};
    gboolean reviewed = job->arguments->review(&options, &result, error);
    take_result(job, &result);
    return reviewed && (!job->plan || job_check_errors(job, error));
}

static gboolean refuse_unapproved(const char *advice, GError **error)
{
    return fail_with(error, BELAY_ERROR_DECIDE, "the plan was not approved, so it was not run%s",
                     advice);
}

static gboolean ask_consent(Job *job, GError **error)
{
    if (!job_has_terminal() || !prompt_available() || arguments_has(job->arguments, "json"))
        return refuse_unapproved("; review it on a terminal, or pass --yes", error);
    g_autoptr(Styled) out = styled_new();
    styled_line(out, 0);
    explain_consent_hazards(out, job->plan);
    if (job->plan->hazards->len > 0)
        styled_line(out, 0);
    explain_consent(out, job->plan);
    styled_line(out, 0);
    output_wrapped(stdout, out);
    g_autofree char *question =
        g_strdup_printf("%s %s/%s? Type yes to go on:",
                        job->command == COMMAND_DESTROY ? "Destroy" : "Run this plan on",
                        job->plan->project, job->plan->stack);
    return prompt_yes(question) || refuse_unapproved("", error);
}

static gboolean plan_within_approval(Job *job, GError **error)
{
    return job_plan(job, error) &&
           (!job->approved || saved_plan_check(job->approved, job->plan, error));
}

static gboolean deploy_on_screen(Job *job, GError **error)
{
    if ((job->approved && !plan_within_approval(job, error)) || !review_on_screen(job, error))
        return FALSE;
    if (job->progress)
        return job_check_outcome(job, error);
    if (job->plan && !job_check_hazards(job, error))
        return FALSE;
    return (job->plan && !plan_has_changes(job->plan)) || refuse_unapproved("", error);
}

static gboolean deploy_in_text(Job *job, GError **error)
{
    if (!plan_within_approval(job, error) || !show_plan(job, error) ||
        !job_check_hazards(job, error))
        return FALSE;
    if (arguments_has(job->arguments, "yes"))
        return job_run(job, error);
    return !plan_has_changes(job->plan) || (ask_consent(job, error) && job_run(job, error));
}

static gboolean deploy(Job *job, GError **error)
{
    if (arguments_has(job->arguments, "step") && arguments_has(job->arguments, "yes") &&
        (!prompt_available() || arguments_has(job->arguments, "json")))
        return fail_with(error, BELAY_ERROR_USAGE, "--step needs a terminal, and no --json");
    if (!job_start(job, error))
        return FALSE;
    return job->screen ? deploy_on_screen(job, error) : deploy_in_text(job, error);
}

static gboolean present(Job *job, GError **error)
{
    if (job->screen)
        return review_on_screen(job, error);
    return job_plan(job, error) && show_plan(job, error);
}

static gboolean preview(Job *job, GError **error)
{
    const char *path = arguments_text(job->arguments, "save-plan");
    gboolean expects_none = arguments_has(job->arguments, "expect-no-changes");
    if (!job_start(job, error) || !present(job, error))
        return FALSE;
    if (!job->plan)
        return (!path && !expects_none) ||
               fail_with(error, BELAY_ERROR_DECIDE, "the review ended before there was a plan");
    if (path &&
        !saved_plan_write(path, job->plan, job->reporter.target_dependents, job->seed, error))
        return FALSE;
    if (path && job->reporter.class == &text_reporter)
        output_line("Saved the plan to %s.", path);
    if (!job_check_hazards(job, error))
        return FALSE;
    return !expects_none || !plan_has_changes(job->plan) ||
           fail_with(error, BELAY_ERROR_DECIDE, "no changes were expected, and the plan has some");
}

static gboolean review(Job *job, GError **error)
{
    return job_open_review(job, error) && present(job, error) &&
           (!job->plan || job_check_hazards(job, error));
}

/* What stays in the scrollback once the screen is gone. */
static void recall_review(const Job *job)
{
    g_autoptr(Styled) out = styled_new();
    if (!job->progress && !plan_has_errors(job->plan)) {
        styled_line(out, 0);
        g_autofree char *subject = explain_subject(job->plan);
        styled_addf(out, ROLE_STRONG,
                    "%s %s: ", plan_has_changes(job->plan) ? "Planned for" : "No changes for",
                    subject);
        explain_summary(out, job->plan);
    }
    if (job->plan->decisions->len > 0)
        styled_line(out, 0);
    explain_decisions(out, job->plan);
    output_styled(stdout, out);
}

static gboolean carry_out(Job *job, gboolean (*work)(Job *job, GError **error), GError **error)
{
    gboolean done = job_conclude(job, work, error);
    if (job->screen && job->plan)
        recall_review(job);
    return done;
}

static gboolean run_command(const Arguments *arguments, Command command, GError **error)
{
    g_auto(Job) job = job_make(arguments, command, TRUE);
    job.screen = job_wants_screen(arguments);
    return carry_out(&job, deploy, error);
}

gboolean up_run(const Arguments *arguments, GError **error)
{
    return run_command(arguments, COMMAND_UP, error);
}

gboolean destroy_run(const Arguments *arguments, GError **error)
{
    return run_command(arguments, COMMAND_DESTROY, error);
}

gboolean refresh_run(const Arguments *arguments, GError **error)
{
    return run_command(arguments, COMMAND_REFRESH, error);
}

gboolean preview_run(const Arguments *arguments, GError **error)
{
    g_auto(Job) job = job_make(arguments, COMMAND_UP, FALSE);
    job.screen = job_wants_screen(arguments);
    return carry_out(&job, preview, error);
}

gboolean review_run(const Arguments *arguments, GError **error)
{
    g_auto(Job) job = job_make(arguments, COMMAND_UP, FALSE);
    return carry_out(&job, review, error);
}
