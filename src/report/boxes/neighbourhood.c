#include "report/boxes/neighbourhood.h"

#include "base/each.h"
#include "plan/routes.h"
#include "plan/trace.h"
#include "report/drawn_dag.h"

enum {
    MAX_CAUSES = 11,
    MAX_PER_DIRECTION = (MAX_MEMBERS - 1 - MAX_CAUSES) / 2,
};

/* What it costs to step onto a resource. The cheapest to reach are drawn. */
enum {
    COST_BLAST = 1,
    COST_CHANGED = 2,
    COST_UNCHANGED = 5,
};

/* What is known of each resource of the plan. */
typedef struct {
    guint cost;
    guint8 member; /* Its index, plus one. */
    guint8 seen;
    guint8 cause;
    guint8 blast;
} Note;

typedef struct {
    Note *notes;
    const PlanResource **queue;
} Survey;

typedef struct {
    const PlanResource *resource;
    guint cost;
    Direction direction;
} Candidate;

/* Cheapest first. */
typedef struct {
    Candidate candidates[MAX_MEMBERS];
    guint count;
} Shortlist;

/* Among equals, the earlier offer wins. */
static void shortlist_offer(Shortlist *list, guint limit, Candidate candidate)
{
    if (list->count == limit && list->candidates[limit - 1].cost <= candidate.cost)
        return;
    list->count = MIN(list->count + 1, limit);
    guint at = list->count - 1;
    for (; at > 0 && list->candidates[at - 1].cost > candidate.cost; at--)
        list->candidates[at] = list->candidates[at - 1];
    list->candidates[at] = candidate;
}

static guint step_cost(const PlanResource *resource, const Note *note)
{
    if (note->blast || note->cause)
        return COST_BLAST;
    return resource->action == ACTION_SAME ? COST_UNCHANGED : COST_CHANGED;
}

/* Counts all that lies in one direction, and offers the best of it to `chosen`. */
static Tally explore(const Survey *survey, const PlanResource *centre, Direction direction,
                     Shortlist *chosen)
{
    Shortlist best = {0};
    Tally tally = {0};
    survey->queue[0] = centre;
    for (guint next = 0; next <= tally.all; next++) {
        const PlanResource *from = survey->queue[next];
        const GPtrArray *others = direction == UPSTREAM ? from->dependencies : from->dependents;
        FOR_EACH (const PlanResource, other, others) {
            Note *note = &survey->notes[other->index];
            if (note->seen || other->implicit)
                continue;
            note->seen = TRUE;
            note->cost = survey->notes[from->index].cost + step_cost(other, note);
            survey->queue[++tally.all] = other;
            tally.changed += other->action != ACTION_SAME;
            if (!note->cause)
                shortlist_offer(&best, MAX_PER_DIRECTION,
                                (Candidate){other, note->cost, direction});
        }
    }
    for (guint i = 0; i < best.count; i++)
        shortlist_offer(chosen, MAX_MEMBERS, best.candidates[i]);
    return tally;
}

/* The resources from the centre to its nearest root cause, as far as they could be drawn. */
static GPtrArray *find_way(Neighbourhood *out, const Plan *plan, const PlanResource *centre)
{
    GPtrArray *way = g_ptr_array_new();
    g_ptr_array_add(way, (gpointer)centre);
    const Route *route = trace_route(centre);
    if (!route)
        return way;

    out->root = route->root == centre ? NULL : route->root;
    g_autoptr(GArray) links = plan_why(plan, centre, route);
    for (guint i = 0; i < links->len && way->len <= MAX_CAUSES; i++) {
        const PlanResource *resource = g_array_index(links, WhyLink, i).resource;
        if (!g_ptr_array_find(way, resource, NULL))
            g_ptr_array_add(way, (gpointer)resource);
    }
    return way;
}

static void add_member(Neighbourhood *out, const Survey *survey, const Candidate *candidate)
{
    Note *note = &survey->notes[candidate->resource->index];
    Set member = SET_OF(out->count);
    out->members[out->count].resource = candidate->resource;
    note->member = ++out->count;
    out->upstream |= candidate->direction == UPSTREAM ? member : 0;
    out->cause |= note->cause ? member : 0;
    out->blast |= note->blast ? member : 0;
}

static void link_members(Neighbourhood *out, const Survey *survey, const GPtrArray *way)
{
    for (guint i = 0; i + 1 < way->len; i++) {
        const PlanResource *effect = way->pdata[i];
        const PlanResource *cause = way->pdata[i + 1];
        NearResource *member = &out->members[survey->notes[effect->index].member - 1];
        member->needs = member->caused_by = SET_OF(survey->notes[cause->index].member - 1);
    }
    for (guint i = 0; i < out->count; i++) {
        FOR_EACH (const PlanResource, dependency, out->members[i].resource->dependencies) {
            guint member = survey->notes[dependency->index].member;
            out->members[i].needs |= member ? SET_OF(member - 1) : 0;
        }
    }
}

/* Also drops any edge that would close a cycle. */
static void order_members(Neighbourhood *out)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(DrawnEdge));
    for (guint i = 0; i < out->count; i++) {
        if (i == 0 || out->upstream & SET_OF(i))
            out->members[i].needs &= out->upstream;
        FOR_EACH_IN (dependency, out->members[i].needs)
            g_array_append_val(edges, ((DrawnEdge){dependency, i}));
    }
    g_autoptr(DrawnDag) dag = drawn_dag_new(out->count, edges);
    Set earlier = 0;
    for (guint i = 0; i < out->count; i++) {
        out->order[i] = dag->order[i];
        out->members[dag->order[i]].needs &= earlier;
        earlier |= SET_OF(dag->order[i]);
    }
}

void neighbourhood_find(Neighbourhood *out, const Plan *plan, const PlanResource *centre)
{
    *out = (Neighbourhood){0};
    g_autofree Note *notes = g_new0(Note, plan->resources->len);
    g_autofree const PlanResource **queue = g_new(const PlanResource *, plan->resources->len);
    Survey survey = {notes, queue};
    Shortlist chosen = {0};

    /* A long way to the root must leave room for the nearest effects. */
    g_autoptr(GPtrArray) way = find_way(out, plan, centre);
    FOR_EACH (const PlanResource, resource, way) {
        notes[resource->index].cause = TRUE;
        Candidate candidate = {resource, resource_index > 1 ? COST_CHANGED : 0,
                               resource == centre ? DOWNSTREAM : UPSTREAM};
        shortlist_offer(&chosen, MAX_MEMBERS, candidate);
    }
    notes[centre->index].seen = TRUE;
    g_autofree guint8 *traces = trace_from(plan, centre);
    for (guint i = 0; i < plan->resources->len; i++)
        notes[i].blast = traces[i] == TRACE_SELF || traces[i] == TRACE_BLAST;
    out->totals[UPSTREAM] = explore(&survey, centre, UPSTREAM, &chosen);
    out->totals[DOWNSTREAM] = explore(&survey, centre, DOWNSTREAM, &chosen);

    for (guint i = 0; i < chosen.count; i++)
        add_member(out, &survey, &chosen.candidates[i]);
    link_members(out, &survey, way);
    order_members(out);
}
