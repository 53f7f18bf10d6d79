/* Collisions. belay cannot reorder another tool's run, so each one blocks that its order does not
 * rule out. */
#include "review/forecast/work.h"

#include "base/each.h"
#include "base/secrets.h"
#include "catalog/key_slots.h"

static gboolean makes_object(const ForeignItem *item)
{
    return item->row->action == ACTION_CREATE ||
           (item->row->action == ACTION_REPLACE && !item->adopts_new);
}

/* The node at which it gives up the key, or DAG_NONE. */
static guint releasing_node(const ForeignItem *holder, const UniqueKey *key)
{
    const PlanResource *row = holder->row;
    if (action_destroys(row->action) && !holder->keeps_old)
        return half_of(row, HALF_REMOVE);
    return row->action == ACTION_UPDATE && !keys_contain(holder->new_keys, key)
               ? half_of(row, HALF_APPLY)
               : DAG_NONE;
}

static gboolean is_overruled(const Forecast *forecast, const PlanResource *claimer)
{
    return claimer->action == ACTION_CREATE &&
           choices_strategy(forecast->choices, claimer->name, claimer->urn) ==
               STRATEGY_CREATE_FIRST;
}

static void add_standoff(Forecast *forecast, const Clash *clash)
{
    const PlanResource *claimer = clash->claimer;
    gboolean blocks = !is_overruled(forecast, claimer);
    Hazard *hazard = hazard_add_clash(forecast->plan, clash, HAZARD_COLLISION, blocks,
                                      clash->rivals ? "" : " and keeps");
    g_ptr_array_add(hazard->fixes, g_strdup("change one of them in the code"));
    if (blocks && claimer->action == ACTION_CREATE)
        hazard_offer(hazard, forecast->plan, DECISION_CREATE_FIRST, claimer);
}

static void offer_order(Forecast *forecast, Hazard *hazard, const PlanResource *holder,
                        const PlanResource *claimer)
{
    const Plan *plan = forecast->plan;
    if (holder->action == ACTION_DELETE || holder->strategy == STRATEGY_CREATE_FIRST) {
        hazard_offer(hazard, plan, DECISION_DELETE_FIRST, holder);
        return;
    }
    hazard_offer_decision(
        hazard, plan,
        &(Decision){.kind = DECISION_ORDER,
                    .op = holder->action == ACTION_UPDATE ? ACTION_UPDATE : ACTION_DELETE,
                    .name = plan_flag_name(plan, holder),
                    .other_op = forecast->nodes[half_of(claimer, HALF_APPLY)].op,
                    .other = plan_flag_name(plan, claimer)});
}

static char *describe_outcome(Forecast *forecast, const PlanResource *holder, guint release,
                              guint claim)
{
    const char *tool = tool_title(forecast->plan->tool);
    const char *claim_op = action_name(forecast->nodes[claim].op);
    const char *release_op = action_name(forecast->nodes[release].op);
    gboolean deletes = release % HALF_COUNT == HALF_REMOVE;
    gboolean claim_is_first = order_ensures(forecast, claim, release);
    g_autofree char *order =
        claim_is_first
            ? g_strdup_printf("%s runs the %s first, so it", tool, claim_op)
            : g_strdup_printf(
                  "%s runs the %s and the %s in no order, so they race: if the %s is first, it",
                  tool, claim_op, release_op, claim_op);
    if (deletes && catalog_upserts(forecast->catalog, holder->type))
        return g_strdup_printf("; %s takes over the old object, which the delete then removes: a "
                               "silent loss, since the state still lists it",
                               order);
    gboolean loses_both = deletes && !claim_is_first;
    return g_strdup_printf("; %s fails as a duplicate%s", order,
                           loses_both ? ", and the delete still runs" : "");
}

static void judge(Forecast *forecast, const ForeignItem *holder, const ForeignItem *claimer,
                  const UniqueKey *key)
{
    PlanResource *old = holder->row;
    const PlanResource *new = claimer->row;
    guint release = releasing_node(holder, key), claim = half_of(new, HALF_APPLY);
    if (release == DAG_NONE) {
        add_standoff(forecast, &(Clash){old, new, key->description, FALSE});
        return;
    }
    if (old->action == ACTION_DELETE && !old->superseded && new->action == ACTION_CREATE &&
        old->type == new->type)
        old->rename_to = new->urn;
    /* Then nothing offers create-first, which would collide. */
    if (old == new && old->strategy == STRATEGY_DELETE_FIRST && old->chosen_by == CHOSEN_BY_DEFAULT)
        old->chosen_by = CHOSEN_BY_COLLISION;
    if (order_ensures(forecast, release, claim))
        return;
    g_autofree char *outcome = describe_outcome(forecast, old, release, claim);
    Hazard *hazard = hazard_add_clash(forecast->plan, &(Clash){old, new, key->description, FALSE},
                                      HAZARD_COLLISION, !is_overruled(forecast, new), outcome);
    offer_order(forecast, hazard, old, new);
}

typedef struct {
    Forecast *forecast;
    GHashTable *slots;
    /* By a holder's index: the last claimer whose clash with it was judged. */
    const ForeignItem **judged;
} Contest;

static void judge_holders(Contest *contest, const KeySlot *slot, const ForeignItem *claimer,
                          const UniqueKey *key)
{
    FOR_EACH (const ForeignItem, holder, slot->holders) {
        if (contest->judged[holder->row->index] != claimer)
            judge(contest->forecast, holder, claimer, key);
        contest->judged[holder->row->index] = claimer;
    }
}

static void claim(Contest *contest, const ForeignItem *claimer, const UniqueKey *key)
{
    KeySlot *slot = key_slot_for(contest->slots, claimer->new_provider, key);
    const ForeignItem *rival = slot->claimer;
    if (rival && rival != claimer) {
        add_standoff(contest->forecast, &(Clash){rival->row, claimer->row, key->description, TRUE});
        return;
    }
    slot->claimer = claimer;
    judge_holders(contest, slot, claimer, key);
    /* A plan does not say which provider has an object whose block is gone. */
    judge_holders(contest, key_slot_for(contest->slots, NULL, key), claimer, key);
}

/* Pulumi blinds every secret to the same text, which must not count as one key. */
static Value *forget_blinded(const Value *value, G_GNUC_UNUSED gpointer data)
{
    return g_strcmp0(value_string(value), SECRET_MASK) == 0 ? value_new_unknown() : NULL;
}

/* Data sources have no keys: they share their types' names with what they read. */
static GPtrArray *keys_of(const Foreign *foreign, const Catalog *catalog, const ForeignItem *item,
                          const Value *properties)
{
    if (!properties || item->unmanaged)
        return NULL;
    g_autoptr(Value) known = foreign->plan->tool == TOOL_PULUMI
                                 ? value_rewrite(properties, forget_blinded, NULL)
                                 : value_ref(properties);
    return catalog_keys(catalog, item->row->type, known, NULL);
}

static gboolean wants_keys(const ForeignItem *item)
{
    return makes_object(item) || item->row->action == ACTION_UPDATE;
}

void clashes_find_keys(Foreign *stated, const Catalog *catalog)
{
    FOR_EACH (ForeignItem, item, stated->items) {
        item->old_keys = keys_of(stated, catalog, item, item->old_state);
        if (wants_keys(item))
            item->new_keys = keys_of(stated, catalog, item, item->after);
    }
}

void clashes_find(Forecast *forecast)
{
    const GPtrArray *items = forecast->foreign->items;
    g_autoptr(GHashTable) slots = key_slots_new();
    g_autofree const ForeignItem **judged = g_new0(const ForeignItem *, items->len);
    Contest contest = {forecast, slots, judged};
    FOR_EACH (ForeignItem, item, items) {
        if (item->edited) {
            g_clear_pointer(&item->new_keys, g_ptr_array_unref);
            item->new_keys = keys_of(forecast->foreign, forecast->catalog, item, item->after);
        }
        FOR_EACH (const UniqueKey, key, item->old_keys)
            g_ptr_array_add(key_slot_for(slots, item->old_provider, key)->holders, item);
    }
    FOR_EACH (const ForeignItem, item, items) {
        FOR_EACH (const UniqueKey, key, wants_keys(item) ? item->new_keys : NULL)
            if (makes_object(item) || !keys_contain(item->old_keys, key))
                claim(&contest, item, key);
    }
}
