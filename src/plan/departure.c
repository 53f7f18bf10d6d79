#include "plan/departure.h"

#include "base/each.h"
#include "base/path.h"
#include "base/value_json.h"

static gboolean is_milder(Action action, Action approved)
{
    if (action == approved || action == ACTION_SAME)
        return TRUE;
    if (approved == ACTION_REPLACE)
        return action == ACTION_UPDATE || action == ACTION_CREATE;
    return action == ACTION_FORGET && approved == ACTION_DELETE;
}

static const Change *find_change(const GPtrArray *changes, const char *path)
{
    FOR_EACH (const Change, change, changes)
        if (change->path == path)
            return change;
    return NULL;
}

/* A saved plan holds no secret's value; the program's fingerprint stands in for it. */
static gboolean contradicts(const Change *actual, const Change *approved)
{
    if (value_has_secret(actual->desired) || value_has_secret(approved->desired) || actual->hidden)
        return FALSE;
    return !value_has_unknown(approved->desired) &&
           !value_equal(actual->desired, approved->desired);
}

static gboolean is_foreseen(const PlanResource *approved, const Change *actual)
{
    FOR_EACH (const Change, change, approved->changes)
        if (path_overlaps(change->path, actual->path))
            return TRUE;
    /* Once an unknown is known, a provider may derive other properties from it. */
    return value_has_unknown(approved->inputs);
}

static char *describe_change(const PlanResource *approved, const Change *actual)
{
    const Change *planned = find_change(approved->changes, actual->path);
    if (planned ? !contradicts(actual, planned) : is_foreseen(approved, actual))
        return NULL;
    if (!planned)
        return g_strdup_printf("%s: %s would change, which was not approved", approved->name,
                               actual->path);

    g_autofree char *now = value_brief(actual->desired);
    g_autofree char *then = value_brief(planned->desired);
    return g_strdup_printf("%s: %s would become %s, but %s was approved", approved->name,
                           actual->path, now, then);
}

char *departure_describe(const PlanResource *approved, const char *name, Action action,
                         const GPtrArray *changes)
{
    Action allowed = approved ? approved->action : ACTION_SAME;
    if (!is_milder(action, allowed)) {
        const Change *first = each_at(changes, 0);
        gboolean is_forced = first && first->forces_replace;
        return g_strdup_printf(
            "%s: now needs %s%s%s, but %s was approved", name, action_name(action),
            is_forced ? " because of " : "", is_forced ? first->path : "",
            allowed == ACTION_SAME || allowed == ACTION_UNDETERMINED ? "no change"
                                                                     : action_name(allowed));
    }
    if (action != allowed || action == ACTION_SAME || action_removes(action))
        return NULL;

    FOR_EACH (const Change, change, changes) {
        char *departure = describe_change(approved, change);
        if (departure)
            return departure;
    }
    return NULL;
}

static gboolean had_superseded(const Plan *plan, const char *urn)
{
    FOR_EACH (const PlanStep, step, plan->steps)
        if (action_removes(step->op) && step->resource->urn == urn)
            return TRUE;
    return FALSE;
}

static char *describe_resource(const Plan *approved, const PlanResource *fresh)
{
    if (fresh->implicit || (fresh->superseded && had_superseded(approved, fresh->urn)))
        return NULL;

    const PlanResource *planned = plan_find(approved, fresh->urn);
    if (planned && planned->action == ACTION_REPLACE && fresh->action == ACTION_REPLACE &&
        planned->strategy != fresh->strategy)
        return g_strdup_printf("%s: would be replaced %s, but %s was approved", fresh->name,
                               strategy_name(fresh->strategy), strategy_name(planned->strategy));
    return departure_describe(planned, fresh->name, fresh->action, fresh->changes);
}

static gboolean was_unforeseeable(const Plan *approved, const PlanResource *fresh)
{
    const PlanResource *planned = plan_find(approved, fresh->urn);
    return planned ? planned->action == ACTION_UNDETERMINED : !action_destroys(fresh->action);
}

static GPtrArray *list_departures(const Plan *approved, const Plan *fresh,
                                  gboolean only_foreseeable)
{
    GPtrArray *departures = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const PlanResource, resource, fresh->resources) {
        char *departure = only_foreseeable && was_unforeseeable(approved, resource)
                              ? NULL
                              : describe_resource(approved, resource);
        if (departure)
            g_ptr_array_add(departures, departure);
    }
    return departures;
}

GPtrArray *plan_departures(const Plan *approved, const Plan *fresh)
{
    return list_departures(approved, fresh, FALSE);
}

GPtrArray *plan_departures_foreseeable(const Plan *approved, const Plan *fresh)
{
    return list_departures(approved, fresh, TRUE);
}
