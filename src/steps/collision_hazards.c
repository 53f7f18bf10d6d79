/* Tells the operator of each collision: how the plan avoids it, or what must be chosen. */
#include "steps/schedule.h"

#include "base/each.h"
#include "base/text.h"
#include "resource/notes.h"

static Hazard *add_as(Schedule *schedule, const Collision *collision, HazardKind kind,
                      gboolean blocking, const char *rest)
{
    Clash clash = {row_of(schedule, collision->holder), row_of(schedule, collision->claimer),
                   collision->key->description, collision->rivals};
    return hazard_add_clash(schedule->plan, &clash, kind, blocking, rest);
}

static Hazard *add(Schedule *schedule, const Collision *collision, gboolean blocking,
                   const char *rest)
{
    return add_as(schedule, collision, HAZARD_COLLISION, blocking, rest);
}

static gboolean operator_allows_delete(const Schedule *schedule, const Verdict *verdict)
{
    for (const Edge *edge = NULL;
         (edge = dag_out(schedule->dag, node_of(verdict, PART_REMOVE), edge));)
        if (edge->reason == WAIT_OPERATOR)
            return TRUE;
    return FALSE;
}

static void add_released(Schedule *schedule, const Collision *collision)
{
    const Verdict *holder = collision->holder;
    const PlanResource *row = row_of(schedule, holder);
    if (g_hash_table_contains(schedule->deadlocked, collision)) {
        Hazard *hazard = add(schedule, collision, TRUE,
                             "; each waits for another to go first, so one must be replaced");
        hazard_offer(hazard, schedule->plan, DECISION_REPLACE,
                     holder->action == ACTION_UPDATE ? row : row_of(schedule, collision->claimer));
    } else if (holder->action == ACTION_DELETE && row->holds_data &&
               !operator_allows_delete(schedule, holder)) {
        Hazard *hazard = add(schedule, collision, TRUE,
                             "; choose to rename it, or to delete it and its data first");
        hazard_offer(hazard, schedule->plan, DECISION_DELETE_FIRST, row);
    } else {
        add(schedule, collision, FALSE,
            verdict_removes(holder) ? ", so the delete comes first"
                                    : ", so that update comes first")
            ->averted = !holder->ties.rename_to;
    }
}

static void add_collision(Schedule *schedule, const Collision *collision)
{
    const PlanResource *claimer = row_of(schedule, collision->claimer);
    if (is_overruled(schedule, collision)) {
        add(schedule, collision, FALSE, "; you overruled that, so the provider may refuse it");
    } else if (collision->released) {
        add_released(schedule, collision);
    } else if (collision->holder->hidden) {
        Hazard *hazard =
            add_as(schedule, collision, HAZARD_INCOMPLETE, TRUE, ", and that is undetermined");
        hazard_offer(hazard, schedule->plan, DECISION_DELETE_FIRST,
                     row_of(schedule, collision->holder));
    } else {
        Hazard *hazard = add(schedule, collision, TRUE, collision->rivals ? "" : " and keeps");
        g_ptr_array_add(hazard->fixes,
                        g_strdup("change one of them in the program; or, if they can share it:"));
        hazard_offer(hazard, schedule->plan, DECISION_CREATE_FIRST, claimer);
    }
}

static const char *doubted_by(const Verdict *verdict)
{
    return value_string(value_get(verdict->old->context, CONTEXT_SAME_ID_AS));
}

/* Its entry is in doubt, and either stays or is how others know the object. */
static gboolean is_doubted_and_needed(const Verdict *verdict)
{
    return doubted_by(verdict) && verdict->old->object.id && entry_is_real(verdict->old) &&
           !verdict_deletes_object(verdict) && (!verdict_removes(verdict) || verdict->ties.users);
}

/* By label, the Verdicts that keep or import an object which another entry may have too. */
static GHashTable *index_possible_twins(const Schedule *schedule)
{
    GHashTable *twins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Verdict, verdict, schedule->verdicts) {
        if (!verdict->old && verdict->goal->options.import_id)
            g_hash_table_insert(twins, object_label(verdict->type, verdict_claimed_id(verdict)),
                                verdict);
        else if (verdict->old && is_doubted_and_needed(verdict))
            g_hash_table_insert(twins, object_label(verdict->type, verdict->old->object.id),
                                verdict);
    }
    return twins;
}

static void add_possible_twin(Schedule *schedule, const Verdict *verdict, GHashTable *twins)
{
    g_autofree char *label =
        g_hash_table_size(twins) > 0 ? object_label(verdict->type, verdict->old->object.id) : NULL;
    const Verdict *twin = label ? g_hash_table_lookup(twins, label) : NULL;
    const char *other = twin ? twin->name : doubted_by(verdict);
    if (!other || operator_strategy(schedule, verdict) == STRATEGY_DELETE_FIRST ||
        catalog_is_virtual(schedule->assessment->evaluation->baseline->catalog, verdict->type))
        return;

    const PlanResource *row = row_of(schedule, verdict);
    Hazard *hazard =
        plan_add_hazard(schedule->plan, HAZARD_COLLISION, TRUE,
                        "the old %s has the same id as %s%s, so deleting it may delete that",
                        verdict->name, twin && twin->old ? "" : "the new ", other);
    g_autofree char *name = shell_word(plan_flag_name(schedule->plan, row));
    hazard_name_resource(hazard, row);
    g_ptr_array_add(hazard->fixes,
                    g_strdup_printf("if they are one object: belay state rm %s%s; if they are two:",
                                    name, verdict->old->superseded ? " --superseded" : ""));
    hazard_offer(hazard, schedule->plan, DECISION_DELETE_FIRST, row);
}

void hazards_find_collisions(Schedule *schedule)
{
    const GArray *collisions = schedule->assessment->collisions;
    const Collision *previous = NULL;
    for (guint i = 0; i < collisions->len; i++) {
        const Collision *collision = &g_array_index(collisions, Collision, i);
        if (!previous || previous->claimer != collision->claimer ||
            previous->holder != collision->holder)
            add_collision(schedule, collision);
        previous = collision;
    }
    g_autoptr(GHashTable) twins = index_possible_twins(schedule);
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        if (verdict_deletes_object(verdict))
            add_possible_twin(schedule, verdict, twins);
}
