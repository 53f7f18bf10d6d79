#include "plan/routes.h"

#include "base/each.h"

/* A resource whose cause `cause` is another's change. */
typedef struct {
    PlanResource *resource;
    const Cause *cause;
} Consequence;

typedef struct {
    PlanResource *resource;
    Route route;
} Arrival;

static const PlanResource *upstream_of(const Plan *plan, const Cause *cause)
{
    if (cause->kind != CAUSE_UPSTREAM || !cause->upstream)
        return NULL;
    const PlanResource *upstream = plan_find(plan, cause->upstream);
    return upstream && upstream->causes ? upstream : NULL;
}

static const Route *route_to(const PlanResource *resource, const Cause *root_cause)
{
    for (guint i = 0; resource->routes && i < resource->routes->len; i++)
        if (g_array_index(resource->routes, Route, i).root_cause == root_cause)
            return &g_array_index(resource->routes, Route, i);
    return NULL;
}

static void arrive(GArray *queue, PlanResource *resource, Route route)
{
    if (!resource->routes)
        resource->routes = g_array_new(FALSE, FALSE, sizeof(Route));
    if (resource->routes->len == MAX_ROUTES || route_to(resource, route.root_cause))
        return;
    g_array_append_val(resource->routes, route);
    g_array_append_vals(queue, &(Arrival){resource, route}, 1);
}

static void add_consequence(GHashTable *consequences, const PlanResource *upstream,
                            Consequence consequence)
{
    GArray *list = g_hash_table_lookup(consequences, upstream);
    if (!list) {
        list = g_array_new(FALSE, FALSE, sizeof(Consequence));
        g_hash_table_insert(consequences, (gpointer)upstream, list);
    }
    g_array_append_val(list, consequence);
}

/* One breadth-first search from all roots at once, so each route is a shortest one. */
void routes_find(Plan *plan)
{
    g_autoptr(GHashTable) consequences =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Arrival));

    FOR_EACH (PlanResource, resource, plan->resources) {
        FOR_EACH (const Cause, cause, resource->causes) {
            const PlanResource *upstream = upstream_of(plan, cause);
            if (upstream)
                add_consequence(consequences, upstream, (Consequence){resource, cause});
            else
                arrive(queue, resource, (Route){resource, cause, cause, 0});
        }
    }
    for (guint i = 0; i < queue->len; i++) {
        Arrival arrival = g_array_index(queue, Arrival, i);
        const GArray *list = g_hash_table_lookup(consequences, arrival.resource);
        arrival.route.distance++;
        for (guint j = 0; list && j < list->len; j++) {
            const Consequence *consequence = &g_array_index(list, Consequence, j);
            arrival.route.first = consequence->cause;
            arrive(queue, consequence->resource, arrival.route);
        }
    }
}

GArray *plan_why(const Plan *plan, const PlanResource *resource, const Route *route)
{
    GArray *links = g_array_sized_new(FALSE, FALSE, sizeof(WhyLink), route->distance + 1);
    while (route) {
        g_array_append_vals(links, &(WhyLink){resource, route->first}, 1);
        resource = route->distance ? upstream_of(plan, route->first) : NULL;
        route = resource ? route_to(resource, route->root_cause) : NULL;
    }
    return links;
}
