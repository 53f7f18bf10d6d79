#include "report/plan_text.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/trace.h"
#include "report/explain.h"
#include "report/progress.h"
#include "resource/special.h"

enum {
    DETAIL_INDENT = 6,
    STEPS_AT_ONCE = 256,
};

typedef struct {
    const Plan *plan;
    const PlanText *text;
    Styled *out;
} TextWriter;

static void flush(TextWriter *writer)
{
    writer->text->write(writer->out, writer->text->data);
    g_ptr_array_set_size(writer->out, 0);
}

static void add_heading(TextWriter *writer, const char *heading)
{
    styled_line(writer->out, 0);
    styled_say(writer->out, 0, ROLE_STRONG, heading);
}

static void render_diff(Styled *out, const GPtrArray *changes, DiffStyle style, guint indent)
{
    style.width -= MIN(indent, style.width);
    g_autoptr(Styled) diff = styled_new();
    diff_render(diff, changes, &style);
    styled_extend(out, diff, indent);
}

static void add_diff(TextWriter *writer, const GPtrArray *changes, guint indent)
{
    render_diff(writer->out, changes, writer->text->diff, indent);
}

void plan_text_properties(Styled *out, const PlanResource *resource, const DiffStyle *style,
                          guint indent)
{
    g_autoptr(Value) inputs = properties_without_code(resource->inputs);
    if (resource->changes)
        render_diff(out, resource->changes, *style, indent);
    else if (resource->action == ACTION_CREATE && value_count(inputs) > 0)
        value_render(out, inputs, indent);
}

static void add_resource(TextWriter *writer, const PlanResource *resource, const Cause *stated)
{
    styled_line(writer->out, 2)->hang = DETAIL_INDENT;
    explain_resource(writer->out, resource);
    explain_source(writer->out, resource->source);
    g_autoptr(Styled) links = styled_new();
    explain_links(links, writer->plan, resource, stated);
    styled_extend(writer->out, links, 4);
    plan_text_properties(writer->out, resource, &writer->text->diff, DETAIL_INDENT);
    flush(writer);
}

static gboolean is_grouped(const PlanResource *resource)
{
    return resource->action == ACTION_REPLACE && trace_route(resource);
}

GPtrArray *plan_text_groups(const Plan *plan)
{
    g_autoptr(GPtrArray) replaced = g_ptr_array_new();
    FOR_EACH (PlanResource, resource, plan->resources)
        if (is_grouped(resource))
            g_ptr_array_add(replaced, resource);
    return trace_groups(replaced);
}

static void add_group(TextWriter *writer, GPtrArray *group)
{
    g_autofree char *heading =
        g_strdup_printf("Root cause of %u replace%s", group->len, text_plural(group->len));
    add_heading(writer, heading);
    g_autoptr(Styled) root = styled_new();
    explain_root(root, trace_route(group->pdata[0]));
    styled_extend(writer->out, root, 2);
    styled_line(writer->out, 0);
    FOR_EACH (const PlanResource, resource, group)
        add_resource(writer, resource, trace_route(resource)->root_cause);
}

gboolean plan_text_lists(const Plan *plan, const PlanResource *resource)
{
    return !resource->implicit && (resource->action != ACTION_SAME || resource->renamed_from ||
                                   resource->interrupted || plan_only_reports(plan, resource));
}

static gboolean is_listed(const TextWriter *writer, const PlanResource *resource)
{
    return !is_grouped(resource) && (plan_text_lists(writer->plan, resource) ||
                                     (writer->text->show_sames && !resource->implicit));
}

static void add_resources(TextWriter *writer)
{
    g_autoptr(GPtrArray) groups = plan_text_groups(writer->plan);
    FOR_EACH (GPtrArray, group, groups)
        add_group(writer, group);

    const char *heading = groups->len > 0 ? "Other resources" : "Resources";
    FOR_EACH (const PlanResource, resource, writer->plan->resources) {
        if (!is_listed(writer, resource))
            continue;
        if (heading)
            add_heading(writer, g_steal_pointer(&heading));
        add_resource(writer, resource, NULL);
    }
}

static const char *step_remark(const PlanStep *step)
{
    const PlanResource *resource = step->resource;
    if (step->no_call)
        return "state only";
    if (resource->action == ACTION_UNDETERMINED)
        return "if the run does not ask for it";
    if (resource->action != ACTION_REPLACE)
        return NULL;
    if (step->op == ACTION_DELETE)
        return resource->certain ? "the old one" : "the old one, if it is replaced";
    return resource->certain ? "the new one" : "the new one, if it is replaced";
}

static void add_steps(TextWriter *writer)
{
    const GPtrArray *steps = writer->plan->steps;
    if (steps->len == 0)
        return;
    add_heading(writer, "Steps");
    styled_add(writer->out, ROLE_MUTED, "  by wave: those of one wave run at once");
    guint wave = 0;
    FOR_EACH (const PlanStep, step, steps) {
        styled_line(writer->out, 0);
        if (step->wave != wave)
            styled_addf(writer->out, ROLE_MUTED, "%3u", step->wave);
        styled_pad(writer->out, 3);
        styled_add(writer->out, ROLE_TEXT, "  ");
        explain_op(writer->out, step->op, step->resource);
        if (step_remark(step))
            styled_addf(writer->out, ROLE_MUTED, "  (%s)", step_remark(step));
        wave = step->wave;
        if (writer->out->len >= STEPS_AT_ONCE)
            flush(writer);
    }
}

/* Those that name `resource`, or all of them if it is NULL. */
static void add_hazards(TextWriter *writer, const PlanResource *resource)
{
    const char *heading = "Hazards";
    FOR_EACH (const Hazard, hazard, !resource || resource->hazards ? writer->plan->hazards : NULL) {
        if (resource && !g_ptr_array_find(hazard->resources, resource, NULL))
            continue;
        if (heading)
            add_heading(writer, g_steal_pointer(&heading));
        g_autoptr(Styled) lines = styled_new();
        explain_hazard(lines, hazard);
        styled_extend(writer->out, lines, 2);
        flush(writer);
    }
}

static void add_title(TextWriter *writer)
{
    const Plan *plan = writer->plan;
    styled_line(writer->out, 0);
    explain_title(writer->out, plan);
    if (!plan->refreshed)
        styled_add(writer->out, ROLE_MUTED, "  without reading the live state");
    if (plan->decisions && plan->decisions->len > 0) {
        g_autofree char *flags = plan_format_decisions(plan, plan->decisions);
        styled_say(writer->out, 0, ROLE_MUTED, "Decisions: ");
        styled_add(writer->out, ROLE_ACCENT, flags);
    }
}

static void add_summary(TextWriter *writer)
{
    const Plan *plan = writer->plan;
    add_heading(writer, plan_has_changes(plan) ? "Summary: " : "No changes: ");
    explain_summary(writer->out, plan);
    if (plan->updates_records && plan->steps->len == 0 && !plan_is_blocked(plan))
        styled_addf(writer->out, ROLE_MUTED, "  (only %s's records will change)",
                    tool_title(plan->tool));
}

void plan_text_write(const Plan *plan, const PlanText *text)
{
    g_autoptr(Styled) out = styled_new();
    TextWriter writer = {plan, text, out};
    add_title(&writer);
    add_resources(&writer);
    if (plan->output_changes && plan->output_changes->len > 0) {
        add_heading(&writer, "Outputs");
        add_diff(&writer, plan->output_changes, 2);
    }
    add_steps(&writer);
    add_hazards(&writer, NULL);
    if (plan->tool != TOOL_BELAY && plan->decisions->len > 0) {
        styled_line(out, 0);
        explain_decisions(out, plan);
    }
    add_summary(&writer);
    flush(&writer);
}

static void add_own_steps(TextWriter *writer, const PlanResource *resource)
{
    StepPair steps = resource_steps(resource);
    if (!steps.first)
        return;
    g_autoptr(Styled) lines = styled_new();
    explain_step(lines, writer->plan, steps.first);
    if (steps.second)
        explain_step(lines, writer->plan, steps.second);
    add_heading(writer, "Steps");
    styled_extend(writer->out, lines, 2);
}

/* The chain of such a resource shows its whole diff already. */
static gboolean is_all_drift(const PlanResource *resource)
{
    const Change *change = each_at(resource->changes, 0);
    const Cause *cause = each_at(resource->causes, 0);
    return resource->changes->len == 1 && change->drifted && cause && cause->kind == CAUSE_DRIFT &&
           cause->path == change->path;
}

void plan_text_why(const Plan *plan, const PlanResource *resource, const PlanText *text)
{
    g_autoptr(Styled) out = styled_new();
    TextWriter writer = {plan, text, out};
    styled_line(out, 0);
    explain_resource(out, resource);
    explain_source(out, resource->source);
    styled_line(out, 0);

    g_autoptr(Styled) why = styled_new();
    explain_why(why, plan, resource);
    styled_extend(out, why, 2);
    if (resource->changes && !is_all_drift(resource)) {
        add_heading(&writer, "Diff");
        add_diff(&writer, resource->changes, 2);
    }
    add_own_steps(&writer, resource);
    add_hazards(&writer, resource);
    flush(&writer);
}
