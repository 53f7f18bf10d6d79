#include "plan/trace.h"

#include "base/each.h"
#include "base/intern.h"

const Route *trace_route(const PlanResource *resource)
{
    return resource->routes;
}

static gboolean is_caused_by(const PlanResource *resource, const PlanResource *upstream)
{
    FOR_EACH (const Cause, cause, resource->causes)
        if (cause->upstream == upstream->urn)
            return TRUE;
    return FALSE;
}

gboolean trace_is_root(const PlanResource *resource)
{
    const Route *route = trace_route(resource);
    if (!route || route->root != resource)
        return FALSE;
    FOR_EACH (const PlanResource, dependent, resource->dependents)
        if ((resource->action == ACTION_REPLACE || dependent->action == ACTION_REPLACE) &&
            is_caused_by(dependent, resource))
            return TRUE;
    return FALSE;
}

static void mark_blast(guint8 *traces, const PlanResource *origin)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (gpointer)origin);
    FOR_EACH (const PlanResource, resource, queue) {
        FOR_EACH (PlanResource, dependent, resource->dependents) {
            if (!traces[dependent->index] && is_caused_by(dependent, resource)) {
                traces[dependent->index] = TRACE_BLAST;
                g_ptr_array_add(queue, dependent);
            }
        }
    }
}

static void mark_causes(guint8 *traces, const Plan *plan, const PlanResource *origin)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (gpointer)origin);
    FOR_EACH (const PlanResource, resource, queue) {
        FOR_EACH (const Cause, cause, resource->causes) {
            const PlanResource *upstream =
                cause->upstream ? plan_find(plan, cause->upstream) : NULL;
            if (upstream && !traces[upstream->index]) {
                traces[upstream->index] = TRACE_CAUSE;
                g_ptr_array_add(queue, (gpointer)upstream);
            }
        }
    }
}

guint8 *trace_from(const Plan *plan, const PlanResource *resource)
{
    guint8 *traces = g_new0(guint8, plan->resources->len + 1);
    if (resource) {
        traces[resource->index] = TRACE_SELF;
        mark_causes(traces, plan, resource);
        mark_blast(traces, resource);
    }
    return traces;
}

GPtrArray *trace_cascade(const Plan *plan, const PlanResource *resource)
{
    const Route *route = trace_route(resource);
    g_autofree guint8 *traces = trace_from(plan, route ? route->root : resource);
    traces[resource->index] = TRACE_SELF;
    GPtrArray *cascade = g_ptr_array_new();
    FOR_EACH (PlanResource, member, plan->resources)
        if (traces[member->index] == TRACE_SELF || traces[member->index] == TRACE_BLAST)
            g_ptr_array_add(cascade, member);
    return cascade;
}

enum {
    HIGHEST_RISK = 9
};

static int risk(const PlanResource *resource)
{
    static const int BY_ACTION[ACTION_COUNT] = {
        [ACTION_READ] = 1,   [ACTION_IMPORT] = 2,       [ACTION_CREATE] = 3, [ACTION_FORGET] = 4,
        [ACTION_UPDATE] = 5, [ACTION_UNDETERMINED] = 6, [ACTION_DELETE] = 7, [ACTION_REPLACE] = 8,
    };
    if (resource->implicit)
        return 0;
    gboolean is_root = resource->action == ACTION_REPLACE && trace_is_root(resource);
    return is_root ? HIGHEST_RISK : BY_ACTION[resource->action];
}

const PlanResource *trace_riskiest(const Plan *plan)
{
    FOR_EACH (const Hazard, hazard, plan->hazards)
        if (each_at(hazard->resources, 0))
            return each_at(hazard->resources, 0);
    const PlanResource *riskiest = NULL;
    int highest = 0;
    FOR_EACH (const PlanResource, resource, plan->resources) {
        if (highest < HIGHEST_RISK && risk(resource) > highest) {
            highest = risk(resource);
            riskiest = resource;
        }
    }
    return riskiest;
}

/* One provider upgrade or config key is one root, however many resources it strikes directly. */
static gconstpointer root_identity(const Cause *cause)
{
    gboolean shared =
        cause->detail && (cause->kind == CAUSE_PROVIDER || cause->kind == CAUSE_CONFIG);
    return shared ? (gconstpointer)intern(cause->detail) : cause;
}

static int nearest_first(gconstpointer left, gconstpointer right)
{
    return (int)trace_route(*(PlanResource *const *)left)->distance -
           (int)trace_route(*(PlanResource *const *)right)->distance;
}

GPtrArray *trace_groups(const GPtrArray *resources)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_root = g_hash_table_new(NULL, NULL);
    FOR_EACH (PlanResource, resource, resources) {
        gconstpointer root = root_identity(trace_route(resource)->root_cause);
        GPtrArray *group = g_hash_table_lookup(by_root, root);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_root, (gpointer)root, group);
        }
        g_ptr_array_add(group, resource);
    }
    FOR_EACH (GPtrArray, group, groups)
        g_ptr_array_sort(group, nearest_first);
    return groups;
}
