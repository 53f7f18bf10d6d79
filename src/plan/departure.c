#include "plan/departure.h"

#include "base/each.h"
#include "base/path.h"
#include "base/secrets.h"
#include "base/value_json.h"

static gboolean is_milder(Action action, Action approved)
{
    if (action == approved || action == ACTION_SAME)
        return TRUE;
    if (approved == ACTION_REPLACE)
        return action == ACTION_UPDATE || action == ACTION_CREATE;
    return action == ACTION_FORGET && approved == ACTION_DELETE;
}

typedef void (*LeafFunc)(const Value *leaf, gpointer data);

/* Visits the strings and numbers, but not those by which a provider may spell "nothing". */
static void each_leaf(const Value *value, LeafFunc visit, gpointer data)
{
    const char *text = value_string(value);
    if ((text && *text) || value_number(value) != 0)
        visit(value, data);
    for (guint i = 0; i < value_count(value); i++)
        each_leaf(value_at(value, i), visit, data);
}

static void add_if_shown(const Value *leaf, gpointer leaves)
{
    const char *text = value_string(leaf);
    if (!value_is_secret(leaf) && !(text && strstr(text, SECRET_MASK)))
        g_hash_table_add(leaves, (gpointer)leaf);
}

static void strike_out(const Value *leaf, gpointer leaves)
{
    g_hash_table_remove(leaves, leaf);
}

/* Whether all that `approved` showed is in `actual`. It may have moved, since a provider sorts and
 * merges a set's items once their unknowns are known. */
static gboolean keeps_what_was_shown(const Value *actual, const Value *approved)
{
    g_autoptr(GHashTable) leaves = g_hash_table_new((GHashFunc)value_hash, (GEqualFunc)value_equal);
    each_leaf(approved, add_if_shown, leaves);
    each_leaf(actual, strike_out, leaves);
    return g_hash_table_size(leaves) == 0;
}

/* A saved plan holds no secret or hidden value; the program's fingerprint stands in for them. */
static gboolean contradicts(const Change *actual, const Change *approved)
{
    if (actual->hidden || value_is_secret(actual->desired))
        return FALSE;
    if (value_has_unknown(approved->desired) || value_has_secret(approved->desired) ||
        value_has_secret(actual->desired))
        return !value_has_unknown(actual->desired) &&
               !keeps_what_was_shown(actual->desired, approved->desired);
    return !value_equal(actual->desired, approved->desired);
}

static gboolean is_foreseen(const PlanResource *approved, const Change *actual)
{
    /* Once an unknown is known, a provider may derive other properties from it. */
    if (value_has_unknown(approved->inputs))
        return TRUE;
    FOR_EACH (const Change, change, approved->changes)
        if (path_overlaps(change->path, actual->path))
            return TRUE;
    return FALSE;
}

static char *describe_change(const PlanResource *approved, const Change *planned,
                             const Change *actual)
{
    if (planned ? !contradicts(actual, planned) : is_foreseen(approved, actual))
        return NULL;
    if (!planned)
        return g_strdup_printf("%s: %s would change, which was not approved", approved->name,
                               actual->path);

    g_autofree char *now = value_brief(actual->desired);
    g_autofree char *then = value_brief(planned->desired);
    if (g_str_equal(now, then))
        return g_strdup_printf("%s: %s would become another value than was approved",
                               approved->name, actual->path);
    return g_strdup_printf("%s: %s would become %s, but %s was approved", approved->name,
                           actual->path, now, then);
}

static char *describe_changes(const PlanResource *approved, const GPtrArray *changes)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new(NULL, NULL);
    FOR_EACH (Change, planned, approved->changes)
        g_hash_table_insert(by_path, (gpointer)planned->path, planned);

    char *departure = NULL;
    for (guint i = 0; !departure && i < changes->len; i++) {
        const Change *actual = changes->pdata[i];
        departure = describe_change(approved, g_hash_table_lookup(by_path, actual->path), actual);
    }
    return departure;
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
    /* A create in the place of a replace lists every property, where the plan had the changed. */
    if (!changes || action == ACTION_SAME || action_removes(action) ||
        (action == ACTION_CREATE && allowed == ACTION_REPLACE))
        return NULL;
    return describe_changes(approved, changes);
}

/* The set of URNs that the plan deletes or forgets an object of. */
static GHashTable *removed_urns(const Plan *plan)
{
    GHashTable *urns = g_hash_table_new(NULL, NULL);
    FOR_EACH (const PlanStep, step, plan->steps)
        if (action_removes(step->op))
            g_hash_table_add(urns, (gpointer)step->resource->urn);
    return urns;
}

static char *describe_resource(const Plan *approved, const PlanResource *fresh)
{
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
    g_autoptr(GHashTable) removed = removed_urns(approved);
    FOR_EACH (const PlanResource, resource, fresh->resources) {
        if (resource->implicit ||
            (resource->superseded && g_hash_table_contains(removed, resource->urn)) ||
            (only_foreseeable && was_unforeseeable(approved, resource)))
            continue;
        char *departure = describe_resource(approved, resource);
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
