/* The commands that answer one question about a plan. */
#include "cli/plan/commands.h"

#include "base/each.h"
#include "base/error.h"
#include "cli/console/output.h"
#include "cli/job/job.h"
#include "report/plan_graph.h"
#include "report/plan_json.h"

static void print_why_json(const Plan *plan, const GPtrArray *resources)
{
    printf("{\n  \"version\": %d,\n  \"resources\": [", PLAN_JSON_VERSION);
    FOR_EACH (const PlanResource, resource, resources)
        output_json_item(plan_json_resource(plan, resource), resource_index, 2);
    puts("\n  ]\n}");
}

static gboolean why(Job *job, GError **error)
{
    if (!job_start(job, error) || !job_plan(job, error))
        return FALSE;
    g_autoptr(GPtrArray) resources = plan_select(job->plan, job->arguments->words[0], error);
    if (!resources)
        return FALSE;
    if (arguments_has(job->arguments, "json")) {
        print_why_json(job->plan, resources);
        return TRUE;
    }
    FOR_EACH (const PlanResource, resource, resources) {
        if (resource_index > 0)
            fputc('\n', stdout);
        plan_text_why(job->plan, resource, &job->reporter.text);
    }
    return TRUE;
}

static void print_unwrapped(const Styled *piece)
{
    output_styled(stdout, piece);
}

static gboolean graph(Job *job, GError **error)
{
    gboolean dot = arguments_has(job->arguments, "dot");
    gboolean json = arguments_has(job->arguments, "json");
    if (dot && json)
        return fail_with(error, BELAY_ERROR_USAGE, "choose one of --dot and --json");
    if (!job_start(job, error) || !job_plan(job, error))
        return FALSE;
    if (json) {
        job->reporter.class->plan(&job->reporter, job->plan);
    } else if (dot) {
        g_autofree char *text = plan_graph_dot(job->plan);
        fputs(text, stdout);
    } else {
        plan_graph_write(job->plan, print_unwrapped);
    }
    return TRUE;
}

gboolean why_run(const Arguments *arguments, GError **error)
{
    g_auto(Job) job = job_make(arguments, COMMAND_UP, FALSE);
    return job_conclude(&job, why, error);
}

gboolean graph_run(const Arguments *arguments, GError **error)
{
    g_auto(Job) job = job_make(arguments, COMMAND_UP, FALSE);
    return job_conclude(&job, graph, error);
}
