/* From a command's flags and its workspace to a running engine. */
#include "cli/job/job.h"

#include "base/error.h"
#include "base/intern.h"
#include "cli/console/interrupts.h"
#include "cli/console/prompt.h"
#include "cli/job/saved.h"
#include "engine/session.h"
#include "program/load.h"

#ifdef __SANITIZE_ADDRESS__
#define LEAKS_ARE_CHECKED TRUE
#else
#define LEAKS_ARE_CHECKED FALSE
#endif

enum {
    MAX_PARALLEL = 1024,
    MAX_TIMEOUT_HOURS = 1000,
};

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
    job->approved = saved_plan_read(path, &options->seed, error);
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
    options->target_dependents = saved->target_dependents;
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
    /* A plan printed by --json can be given to --plan too, but stores no seed, so it gets none. */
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
    job->packages = packages_new(job->workspace->settings);

    SessionOptions options = session_options(job);
    const char *saved = arguments_text(arguments, "plan");
    if (!read_parallel(arguments_text(arguments, "parallel"), &options.parallel, error) ||
        !read_timeout(arguments_text(arguments, "timeout"), &options.timeout, error) ||
        (saved && !read_approved(job, saved, &options, error)) ||
        (job_asks_passphrase(job) && !workspace_need_passphrase(job->workspace, error)))
        return FALSE;
    job->parallel = options.parallel;
    job->seed = options.seed;
    /* The key is derived while the state is read: the program needs it next, for those secrets. */
    if (options.command == COMMAND_UP && job->workspace->has_secret_config)
        vault_prepare(job->workspace->vault, job->workspace->salt);
    interrupts_survive_hangups();
    /* A shared backend's lock would outlive the process. */
    if (options.lock_early)
        interrupts_defer_one();
    job->driver = session_new(&options);
    return TRUE;
}

gboolean job_start(Job *job, GError **error)
{
    job->workspace = workspace_open_existing(job->arguments, NULL, error);
    return job->workspace && job_start_engine(job, error);
}
