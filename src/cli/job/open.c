#include "cli/job/open.h"

#include "base/error.h"
#include "cli/console/output.h"
#include "cli/job/screen.h"
#include "engine/viewer.h"
#include "report/plan_json.h"
#include "review/reviewer.h"

#include <fcntl.h>
#include <unistd.h>

/* While a plan comes through a pipe, the keys can come from the terminal itself. */
static void reattach_terminal(void)
{
    int terminal = isatty(STDOUT_FILENO) ? open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1;
    if (terminal < 0)
        return;
    dup2(terminal, STDIN_FILENO);
    close(terminal);
}

static gpointer open_intake(const Arguments *arguments, GError **error)
{
    const char *first = arguments->words[0], *tool = arguments_text(arguments, "tool");
    const char *path = first && (first[0] != '-' || !first[1]) ? first : NULL;
    PreviewOptions options = {arguments->directory, arguments->stack, TOOL_BELAY,
                              .words = arguments->words};
    if (tool && (!tool_parse(tool, &options.tool) || options.tool == TOOL_BELAY)) {
        fail_with(error, BELAY_ERROR_USAGE, "--tool takes tofu, terraform or pulumi, not \"%s\"",
                  tool);
        return NULL;
    }
    if (path && arguments->count > 1) {
        fail_with(error, BELAY_ERROR_USAGE,
                  "review takes one FILE, or else flags for the tool after --");
        return NULL;
    }
    if (!path && isatty(STDERR_FILENO))
        output_notice("asking the project's own tool for a plan");
    Intake *intake = intake_open(path, &options, error);
    if (g_strcmp0(path, "-") == 0)
        reattach_terminal();
    return intake;
}

static gboolean view_saved(Job *job, const Intake *intake, GError **error)
{
    if (job->arguments->decisions->len > 0)
        return fail_with(error, BELAY_ERROR_USAGE,
                         "a saved plan can only be read; to decide, use belay preview");
    job->plan = plan_json_read(intake->saved, NULL, error);
    if (!job->plan)
        return intake_refuse(intake, error);
    job->driver = viewer_new(job->plan);
    return TRUE;
}

/* Only such a file is read behind a frame. Anything else may run a tool, which needs the terminal.
 */
static gboolean names_json_file(const Arguments *arguments)
{
    const char *first = arguments->words[0];
    return first && *first != '-' && g_str_has_suffix(first, ".json");
}

gboolean job_open_review(Job *job, GError **error)
{
    g_autoptr(Intake) intake = job_wants_screen(job->arguments) && names_json_file(job->arguments)
                                   ? job_behind_frame(job, open_intake, error)
                                   : open_intake(job->arguments, error);
    if (!intake)
        return FALSE;
    job->screen = job_wants_screen(job->arguments);
    if (intake->saved)
        return view_saved(job, intake, error);

    g_autoptr(Diagnostics) mistakes = diagnostics_new();
    g_autoptr(Catalog) catalog = catalog_new(job->arguments->directory, mistakes);
    if (mistakes->len > 0)
        job_step_aside(job);
    output_diagnostics(mistakes);
    if (diagnostics_have_error(mistakes))
        return fail(error, "belay.types.yaml has mistakes");
    job->driver = reviewer_new(g_steal_pointer(&intake), g_steal_pointer(&catalog), job->screen);
    return TRUE;
}
