/* Why a resource changes: its chains of causes. */
#include "report/explain.h"

#include "base/each.h"
#include "base/path.h"
#include "plan/routes.h"
#include "report/chain.h"
#include "report/conceal.h"
#include "report/diff.h"
#include "report/explain/remarks.h"
#include "resource/urn.h"

enum {
    WHOLE_CHAIN = 9, /* The most links that are all shown. */
    CHAIN_END = 4,   /* The links kept at each end of a longer chain. */
    DRIFT_WIDTH = 72,
};

static const char *const root_words[CAUSE_COUNT] = {
    [CAUSE_UPSTREAM] = "something that it uses changes",
    [CAUSE_CODE] = "the code changed",
    [CAUSE_CONFIG] = "the config changed",
    [CAUSE_DRIFT] = "it changed outside belay",
    [CAUSE_PROVIDER] = "the provider asks for it",
    [CAUSE_OPTION] = "a resource option asks for it",
    [CAUSE_OPERATOR] = "you asked for it",
    [CAUSE_UNKNOWN] = "the plan does not say why",
};

/* "is replaced", as a chain says it of each resource on the way. */
static const char *fate(const PlanResource *resource)
{
    static const char *const fates[ACTION_COUNT] = {
        [ACTION_SAME] = "is unchanged",
        [ACTION_CREATE] = "is created",
        [ACTION_UPDATE] = "is updated",
        [ACTION_REPLACE] = "is replaced",
        [ACTION_DELETE] = "is deleted",
        [ACTION_IMPORT] = "is imported",
        [ACTION_READ] = "is read during the run",
        [ACTION_FORGET] = "leaves the state",
        [ACTION_UNDETERMINED] = "is undetermined",
    };
    if (resource->action == ACTION_REPLACE && !resource->certain)
        return "may be replaced";
    if (resource_updates_import(resource))
        return "is imported and updated";
    return fates[resource->action];
}

/* What a property does to its resource. */
static const char *effect(const PlanResource *resource)
{
    if (resource->action == ACTION_REPLACE)
        return resource->certain ? "forces a replace" : "may force a replace";
    return resource->action == ACTION_UPDATE ? "changes" : "is an input";
}

/* A key in it may be a copy of a secret. */
static void add_path(Styled *out, Role role, const char *path)
{
    g_autofree char *label = conceal_label(path);
    styled_add(out, role, label);
}

static void add_property(Styled *out, Role role, const char *name, const char *path)
{
    styled_add(out, role, name);
    if (!path)
        return;
    styled_add(out, role, path[0] == '[' ? "" : ".");
    add_path(out, role, path);
}

static void add_evidence(Styled *out, const Cause *cause)
{
    if (cause->inferred)
        styled_add(out, ROLE_UNKNOWN, " (inferred)");
    if (cause->hint)
        styled_addf(out, ROLE_MUTED, ". %s", cause->hint);
}

/* The property has always just been named, so a detail that starts with it says "it". */
static void add_root(Styled *out, const Cause *cause)
{
    const char *detail = cause->detail ? cause->detail : root_words[cause->kind];
    g_autofree char *opening = cause->path ? g_strconcat(cause->path, " changed ", NULL) : NULL;
    if (opening && g_str_has_prefix(detail, opening))
        styled_addf(out, ROLE_CAUSE, "it%s", detail + strlen(cause->path));
    else
        styled_add(out, ROLE_CAUSE, detail);
    add_evidence(out, cause);
    explain_source(out, cause->source);
}

/* "it comes from subnet.id, and subnet is replaced" */
static void add_inflow(Styled *out, const Plan *plan, const Cause *cause)
{
    const PlanResource *upstream = plan_find(plan, cause->upstream);
    const char *name = upstream ? upstream->name : urn_name(cause->upstream);
    if (cause->detail) {
        styled_add(out, ROLE_TEXT, cause->detail);
    } else {
        styled_add(out, ROLE_TEXT, cause->path ? "it comes from " : "it depends on ");
        add_property(out, ROLE_STRONG, name, cause->upstream_path);
    }
    add_evidence(out, cause);
    if (upstream)
        styled_addf(out, ROLE_TEXT, ", and %s %s", name, fate(upstream));
}

static void add_cause(Styled *out, const Plan *plan, const Cause *cause)
{
    if (cause->kind == CAUSE_UPSTREAM && cause->upstream)
        add_inflow(out, plan, cause);
    else
        add_root(out, cause);
}

static void add_chain_head(Styled *out, const WhyLink *link)
{
    styled_line(out, 0)->hang = 2;
    add_property(out, ROLE_STRONG, link->resource->name, link->cause->path);
    styled_addf(out, action_role(link->resource->action), " %s",
                link->cause->path ? effect(link->resource) : fate(link->resource));
    if (link->cause->kind == CAUSE_UPSTREAM)
        explain_source(out, link->cause->source);
}

static void begin_branch(Styled *out, guint depth)
{
    styled_line(out, 2 * depth)->hang = 2 * depth + 2;
    styled_add(out, ROLE_EDGE, "└ ");
}

/* Ends a link by naming the property of the next resource that the following link is about. */
static void add_handover(Styled *out, const WhyLink *next)
{
    if (!next->cause->path)
        return;
    styled_add(out, ROLE_TEXT, ": ");
    add_path(out, ROLE_STRONG, next->cause->path);
    if (next->resource->action == ACTION_REPLACE)
        styled_add(out, ROLE_TEXT, next->resource->certain ? " forces it" : " may force it");
    else
        styled_addf(out, ROLE_TEXT, " %s", effect(next->resource));
}

static void add_link(Styled *out, const Plan *plan, const Chain *chain, guint index, guint depth)
{
    const WhyLink *link = &g_array_index(chain->links, WhyLink, index);
    begin_branch(out, depth);
    add_cause(out, plan, link->cause);
    if (index + 1 < chain->links->len && !chain->elided)
        add_handover(out, link + 1);
}

static void add_chain(Styled *out, const Plan *plan, const Chain *chain)
{
    const WhyLink *links = (const WhyLink *)chain->links->data;
    guint count = chain->links->len;
    guint length = count + chain->elided;
    guint end = length > WHOLE_CHAIN ? MIN(CHAIN_END, count / 2) : count;
    guint depth = 0;
    add_chain_head(out, &links[0]);
    for (guint i = 0; i < end; i++)
        add_link(out, plan, chain, i, depth++);
    if (end == count)
        return;

    const WhyLink *resumed = &links[count - end];
    begin_branch(out, depth++);
    styled_addf(out, ROLE_MUTED, "… and so on through %u more, until ", length - 2 * end - 1);
    styled_addf(out, ROLE_TEXT, "%s %s", resumed->resource->name, fate(resumed->resource));
    add_handover(out, resumed);
    for (guint i = count - end; i < count; i++)
        add_link(out, plan, chain, i, depth++);
}

static void add_drift_values(Styled *out, const PlanResource *root, const Cause *cause)
{
    g_autoptr(GPtrArray) drifted = g_ptr_array_new();
    FOR_EACH (Change, change, root->changes) {
        if (change->drifted && cause->path && path_overlaps(change->path, cause->path))
            g_ptr_array_add(drifted, change);
    }
    g_autoptr(Styled) values = styled_new();
    diff_render(values, drifted, &(DiffStyle){.width = DRIFT_WIDTH});
    styled_extend(out, values, 2);
}

/* For a resource with no recorded cause, the action speaks for itself. */
static const char *obvious_reason(const Plan *plan, const PlanResource *resource)
{
    if (resource->interrupted)
        return "An earlier run ended in the middle of changing it, so its state is not known.";
    if (resource->excluded)
        return "--target or --exclude leaves it as it is.";
    if (resource->superseded)
        return "An earlier run created its replacement, and did not get to delete it.";
    switch (resource->action) {
    case ACTION_SAME:
        return plan->refreshed ? "Nothing about it needs to change."
                               : "It matches the state. The live object was not read.";
    case ACTION_CREATE:
        return "It is in the program, and not in the state.";
    case ACTION_DELETE:
    case ACTION_FORGET:
        return plan->command == COMMAND_DESTROY
                   ? "The stack is being destroyed."
                   : "It is in the state, and no longer in the program.";
    case ACTION_IMPORT:
        if (tool_reads_hcl(plan->tool))
            return "An import block names an existing object to adopt.";
        return "Its option import names an existing object to adopt.";
    case ACTION_READ:
        return "The program reads it, and does not manage it.";
    default:
        return "The plan records no cause for it.";
    }
}

static void add_route(Styled *out, const Plan *plan, const PlanResource *resource,
                      const Route *route)
{
    g_auto(Chain) chain = chain_follow(plan, resource, route);
    add_chain(out, plan, &chain);
    if (route->root_cause->kind == CAUSE_DRIFT || route->root_cause->needs_refresh)
        add_drift_values(out, route->root, route->root_cause);
    remark_on_drift(out, plan, route->root, route->root_cause, 2);
}

void explain_why(Styled *out, const Plan *plan, const PlanResource *resource)
{
    guint count = resource->route_count;
    if (count == 0)
        styled_say(out, 0, ROLE_TEXT, obvious_reason(plan, resource));
    for (guint i = 0; i < count; i++) {
        if (i > 0)
            styled_line(out, 0);
        add_route(out, plan, resource, &resource->routes[i]);
    }

    g_autoptr(Styled) notes = styled_new();
    remark_on_doubt(notes, resource);
    if (resource->strategy != STRATEGY_NONE)
        remark_on_order(notes, plan, resource);
    remark_on_renames(notes, plan, resource);
    if (notes->len > 0)
        styled_line(out, 0);
    styled_extend(out, notes, 0);
}

/* In a listing, the verdict and the diff already say that much. */
static gboolean goes_without_saying(const Plan *plan, const PlanResource *resource,
                                    const Cause *cause)
{
    if (plan->command == COMMAND_DESTROY)
        return cause->kind == CAUSE_OPERATOR;
    return cause->kind == CAUSE_CODE &&
           (resource->action == ACTION_CREATE || resource->action == ACTION_UPDATE);
}

void explain_links(Styled *out, const Plan *plan, const PlanResource *resource, const Cause *stated)
{
    FOR_EACH (const Cause, cause, resource->causes) {
        if (cause != stated && !goes_without_saying(plan, resource, cause)) {
            styled_line(out, 0)->hang = 2;
            styled_add(out, ROLE_EDGE, "└ ");
            if (cause->path) {
                add_path(out, ROLE_STRONG, cause->path);
                styled_addf(out, ROLE_TEXT, " %s: ", effect(resource));
            }
            add_cause(out, plan, cause);
        }
        remark_on_drift(out, plan, resource, cause, 0);
    }
    remark_on_doubt(out, resource);
    if (resource->strategy != STRATEGY_NONE && resource->chosen_by != CHOSEN_BY_DEFAULT)
        remark_on_order(out, plan, resource);
    remark_on_renames(out, plan, resource);
}

void explain_root(Styled *out, const Route *route)
{
    styled_line(out, 0)->hang = 2;
    add_property(out, ROLE_STRONG, route->root->name, route->root_cause->path);
    styled_add(out, ROLE_TEXT, ": ");
    add_root(out, route->root_cause);
}
