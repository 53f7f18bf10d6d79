#include "cli/plan/screen.h"

#include "cli/console/output.h"

/* A workspace that opens within this needs no frame, which would only flash before a question. */
#define PATIENCE (5 * G_TIME_SPAN_MILLISECOND)

/* Its thread owns the rest until it has pushed to `done`. */
typedef struct {
    const Arguments *arguments;
    GAsyncQueue *done;
    Workspace *workspace;
    GError *error;
} Opening;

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
        .decisions = workspace || !job->plan ? job_decisions(job) : job->plan->decisions,
        .approved = job->approved,
        .preview = !job->runs,
        .stepwise = arguments_has(job->arguments, "step"),
        .theme = theme || !workspace ? theme : workspace->theme,
        .mouse = arguments_has(job->arguments, "mouse"),
    };
}

static gpointer open_workspace(gpointer data)
{
    Opening *opening = data;
    opening->workspace = workspace_open_quietly(opening->arguments, NULL, &opening->error);
    if (opening->workspace)
        workspace_check_stack(opening->workspace, &opening->error);
    g_async_queue_push(opening->done, opening);
    return NULL;
}

gboolean job_start_on_screen(Job *job, GError **error)
{
    const TuiClass *tui = job->arguments->tui;
    ReviewOptions options = review_options(job);
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Opening opening = {.arguments = job->arguments, .done = done};
    GThread *thread = g_thread_new("opening", open_workspace, &opening);
    if (!g_async_queue_timeout_pop(done, PATIENCE))
        job->display = tui->open(&options);
    g_thread_join(thread);

    job->workspace = opening.workspace;
    if (opening.error) {
        g_propagate_error(error, opening.error);
        return FALSE;
    }
    g_autofree char *notice = store_notice(job->workspace->store);
    if (notice || job_asks_passphrase(job))
        g_clear_pointer(&job->display, tui->close);
    if (notice)
        output_notice("%s", notice);
    return job_start_engine(job, error);
}

gboolean job_review_on_screen(Job *job, GError **error)
{
    ReviewOptions options = review_options(job);
    ReviewResult result = {0};
    gboolean reviewed =
        job->arguments->tui->review(g_steal_pointer(&job->display), &options, &result, error);
    g_clear_pointer(&job->plan, plan_unref);
    job->plan = result.plan;
    job->finished = result.finished;
    job->progress = result.progress;
    return reviewed && (!job->plan || job_check_errors(job, error));
}
