#include "plan/routes.h"

#include "base/each.h"

/* A resource keeps the routes to its nearest roots, and no more than this. */
#define MAX_ROUTES 16

/* A resource whose cause `cause` is another's change. */
typedef struct {
    PlanResource *resource;
    const Cause *cause;
    guint next; /* Of the same change, from 1; or 0. */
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
    for (guint i = 0; i < resource->route_count; i++)
        if (resource->routes[i].root_cause == root_cause)
            return &resource->routes[i];
    return NULL;
}

static void arrive(GArray *queue, PlanResource *resource, Route route)
{
    if (resource->route_count == MAX_ROUTES || route_to(resource, route.root_cause))
        return;
    resource->routes = g_renew(Route, resource->routes, resource->route_count + 1);
    resource->routes[resource->route_count++] = route;
    g_array_append_vals(queue, &(Arrival){resource, route}, 1);
}

/* One breadth-first search from all roots at once, so each route is a shortest one. */
void routes_find(Plan *plan)
{
    guint count = plan->resources->len;
    g_autofree guint *first = g_new0(guint, count); /* Each resource's first consequence. */
    g_autofree guint *last = g_new0(guint, count);
    g_autoptr(GArray) consequences = g_array_new(FALSE, FALSE, sizeof(Consequence));
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Arrival));

    FOR_EACH (PlanResource, resource, plan->resources) {
        FOR_EACH (const Cause, cause, resource->causes) {
            const PlanResource *upstream = upstream_of(plan, cause);
            if (!upstream) {
                arrive(queue, resource, (Route){resource, cause, cause, 0});
                continue;
            }
            g_array_append_vals(consequences, &(Consequence){resource, cause, 0}, 1);
            guint previous = last[upstream->index];
            if (previous)
                g_array_index(consequences, Consequence, previous - 1).next = consequences->len;
            else
                first[upstream->index] = consequences->len;
            last[upstream->index] = consequences->len;
        }
    }
    for (guint i = 0; i < queue->len; i++) {
        Arrival arrival = g_array_index(queue, Arrival, i);
        arrival.route.distance++;
        for (guint next = first[arrival.resource->index]; next;) {
            const Consequence *consequence = &g_array_index(consequences, Consequence, next - 1);
            arrival.route.first = consequence->cause;
            arrive(queue, consequence->resource, arrival.route);
            next = consequence->next;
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
