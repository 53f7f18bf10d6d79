/* The tabs of the detail pane. */
#include "ui/pages/pages.h"

#include "base/each.h"
#include "base/secrets.h"
#include "plan/trace.h"
#include "report/boxes.h"
#include "report/conceal.h"
#include "report/diff.h"
#include "report/explain.h"
#include "resource/special.h"
#include "resource/urn.h"

enum {
    SHOWN_HAZARDS = 5
};

static void write_own_hazards(Styled *out, const Plan *plan, const PlanResource *resource)
{
    guint shown = 0;
    FOR_EACH (const Hazard, hazard, resource->hazards ? plan->hazards : NULL)
        if (g_ptr_array_find(hazard->resources, resource, NULL) && shown++ < SHOWN_HAZARDS)
            explain_hazard(out, hazard);
}

/* Puts `offer` after the first paragraph of `text`. If both would not fit on the first screen, it
 * comes before, under the root cause that the paragraph leads to. */
static void write_with_offer(Styled *out, Styled *text, const Styled *offer, const Route *route,
                             Rect area)
{
    g_autoptr(Styled) first = styled_new();
    while (text->len && line_width(text->pdata[0]))
        g_ptr_array_add(first, g_ptr_array_steal_index(text, 0));
    g_autoptr(Styled) wrapped = styled_wrap(first, (guint)MAX(area.width, 8));
    gboolean fits = (int)(wrapped->len + 1 + offer->len) <= area.height;
    if (!fits && route) {
        explain_root(out, route);
        write_gap(out);
    }
    styled_extend(out, fits ? first : offer, 0);
    write_gap(out);
    styled_extend(out, fits ? offer : first, 0);
    styled_extend(out, text, 0);
}

static void write_why(Styled *out, const App *app, const PlanResource *resource, Rect area)
{
    const Plan *plan = app->browser->plan;
    g_autoptr(Styled) text = styled_new();
    if (app->panes.list == PANE_STEPS && app_step(app)) {
        explain_step(text, plan, app_step(app));
        write_gap(text);
    }
    explain_why(text, plan, resource);
    write_gap(text);
    write_own_hazards(text, plan, resource);

    g_autoptr(Styled) offer = styled_new();
    if (resource->rename_to && !app->options->driver->read_only) {
        styled_line(offer, 0);
        write_key(offer, app, "rename", "keeps it, under the name ");
        styled_add(offer, ROLE_STRONG, urn_name(resource->rename_to));
    }
    if (resource->action == ACTION_REPLACE && app->what_if.subject)
        write_orders_briefly(offer, app);
    if (offer->len)
        write_with_offer(out, text, offer, trace_route(resource), area);
    else
        styled_extend(out, text, 0);
}

static void write_value(Styled *out, const PlanResource *resource, const Value *value,
                        const char *heading)
{
    g_autoptr(Value) shown = properties_without_code(value);
    g_autoptr(Value) masked = conceal_properties(resource, shown);
    gboolean has_content = value_count(shown) || value_has_unknown(shown);
    styled_say(out, 0, ROLE_MUTED, has_content ? heading : "Nothing to show.");
    if (has_content)
        value_render(out, masked, 0);
}

static void write_diff(Styled *out, const App *app, const PlanResource *resource, int width)
{
    DiffStyle style = {(guint)width, app->detail.side_by_side, app->detail.unfolded};
    if (each_at(resource->changes, 0))
        diff_render(out, resource->changes, &style);
    else if (resource->action == ACTION_DELETE)
        write_value(out, resource, resource->outputs, "All of this goes:");
    else if (resource->action == ACTION_CREATE)
        write_value(out, resource, resource->inputs, "All of this is new:");
    else
        styled_say(out, 0, ROLE_MUTED, "No property changes.");
}

static void write_fact(Styled *out, const char *label, const char *text)
{
    if (!text)
        return;
    g_autofree char *masked = secrets_mask(text);
    styled_line(out, 0)->hang = 5;
    styled_addf(out, ROLE_MUTED, "%-5s", label);
    styled_add(out, ROLE_TEXT, masked);
}

static void write_outputs(Styled *out, const App *app, const PlanResource *resource)
{
    const Value *returned = app->rollout && resource->apply_step
                                ? app->rollout->progress->steps[resource->apply_step->id].outputs
                                : NULL;
    if (returned)
        write_value(out, resource, returned, "As the provider returned them:");
    else
        write_value(out, resource, resource->outputs,
                    resource->apply_step ? "As expected after the run:" : "As they are now:");
    write_gap(out);
    write_fact(out, "id", returned ? NULL : resource->id);
    write_fact(out, "type", resource->type);
    write_fact(out, "urn", resource->urn);
}

static const char *mark_in_run(const PlanResource *resource, Role *out_role, gpointer app)
{
    *out_role = action_role(resource->action);
    const char *glyph = resource_status_glyph(app, resource, out_role);
    return glyph ? glyph : action_glyph(resource->action);
}

void write_detail(Styled *out, const App *app, Tab tab, Rect area)
{
    const PlanResource *resource = app->browser->resource;
    BoxStyle boxes = {(guint)area.width, (guint)area.height, mark_in_run, (gpointer)app};
    if (!resource || (tab == TAB_WHY && (app->failure || plan_has_errors(app->browser->plan))))
        write_overview(out, app, area.width);
    else if (tab == TAB_WHY)
        write_why(out, app, resource, area);
    else if (tab == TAB_DIFF)
        write_diff(out, app, resource, area.width);
    else if (tab == TAB_OUTPUTS)
        write_outputs(out, app, resource);
    else if (tab == TAB_AROUND)
        boxes_render(out, app->browser->plan, resource, &boxes);
    else
        write_log(out, app, app_step(app));
    write_end(out);
}
