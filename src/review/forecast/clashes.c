/* Collisions. belay cannot reorder another tool's run, so each one blocks that its order does not
 * rule out. */
#include "review/forecast/work.h"

#include "base/each.h"
#include "base/secrets.h"
#include "catalog/key_slots.h"

typedef struct {
    const Item *item;
    GPtrArray *old_keys, *new_keys;
    gconstpointer reported; /* The last Party whose clash with this one was judged. */
} Party;

static void party_clear(gpointer data)
{
    Party *party = data;
    g_clear_pointer(&party->old_keys, g_ptr_array_unref);
    g_clear_pointer(&party->new_keys, g_ptr_array_unref);
}

static gboolean makes_object(const Item *item)
{
    return item->row->action == ACTION_CREATE ||
           (item->row->action == ACTION_REPLACE && !item->adopts_new);
}

/* The node at which it gives up the key, or DAG_NONE. */
static guint releasing_node(const Party *holder, const UniqueKey *key)
{
    const PlanResource *row = holder->item->row;
    if (action_destroys(row->action) && !holder->item->keeps_old)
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

static void add_standoff(Forecast *forecast, const PlanResource *holder,
                         const PlanResource *claimer, const UniqueKey *key, gboolean rivals)
{
    gboolean blocks = !is_overruled(forecast, claimer);
    Hazard *hazard =
        hazard_add_clash(forecast->plan, &(Clash){holder, claimer, key->description, rivals},
                         HAZARD_COLLISION, blocks, rivals ? "" : " and keeps");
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

static char *describe_outcome(const Forecast *forecast, const PlanResource *holder, guint release,
                              guint claim)
{
    const char *tool = tool_title(forecast->plan->tool);
    const char *claim_op = action_name(forecast->nodes[claim].op);
    const char *release_op = action_name(forecast->nodes[release].op);
    gboolean deletes = release % HALF_COUNT == HALF_REMOVE;
    g_autofree char *order =
        order_ensures(forecast, claim, release)
            ? g_strdup_printf("%s runs the %s first, so it", tool, claim_op)
            : g_strdup_printf(
                  "%s runs the %s and the %s in no order, so they race: if the %s is first, it",
                  tool, claim_op, release_op, claim_op);
    if (deletes && catalog_upserts(forecast->catalog, holder->type))
        return g_strdup_printf("; %s takes over the old object, which the delete then removes: a "
                               "silent loss, since the state still lists it",
                               order);
    gboolean loses_both = deletes && !order_ensures(forecast, claim, release);
    return g_strdup_printf("; %s fails as a duplicate%s", order,
                           loses_both ? ", and the delete still runs" : "");
}

static void judge(Forecast *forecast, const Party *holder, const Party *claimer,
                  const UniqueKey *key)
{
    PlanResource *old = holder->item->row;
    const PlanResource *new = claimer->item->row;
    guint release = releasing_node(holder, key), claim = half_of(new, HALF_APPLY);
    if (release == DAG_NONE) {
        add_standoff(forecast, old, new, key, FALSE);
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

static void judge_holders(Forecast *forecast, const KeySlot *slot, const Party *claimer,
                          const UniqueKey *key)
{
    FOR_EACH (Party, holder, slot->holders) {
        if (holder->reported != claimer)
            judge(forecast, holder, claimer, key);
        holder->reported = claimer;
    }
}

static void claim(Forecast *forecast, GHashTable *slots, const Party *party, const UniqueKey *key)
{
    KeySlot *slot = key_slot_for(slots, party->item->new_provider, key);
    const Party *rival = slot->claimer;
    if (rival && rival != party) {
        add_standoff(forecast, rival->item->row, party->item->row, key, TRUE);
        return;
    }
    slot->claimer = party;
    judge_holders(forecast, slot, party, key);
    /* A plan does not say which provider has an object whose block is gone. */
    judge_holders(forecast, key_slot_for(slots, NULL, key), party, key);
}

/* Pulumi blinds every secret to the same text, which must not count as one key. */
static Value *forget_blinded(const Value *value, G_GNUC_UNUSED gpointer data)
{
    return g_strcmp0(value_string(value), SECRET_MASK) == 0 ? value_new_unknown() : NULL;
}

/* Data sources have no keys: they share their types' names with what they read. */
static GPtrArray *keys_of(const Forecast *forecast, const Item *item, const Value *properties)
{
    if (!properties || item->unmanaged)
        return NULL;
    g_autoptr(Value) known = forecast->plan->tool == TOOL_PULUMI
                                 ? value_rewrite(properties, forget_blinded, NULL)
                                 : value_ref(properties);
    return catalog_keys(forecast->catalog, item->row->type, known, NULL);
}

void clashes_find(Forecast *forecast)
{
    g_autoptr(GArray) array = g_array_new(FALSE, TRUE, sizeof(Party));
    g_array_set_clear_func(g_array_set_size(array, forecast->foreign->items->len), party_clear);
    Party *parties = (Party *)array->data;
    g_autoptr(GHashTable) slots = key_slots_new();
    FOR_EACH (const Item, item, forecast->foreign->items) {
        Party *party = &parties[item_index];
        party->item = item;
        party->old_keys = keys_of(forecast, item, item->old_state);
        if (makes_object(item) || item->row->action == ACTION_UPDATE)
            party->new_keys = keys_of(forecast, item, item->after);
        FOR_EACH (const UniqueKey, key, party->old_keys)
            g_ptr_array_add(key_slot_for(slots, item->old_provider, key)->holders, party);
    }
    for (guint i = 0; i < array->len; i++)
        FOR_EACH (const UniqueKey, key, parties[i].new_keys)
            if (makes_object(parties[i].item) || !keys_contain(parties[i].old_keys, key))
                claim(forecast, slots, &parties[i], key);
}
