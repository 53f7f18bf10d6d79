#include "cli/job/screen.h"

#include "cli/console/output.h"

/* Work that is done within this needs no frame, which would only flash before a question. */
#define PATIENCE (5 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    QuietWork work;
    const Arguments *arguments;
    GError **error;
    GAsyncQueue *done;
} Errand;

static ReviewOptions review_options(const Job *job)
{
    const Workspace *workspace = job->workspace;
    const char *theme = arguments_text(job->arguments, "theme");
    return (ReviewOptions){
        .driver = job->driver,
        .command = job->command,
        .project = workspace ? workspace->project : "",
        .stack = workspace ? workspace->stack : "",
        .project_directory = workspace ? workspace->directory : job->arguments->directory,
        .decisions = job_decisions(job),
        .approved = job->approved,
        .preview = !job->runs,
        .stepwise = arguments_has(job->arguments, "step"),
        .theme = theme || !workspace ? theme : workspace->theme,
        .mouse = arguments_has(job->arguments, "mouse"),
    };
}

static gpointer run_errand(gpointer data)
{
    Errand *errand = data;
    gpointer result = errand->work(errand->arguments, errand->error);
    g_async_queue_push(errand->done, errand);
    return result;
}

gpointer job_behind_frame(Job *job, QuietWork work, GError **error)
{
    ReviewOptions options = review_options(job);
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Errand errand = {work, job->arguments, error, done};
    GThread *thread = g_thread_new("opening", run_errand, &errand);
    if (!g_async_queue_timeout_pop(done, PATIENCE))
        job->display = job->arguments->tui->open(&options);
    return g_thread_join(thread);
}

void job_step_aside(Job *job)
{
    g_clear_pointer(&job->display, job->arguments->tui->close);
}

static gboolean open_stack(Workspace *workspace, GError **error)
{
    return workspace_open_store(workspace, error) && workspace_check_stack(workspace, error);
}

/* A bucket's credentials may come from a program that asks for a code on the terminal. */
static gboolean store_may_ask(const Workspace *workspace)
{
    return workspace->backend.url && !g_str_has_prefix(workspace->backend.url, "file://");
}

/* A workspace is returned even with an error, since freeing it may print. */
static gpointer open_unattended(const Arguments *arguments, GError **error)
{
    Workspace *workspace = workspace_read(arguments, NULL, error);
    if (workspace && !store_may_ask(workspace))
        open_stack(workspace, error);
    return workspace;
}

gboolean job_start_on_screen(Job *job, GError **error)
{
    GError *problem = NULL;
    job->workspace = job_behind_frame(job, open_unattended, &problem);
    if (problem) {
        g_propagate_error(error, problem);
        return FALSE;
    }
    if (store_may_ask(job->workspace)) {
        job_step_aside(job);
        if (!open_stack(job->workspace, error))
            return FALSE;
    }
    g_autofree char *notice = store_notice(job->workspace->store);
    if (notice || job_asks_passphrase(job))
        job_step_aside(job);
    if (notice)
        output_notice("%s", notice);
    return job_start_engine(job, error);
}

gboolean job_review_on_screen(Job *job, GError **error)
{
    ReviewOptions options = review_options(job);
    ReviewResult result = {0};
    g_clear_pointer(&job->plan, plan_unref);
    gboolean reviewed =
        job->arguments->tui->review(g_steal_pointer(&job->display), &options, &result, error);
    job->plan = result.plan;
    job->finished = result.finished;
    job->progress = result.progress;
    return reviewed && (!job->plan || job_check_errors(job, error));
}
