#include "cli/plan/job.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/text.h"
#include "cli/console/interrupts.h"
#include "cli/console/output.h"
#include "cli/console/prompt.h"
#include "cli/plan/saved.h"
#include "engine/session.h"
#include "program/load.h"

#include <poll.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#define LEAKS_ARE_CHECKED TRUE
#else
#define LEAKS_ARE_CHECKED FALSE
#endif

enum {
    MAX_PARALLEL = 1024,
    MAX_TIMEOUT_HOURS = 1000,
};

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

static gboolean read_parallel(const char *text, guint *out_count, GError **error)
{
    guint64 count = 0;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, MAX_PARALLEL, &count, NULL))
        return fail_with(error, BELAY_ERROR_USAGE,
                         "--parallel takes a number from 1 to %d, not \"%s\"", MAX_PARALLEL, text);
    *out_count = count;
    return TRUE;
}

static gboolean read_timeout(const char *text, double *out_seconds, GError **error)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}};
    if (!text)
        return TRUE;
    char *suffix = NULL;
    double number = g_ascii_strtod(text, &suffix);
    for (guint i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_equal(suffix, units[i].suffix))
            *out_seconds = number * units[i].seconds;
    }
    if (*out_seconds > 0 && *out_seconds <= MAX_TIMEOUT_HOURS * 3600)
        return TRUE;
    return fail_with(error, BELAY_ERROR_USAGE,
                     "--timeout takes a time such as 90s, 20m or 2h, not \"%s\"", text);
}

static gboolean read_approved(Job *job, const char *path, SessionOptions *options, GError **error)
{
    const Arguments *arguments = job->arguments;
    if (arguments->decisions->len > 0 || arguments_text(arguments, "target-dependents"))
        return fail_with(error, BELAY_ERROR_USAGE,
                         "--plan brings its own decisions; to change them, save a new plan");
    PlanJsonStyle style;
    job->approved = saved_plan_read(path, &style, error);
    if (!job->approved)
        return FALSE;
    if (arguments_text(arguments, "refresh") && options->refresh != job->approved->refreshed)
        return fail_with(error, BELAY_ERROR_USAGE, "that plan was saved with --refresh=%s",
                         job->approved->refreshed ? "true" : "false");
    const Plan *saved = job->approved;
    if (saved->project != options->project || saved->stack != options->stack ||
        saved->command != job->command)
        return fail_with(error, BELAY_ERROR_DECIDE,
                         "the saved plan is for %s of the stack %s/%s, and this is %s of %s/%s",
                         command_name(saved->command), saved->project, saved->stack,
                         command_name(job->command), options->project, options->stack);
    options->refresh = saved->refreshed;
    options->target_dependents = style.target_dependents;
    options->seed = style.seed;
    return TRUE;
}

static Program *load_program(gpointer data, Diagnostics *diagnostics)
{
    const Job *job = data;
    const Workspace *workspace = job->workspace;
    return program_load_project(workspace->settings, workspace->stack, workspace->vault,
                                job->packages, diagnostics);
}

static SessionOptions session_options(Job *job)
{
    const Arguments *arguments = job->arguments;
    const Workspace *workspace = job->workspace;
    gboolean usual_refresh = workspace->settings->refresh || job->command == COMMAND_REFRESH;
    /* A plan that is only printed can be given to --plan too, and has no place for a seed. */
    gboolean is_kept = job->runs || arguments_text(arguments, "save-plan");
    g_autofree char *seed = is_kept ? g_uuid_string_random() : NULL;
    return (SessionOptions){
        .seed = intern(seed),
        .command = job->command,
        .project = workspace->project,
        .stack = workspace->stack,
        .project_directory = workspace->directory,
        .store = workspace->store,
        .vault = workspace->vault,
        .packages = job->packages,
        .load_program = load_program,
        .data = job,
        .refresh = arguments_text(arguments, "refresh") ? arguments_has(arguments, "refresh")
                                                        : usual_refresh,
        .will_run = job->runs,
        .ends_process = !LEAKS_ARE_CHECKED,
        .partial_plans = job->screen,
        .lock_early = job->runs && arguments_has(arguments, "yes"),
        .no_shadow_preview = arguments_text(arguments, "shadow-preview") &&
                             !arguments_has(arguments, "shadow-preview"),
        .continue_on_error = arguments_has(arguments, "continue-on-error"),
        .target_dependents = arguments_has(arguments, "target-dependents"),
    };
}

/* Neither the engine's thread nor the TUI can ask for it while a plan is being made. */
gboolean job_asks_passphrase(const Job *job)
{
    const Workspace *workspace = job->workspace;
    return !vault_has_passphrase(workspace->vault) && prompt_available() &&
           store_salt(workspace->store);
}

gboolean job_start_engine(Job *job, GError **error)
{
    const Arguments *arguments = job->arguments;
    job->packages = packages_new(job->workspace->directory);
    installer_set_urls(packages_installer(job->packages), job->workspace->settings);

    SessionOptions options = session_options(job);
    const char *saved = arguments_text(arguments, "plan");
    if (!read_parallel(arguments_text(arguments, "parallel"), &options.parallel, error) ||
        !read_timeout(arguments_text(arguments, "timeout"), &options.timeout, error) ||
        (saved && !read_approved(job, saved, &options, error)) ||
        (job_asks_passphrase(job) && !workspace_need_passphrase(job->workspace, error)))
        return FALSE;
    job->parallel = options.parallel;
    job->seed = options.seed;
    job->reporter.target_dependents = options.target_dependents;
    /* The program will ask for them once the state has been read. */
    if (options.command == COMMAND_UP && job->workspace->has_secret_config)
        vault_prepare(job->workspace->vault, job->workspace->salt);
    job->driver = session_new(&options);
    return TRUE;
}

gboolean job_start(Job *job, GError **error)
{
    job->workspace = workspace_open_existing(job->arguments, NULL, error);
    return job->workspace && job_start_engine(job, error);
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
        if (event->kind == EVENT_PROGRESS)
            reporter_progress(&job->reporter, event->text);
        if (event->kind == EVENT_DIAGNOSTIC)
            reporter_say(&job->reporter, event->severity, event->text);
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
