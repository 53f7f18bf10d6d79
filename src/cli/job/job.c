#include "cli/job/job.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/console/interrupts.h"
#include "cli/console/output.h"

#include <poll.h>
#include <unistd.h>

gboolean job_has_terminal(void)
{
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

gboolean job_wants_screen(const Arguments *arguments)
{
    return job_has_terminal() && output_is_screen(stdout) && !arguments_has(arguments, "json") &&
           !arguments_has(arguments, "plain") && !arguments_has(arguments, "markdown") &&
           !arguments_has(arguments, "yes");
}

Job job_make(const Arguments *arguments, Command command, gboolean runs)
{
    gboolean json = arguments_has(arguments, "json");
    const ReporterClass *json_class = runs ? &json_lines_reporter : &json_reporter;
    const ReporterClass *text_class =
        arguments_has(arguments, "markdown") ? &markdown_reporter : &text_reporter;
    PlanText text = {
        .diff = {.width = output_width(stdout),
                 .side_by_side = arguments_has(arguments, "side-by-side"),
                 .unfolded = arguments_has(arguments, "unfold")},
        .show_sames = arguments_has(arguments, "show-sames"),
        .write = output_piece,
    };
    return (Job){
        .arguments = arguments,
        .command = command,
        .runs = runs,
        .reporter = {.class = json ? json_class : text_class, .text = text},
    };
}

void job_clear(Job *job)
{
    g_clear_pointer(&job->display, job->arguments->tui->close);
    g_clear_pointer(&job->driver, driver_free);
    g_clear_pointer(&job->packages, packages_free);
    g_clear_pointer(&job->workspace, workspace_free);
    g_clear_pointer(&job->finished, event_free);
    g_clear_pointer(&job->progress, progress_free);
    g_clear_pointer(&job->plan, plan_unref);
    g_clear_pointer(&job->approved, plan_unref);
}

gboolean job_conclude(Job *job, gboolean (*work)(Job *job, GError **error), GError **error)
{
    GError *cause = NULL;
    gboolean done = work(job, &cause);
    job->reporter.class->end(&job->reporter, job->progress, job->progress ? job->finished : NULL,
                             cause);
    if (!done)
        g_propagate_error(error, cause);
    return done;
}

const Decisions *job_decisions(const Job *job)
{
    return job->approved ? job->approved->decisions : job->arguments->decisions;
}

/* NULL on a signal. */
static Event *await_event(Driver *driver, Interrupts *interrupts)
{
    struct pollfd fds[] = {{driver->fd, POLLIN, 0}, {interrupts_fd(interrupts), POLLIN, 0}};
    while (!interrupts_next(interrupts)) {
        Event *event = driver->class->receive(driver);
        if (event)
            return event;
        poll(fds, G_N_ELEMENTS(fds), -1);
    }
    return NULL;
}

gboolean job_request_plan(Job *job, const Request *request, GError **error)
{
    g_autoptr(Interrupts) interrupts = interrupts_new(error);
    if (!interrupts)
        return FALSE;
    job->driver->class->send(job->driver, request);
    for (;;) {
        g_autoptr(Event) event = await_event(job->driver, interrupts);
        if (!event) {
            job->driver->class->send(job->driver, &(Request){.kind = REQUEST_CANCEL});
            return fail_with(error, BELAY_ERROR_DECIDE, "interrupted while planning");
        }
        if (event->kind == EVENT_REFUSED)
            return fail_with(error, event->code, "%s", event->text);
        reporter_relay(&job->reporter, event);
        if (event->kind == EVENT_PLAN && !event->plan->partial) {
            g_clear_pointer(&job->plan, plan_unref);
            job->plan = plan_ref(event->plan);
            return TRUE;
        }
    }
}

gboolean job_plan(Job *job, GError **error)
{
    Request request = {.kind = REQUEST_PLAN, .decisions = job_decisions(job)};
    return job_request_plan(job, &request, error) && job_check_errors(job, error);
}

gboolean job_check_errors(Job *job, GError **error)
{
    if (!plan_has_errors(job->plan))
        return TRUE;
    guint count = 0;
    FOR_EACH (const Diagnostic, diagnostic, job->plan->diagnostics) {
        job->reporter.class->diagnostic(&job->reporter, diagnostic);
        count += diagnostic->severity == SEVERITY_ERROR;
    }
    return fail(error, "no plan could be made: %u error%s", count, text_plural(count));
}

gboolean job_check_hazards(const Job *job, GError **error)
{
    if (!plan_is_blocked(job->plan))
        return TRUE;
    guint others = 0;
    FOR_EACH (const Hazard, hazard, job->plan->hazards)
        others += hazard->blocking && hazard_index > 0;
    const Hazard *worst = job->plan->hazards->pdata[0];
    g_autofree char *more = others ? g_strdup_printf(" (and %u more)", others) : g_strdup("");
    return fail_with(error, BELAY_ERROR_DECIDE, "the plan is blocked: %s%s", worst->message, more);
}

gboolean job_check_outcome(const Job *job, GError **error)
{
    static const struct {
        BelayError code;
        const char *words;
    } endings[] = {
        [OUTCOME_FAILED] = {BELAY_ERROR_FAILED, "the run failed"},
        [OUTCOME_STOPPED] = {BELAY_ERROR_DECIDE, "the run was stopped before its end"},
        [OUTCOME_DEPARTED] = {BELAY_ERROR_DECIDE,
                              "the run stopped where it departed from the plan"},
        [OUTCOME_STALE] = {BELAY_ERROR_DECIDE, "the plan is stale, so nothing was run"},
        [OUTCOME_PASSPHRASE] = {BELAY_ERROR_PASSPHRASE, "nothing was run"},
    };
    const Event *finished = job->finished;
    if (finished->outcome == OUTCOME_DONE)
        return TRUE;
    return fail_with(error, endings[finished->outcome].code, "%s%s%s",
                     endings[finished->outcome].words, finished->text ? ": " : "",
                     finished->text ? finished->text : "");
}
