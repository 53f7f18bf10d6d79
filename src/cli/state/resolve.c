/* `belay state resolve`, which needs the engine to read an adopted object from its provider. */
#include "cli/state/commands.h"

#include "base/error.h"
#include "cli/console/output.h"
#include "cli/job/job.h"

gboolean state_resolve_run(const Arguments *arguments, GError **error)
{
    const char *name = arguments->words[0];
    const char *id = arguments_text(arguments, "adopt");
    if ((id != NULL) == arguments_has(arguments, "discard"))
        return fail_with(error, BELAY_ERROR_USAGE, "choose one of --adopt ID and --discard");

    g_auto(Job) job = job_make(arguments, COMMAND_UP, FALSE);
    Request request = {
        .kind = REQUEST_RESOLVE, .decisions = arguments->decisions, .name = name, .text = id};
    if (!job_start(&job, error) || !job_request_plan(&job, &request, error))
        return FALSE;
    if (id)
        output_line("Adopted %s as %s.", id, name);
    else
        output_line("Discarded the interrupted operations of %s.", name);
    return TRUE;
}
