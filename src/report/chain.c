#include "report/chain.h"

enum {
    LONGEST_CHAIN = 256,
};

Chain chain_follow(const Plan *plan, const PlanResource *resource, const Route *route)
{
    if (route->distance < LONGEST_CHAIN)
        return (Chain){plan_why(plan, resource, route), 0};
    const WhyLink ends[] = {{resource, route->first}, {route->root, route->root_cause}};
    GArray *links = g_array_new(FALSE, FALSE, sizeof(WhyLink));
    return (Chain){g_array_append_vals(links, ends, G_N_ELEMENTS(ends)), route->distance - 1};
}

void chain_clear(Chain *chain)
{
    g_array_unref(chain->links);
}
