/* What a plan puts at risk, other than by collisions. */
#include "steps/schedule.h"

#include "base/each.h"
#include "base/secrets.h"
#include "base/text.h"
#include "resource/urn.h"

static void add_under_way(Plan *plan, const Operation *operation)
{
    const char *urn = operation->entry->urn;
    Hazard *hazard = plan_add_hazard(plan, HAZARD_PENDING, TRUE, "another belay is %s %s now",
                                     operation_kind_name(operation->kind), urn_name(urn));
    if (plan_find(plan, urn))
        hazard_name_resource(hazard, plan_find(plan, urn));
    g_ptr_array_add(hazard->fixes, g_strdup("wait for it to end, and plan again"));
}

/* A create that was salvaged from a journal may have its id. */
static char *id_to_adopt(const Entry *entry)
{
    const char *id = entry->object.id;
    return id && !secrets_appear_in(id) ? shell_word(id) : g_strdup("ID");
}

static void add_pending(Plan *plan, const Operation *operation)
{
    const Entry *entry = operation->entry;
    PlanResource *row = (PlanResource *)plan_find(plan, entry->urn);
    if (!row)
        row = plan_add_resource(plan, entry->urn, urn_name(entry->urn), entry->type,
                                ACTION_UNDETERMINED);
    row->interrupted = operation_kind_name(operation->kind);

    gboolean is_create = operation->kind == OPERATION_CREATING;
    Hazard *hazard =
        plan_add_hazard(plan, HAZARD_PENDING, TRUE,
                        "a run was interrupted while %s %s, so it is unknown whether %s",
                        operation_kind_name(operation->kind), row->name,
                        is_create ? "it exists" : "that took effect");
    hazard_name_resource(hazard, row);
    g_autofree char *name = shell_word(plan_flag_name(plan, row));
    g_autofree char *id = id_to_adopt(entry);
    if (is_create)
        g_ptr_array_add(
            hazard->fixes,
            g_strdup_printf("if it exists: belay state resolve %s --adopt %s", name, id));
    g_ptr_array_add(hazard->fixes,
                    g_strdup_printf("%s: belay state resolve %s --discard",
                                    is_create ? "if it does not" : "to go by its live state",
                                    name));
}

/* Dropping the option in the same change frees a resource's own replace, but no cascade's. */
static gboolean is_protected(const Verdict *verdict, const PlanResource *row)
{
    if (!verdict_removes(verdict) || !verdict->old->options.protect || !verdict->live.id)
        return FALSE;
    return !verdict->goal || verdict->goal->options.protect || row->chosen_by == CHOSEN_BY_CASCADE;
}

static gboolean goes_down(const Schedule *schedule, const Verdict *verdict)
{
    return is_replaced_delete_first(schedule, verdict) && verdict_deletes_object(verdict);
}

/* One hazard for a replace that deletes first, and all that go down with it. */
static void add_outage(Schedule *schedule, const Verdict *root, gboolean *counted)
{
    g_autoptr(GPtrArray) down = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_ptr_array_add(down, (gpointer)root);
    FOR_EACH (const Verdict, verdict, down) {
        FOR_EACH (const Use, use, verdict->ties.users) {
            if (!use->holds || counted[use->user->index] || !goes_down(schedule, use->user))
                continue;
            counted[use->user->index] = TRUE;
            g_ptr_array_add(down, use->user);
            g_ptr_array_add(others, row_of(schedule, use->user));
        }
    }
    hazard_add_outage(schedule->plan, row_of(schedule, root), others);
}

static gboolean is_held_up_by_outage(const Schedule *schedule, const Verdict *verdict)
{
    FOR_EACH (const Use, use, verdict->ties.uses)
        if (use->holds && goes_down(schedule, use->used))
            return TRUE;
    return FALSE;
}

/* The users that are still there, and still refer to it, when its delete runs; or NULL. For each
 * verdict, `settled` has the last `used` that this has dealt with it for. */
static GPtrArray *stranded_users(const Schedule *schedule, const Verdict *used,
                                 const Verdict **settled)
{
    for (const Edge *edge = NULL; (edge = dag_in(schedule->dag, node_of(used, PART_REMOVE), edge));)
        if (edge->reason == WAIT_DEPENDENT)
            settled[((const Use *)edge->subject)->user->index] = used;

    GPtrArray *rows = NULL;
    FOR_EACH (const Use, use, used->ties.users) {
        const Verdict *user = use->user;
        if (settled[user->index] == used || !user->live.id || !user->provider ||
            (user->hidden && use->holds))
            continue;
        settled[user->index] = used;
        rows = rows ? rows : g_ptr_array_new();
        g_ptr_array_add(rows, row_of(schedule, user));
    }
    return rows;
}

static void add_stranded(Schedule *schedule, const Verdict *used, const Verdict **settled)
{
    g_autoptr(GPtrArray) users = stranded_users(schedule, used, settled);
    if (!users)
        return;
    Hazard *hazard = hazard_add_stranded(schedule->plan, row_of(schedule, used), users);
    for (guint i = 0; i < MIN(users->len, NAMES_IN_MESSAGE); i++) {
        const PlanResource *user = users->pdata[i];
        hazard_offer(hazard, schedule->plan,
                     user->action == ACTION_REPLACE ? DECISION_DELETE_FIRST : DECISION_REPLACE,
                     user);
    }
}

static void offer_to_include(const Schedule *schedule, Hazard *hazard, const PlanResource *row)
{
    const Decision *exclusion =
        choices_find(schedule->choices, DECISION_EXCLUDE, row->name, row->urn);
    g_autofree char *flag = exclusion ? decision_format(exclusion) : NULL;
    if (flag)
        g_ptr_array_add(hazard->fixes, g_strconcat("do without ", flag, NULL));
    else if (choices_have(schedule->choices, DECISION_TARGET))
        hazard_offer(hazard, schedule->plan, DECISION_TARGET, row);
}

/* What the operator has left out can neither be taken down nor move to a new object. */
static void add_left_out(Schedule *schedule, const Verdict *used)
{
    FOR_EACH (const Use, use, used->ties.users) {
        if (!use->holds || !use->user->excluded || !use->user->live.id)
            continue;
        Hazard *hazard = plan_add_hazard(schedule->plan, HAZARD_INCOMPLETE, TRUE,
                                         "%s cannot outlive %s, but is left out of the plan",
                                         use->user->name, used->name);
        hazard_name_resource(hazard, row_of(schedule, use->user));
        hazard_name_resource(hazard, row_of(schedule, used));
        offer_to_include(schedule, hazard, row_of(schedule, use->user));
        hazard_offer(hazard, schedule->plan, DECISION_EXCLUDE, row_of(schedule, used));
    }
}

static void add_hidden_users(Schedule *schedule, const Verdict *used)
{
    const PlanResource *row = row_of(schedule, used);
    const Verdict *previous = NULL;
    FOR_EACH (const Use, use, used->ties.users) {
        if (!use->holds || !use->user->hidden || !use->user->live.id || use->user == previous)
            continue;
        previous = use->user;
        Hazard *hazard =
            plan_add_hazard(schedule->plan, HAZARD_INCOMPLETE, TRUE,
                            "%s is deleted early, so %s must go first, but that is undetermined",
                            used->name, use->user->name);
        hazard_name_resource(hazard, row_of(schedule, use->user));
        hazard_name_resource(hazard, row);
        hazard_offer(hazard, schedule->plan, DECISION_DELETE_FIRST, row_of(schedule, use->user));
        if (row->action == ACTION_REPLACE && row->chosen_by != CHOSEN_BY_COLLISION)
            hazard_offer(hazard, schedule->plan, DECISION_CREATE_FIRST, row);
    }
}

static void add_maybe_incomplete(Schedule *schedule)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    FOR_EACH (const Verdict, verdict, schedule->assessment->unknowns)
        g_ptr_array_add(rows, row_of(schedule, verdict));
    if (rows->len == 0)
        return;

    g_autofree char *names = hazard_list_names(rows);
    Hazard *hazard =
        plan_add_hazard(schedule->plan, HAZARD_INCOMPLETE, FALSE,
                        "the plan may be incomplete: what the program makes inside apply() cannot "
                        "show until the outputs of %s are known",
                        names);
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        if (verdict->hidden)
            hazard_name_resource(hazard, row_of(schedule, verdict));
    hazard->averted = hazard->resources->len == 0;
    if (hazard->averted)
        hazard_name_resource(hazard, rows->pdata[0]);
}

/* One that could be updated keeps its reference to an object that is then deleted. */
static void add_left_behind(Schedule *schedule, const Verdict *used, const Verdict **settled)
{
    g_autoptr(GPtrArray) users = stranded_users(schedule, used, settled);
    FOR_EACH (const PlanResource, user, users) {
        if (!user->excluded || user->hazards & 1U << HAZARD_INCOMPLETE)
            continue;
        Hazard *hazard = plan_add_hazard(
            schedule->plan, HAZARD_OUTAGE, FALSE,
            "%s is left out of the plan, and still refers to the old %s, which is deleted",
            user->name, used->name);
        hazard_name_resource(hazard, user);
        hazard_name_resource(hazard, row_of(schedule, used));
        offer_to_include(schedule, hazard, user);
    }
}

void hazards_find(Schedule *schedule)
{
    Plan *plan = schedule->plan;
    const Baseline *baseline = schedule->assessment->evaluation->baseline;
    FOR_EACH (const Operation, operation, baseline->snapshot->operations) {
        if (baseline->is_contended)
            add_under_way(plan, operation);
        else
            add_pending(plan, operation);
    }
    add_maybe_incomplete(schedule);

    g_autofree const Verdict **settled = g_new0(const Verdict *, schedule->verdicts->len);
    g_autofree gboolean *counted = g_new0(gboolean, schedule->verdicts->len);
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        const PlanResource *row = row_of(schedule, verdict);
        if (is_protected(verdict, row))
            hazard_add_protected(plan, row);
        if (!verdict_deletes_object(verdict))
            continue;
        if (row->holds_data)
            hazard_add_data_loss(plan, row);
        if (goes_down(schedule, verdict) && !is_held_up_by_outage(schedule, verdict))
            add_outage(schedule, verdict, counted);
        add_left_out(schedule, verdict);

        if (schedule->early[node_of(verdict, PART_REMOVE)] && !verdict->old->superseded) {
            add_hidden_users(schedule, verdict);
            add_stranded(schedule, verdict, settled);
        } else if (verdict->action == ACTION_REPLACE) {
            add_left_behind(schedule, verdict, settled);
        }
    }
}
