/* Why a resource changes: its chains of causes, and who chose the order of a replace. */
#include "report/explain.h"

#include "base/each.h"
#include "base/path.h"
#include "base/secrets.h"
#include "plan/advice.h"
#include "plan/routes.h"
#include "report/diff.h"
#include "report/diff/conceal.h"
#include "resource/urn.h"

enum {
    CHAIN_END = 4, /* The links kept at each end of a long chain. */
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

static void add_chain(Styled *out, const Plan *plan, const GArray *chain)
{
    const WhyLink *links = (const WhyLink *)chain->data;
    guint elided = chain->len > 2 * CHAIN_END + 1 ? chain->len - 2 * CHAIN_END : 0;
    guint depth = 0;
    add_chain_head(out, &links[0]);
    for (guint i = 0; i < chain->len; i++) {
        begin_branch(out, depth++);
        if (elided && i == CHAIN_END) {
            i += elided - 1;
            styled_addf(out, ROLE_MUTED, "… and so on through %u more, until ", elided - 1);
            styled_addf(out, ROLE_TEXT, "%s %s", links[i + 1].resource->name,
                        fate(links[i + 1].resource));
        } else {
            add_cause(out, plan, links[i].cause);
        }
        if (i + 1 < chain->len)
            add_handover(out, &links[i + 1]);
    }
}

static void add_flag(Styled *out, const Plan *plan, const Decision *decision)
{
    g_autofree char *flag = advice_for(plan, decision);
    styled_add(out, ROLE_ACCENT, flag);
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

/* Never suggests writing the live value into the code: the stored value would then differ from
 * it, and the replace would only move to the plan without refresh. */
static void add_drift_advice(Styled *out, const Plan *plan, const PlanResource *root,
                             const Cause *cause, guint indent)
{
    if (plan->command != COMMAND_UP)
        return;
    if (cause->needs_refresh) {
        styled_say(out, indent, ROLE_WARNING, "Only refresh shows this: ");
        styled_addf(out, ROLE_TEXT, "a plan with %srefresh=false would not see it.",
                    tool_reads_hcl(plan->tool) ? "-" : "--");
    }
    if (cause->kind != CAUSE_DRIFT || !cause->path || secrets_appear_in(cause->path))
        return;
    styled_say(out, indent, ROLE_TEXT, "To leave it as it is now: ");
    add_flag(out, plan,
             &(Decision){
                 .kind = DECISION_IGNORE, .name = plan_flag_name(plan, root), .path = cause->path});
}

static char *order_reason(const Plan *plan, const PlanResource *resource)
{
    static const char *const options[TOOL_COUNT] = {
        [TOOL_BELAY] = "its option deleteBeforeReplace says so",
        [TOOL_OPENTOFU] = "it or a dependent has create_before_destroy",
        [TOOL_TERRAFORM] = "it or a dependent has create_before_destroy",
        [TOOL_PULUMI] = "its provider or its option deleteBeforeReplace says so",
    };
    const PlanResource *other = resource->chosen_for ? plan_find(plan, resource->chosen_for) : NULL;
    const char *name = other ? other->name : "another resource";
    switch (resource->chosen_by) {
    case CHOSEN_BY_PROVIDER:
        return g_strdup("the provider asks for it");
    case CHOSEN_BY_OPTION:
        return g_strdup(options[plan->tool]);
    case CHOSEN_BY_DEPENDENT:
        return g_strdup_printf("%s is created first, and needs the new %s", name, resource->name);
    case CHOSEN_BY_CASCADE:
        return g_strdup_printf("%s is deleted first, and cannot go while %s holds it", name,
                               resource->name);
    case CHOSEN_BY_COLLISION:
        if (plan->tool != TOOL_BELAY)
            return g_strdup_printf("that is the default for %s; create first would collide",
                                   tool_title(plan->tool));
        if (!other || other->urn == resource->urn)
            return g_strdup("the old and the new one would share a unique key");
        return g_strdup_printf("%s needs a unique key that the old %s holds", name, resource->name);
    case CHOSEN_BY_OPERATOR:
        return g_strdup("you chose it");
    default:
        return g_strdup_printf("that is the default for %s",
                               plan->tool == TOOL_BELAY ? "its provider" : tool_title(plan->tool));
    }
}

static void add_order(Styled *out, const Plan *plan, const PlanResource *resource)
{
    gboolean delete_first = resource->strategy == STRATEGY_DELETE_FIRST;
    g_autofree char *reason = order_reason(plan, resource);
    styled_line(out, 0)->hang = 2;
    styled_add(out, ROLE_STRONG, delete_first ? "Delete first" : "Create first");
    styled_addf(out, ROLE_TEXT, ", because %s.", reason);
    /* These orders follow from another resource's, or from a key: the flag is no simple way out. */
    if (resource->action != ACTION_REPLACE || resource->chosen_by > CHOSEN_BY_OPTION)
        return;
    styled_add(out, ROLE_TEXT, " To switch: ");
    add_flag(out, plan,
             &(Decision){.kind = delete_first ? DECISION_CREATE_FIRST : DECISION_DELETE_FIRST,
                         .name = plan_flag_name(plan, resource)});
}

static void add_renames(Styled *out, const Plan *plan, const PlanResource *resource)
{
    if (resource->renamed_from) {
        const char *old_name = urn_name(resource->renamed_from);
        styled_line(out, 0)->hang = 2;
        styled_add(out, ROLE_TEXT, "The state knows it as ");
        styled_add(out, ROLE_STRONG,
                   g_str_equal(old_name, resource->name) ? resource->renamed_from : old_name);
        styled_add(out, ROLE_TEXT, ".");
    }
    const PlanResource *twin = resource->rename_to ? plan_find(plan, resource->rename_to) : NULL;
    if (!twin)
        return;
    styled_line(out, 0)->hang = 2;
    styled_addf(out, ROLE_TEXT, "The new %s could be this same resource. To keep it: ", twin->name);
    add_flag(out, plan,
             &(Decision){.kind = DECISION_RENAME,
                         .name = plan_flag_name(plan, resource),
                         .other = plan_flag_name(plan, twin)});
}

static void add_doubt(Styled *out, const PlanResource *resource)
{
    if (resource->action != ACTION_REPLACE || resource->certain)
        return;
    styled_line(out, 0)->hang = 2;
    styled_add(out, ROLE_UNKNOWN, "Not certain: ");
    styled_add(out, ROLE_TEXT,
               "the value is known only during the run. If it is unchanged, there is no replace.");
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
    g_autoptr(GArray) chain = plan_why(plan, resource, route);
    if (chain->len > 0)
        add_chain(out, plan, chain);
    if (route->root_cause->kind == CAUSE_DRIFT || route->root_cause->needs_refresh)
        add_drift_values(out, route->root, route->root_cause);
    add_drift_advice(out, plan, route->root, route->root_cause, 2);
}

void explain_why(Styled *out, const Plan *plan, const PlanResource *resource)
{
    guint count = resource->route_count;
    if (count == 0) {
        styled_say(out, 0, ROLE_TEXT, obvious_reason(plan, resource));
    }
    for (guint i = 0; i < count; i++) {
        if (i > 0)
            styled_line(out, 0);
        add_route(out, plan, resource, &resource->routes[i]);
    }

    g_autoptr(Styled) notes = styled_new();
    add_doubt(notes, resource);
    if (resource->strategy != STRATEGY_NONE)
        add_order(notes, plan, resource);
    add_renames(notes, plan, resource);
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
        add_drift_advice(out, plan, resource, cause, 0);
    }
    add_doubt(out, resource);
    if (resource->strategy != STRATEGY_NONE && resource->chosen_by != CHOSEN_BY_DEFAULT)
        add_order(out, plan, resource);
    add_renames(out, plan, resource);
}

void explain_root(Styled *out, const Route *route)
{
    styled_line(out, 0)->hang = 2;
    add_property(out, ROLE_STRONG, route->root->name, route->root_cause->path);
    styled_add(out, ROLE_TEXT, ": ");
    add_root(out, route->root_cause);
}
