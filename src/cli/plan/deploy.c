/* The commands that put a plan before the operator, in the TUI or as text, and may then run it. */
#include "cli/plan/commands.h"

#include "base/error.h"
#include "cli/console/output.h"
#include "cli/console/prompt.h"
#include "cli/job/open.h"
#include "cli/job/run.h"
#include "cli/job/saved.h"
#include "cli/job/screen.h"
#include "report/explain.h"

static gboolean show_plan(Job *job, GError **error)
{
    job->reporter.class->plan(&job->reporter, job->plan);
    job->reporter.shown = TRUE;
    return output_flush(error);
}

/* A saved plan is checked in text, before the screen is taken. */
static gboolean start(Job *job, GError **error)
{
    if (job->screen && !arguments_text(job->arguments, "plan"))
        return job_start_on_screen(job, error);
    return job_start(job, error);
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
    if ((job->approved && !plan_within_approval(job, error)) || !job_review_on_screen(job, error))
        return FALSE;
    if (job->progress)
        return job_check_outcome(job, error);
    if (job->plan && !job_check_hazards(job, error))
        return FALSE;
    return (job->plan && !plan_has_changes(job->plan)) || refuse_unapproved("", error);
}

static gboolean deploy_in_text(Job *job, GError **error)
{
    if (!plan_within_approval(job, error))
        return FALSE;
    /* The run is held to the fresh plan, which is now known to do no more. */
    g_clear_pointer(&job->approved, plan_unref);
    if (!show_plan(job, error) || !job_check_hazards(job, error))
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
    if (!start(job, error))
        return FALSE;
    return job->screen ? deploy_on_screen(job, error) : deploy_in_text(job, error);
}

static gboolean present(Job *job, GError **error)
{
    if (job->screen)
        return job_review_on_screen(job, error);
    return job_plan(job, error) && show_plan(job, error);
}

static gboolean preview(Job *job, GError **error)
{
    const char *path = arguments_text(job->arguments, "save-plan");
    gboolean expects_none = arguments_has(job->arguments, "expect-no-changes");
    if (!start(job, error) || !present(job, error))
        return FALSE;
    if (!job->plan)
        return (!path && !expects_none) ||
               fail_with(error, BELAY_ERROR_DECIDE, "the review ended before there was a plan");
    if (path && !saved_plan_write(path, job->plan, job->seed, error))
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
