#include "tests/unit/engine/trial.h"

#include "base/each.h"
#include "base/intern.h"

#define MOST_FIXES 12
#define SAME_ID "has the same id"

guint trial_pick(Trial *trial, guint count)
{
    return g_rand_int_range(trial->random, 0, (gint32)count);
}

void trial_expect(const Trial *trial, gboolean holds, const char *what)
{
    if (holds)
        return;
    g_printerr("%s\ncalls: %s\n%s%s\n", trial->story->str, trial->stage->cloud->calls->str,
               trial->stage->cloud->refusals->str,
               trial->stage->refusal ? trial->stage->refusal : "");
    fail_msg("BELAY_SEED=%u: expected that %s", trial->seed, what);
}

static Decision random_decision(Trial *trial, const Plan *plan)
{
    const PlanStep *first = plan->steps->pdata[trial_pick(trial, plan->steps->len)];
    const PlanStep *second = plan->steps->pdata[trial_pick(trial, plan->steps->len)];
    const PlanResource *resource = first->resource;
    Decision decision = {.kind = trial_pick(trial, DECISION_COUNT), .name = resource->name};
    if (decision.kind == DECISION_ORDER)
        return (Decision){DECISION_ORDER, resource->name, second->resource->name,
                          NULL,           first->op,      second->op};
    if (resource->rename_to && decision.kind >= DECISION_RENAME)
        return (Decision){
            .kind = DECISION_RENAME, resource->name, plan_find(plan, resource->rename_to)->name};
    if (decision.kind == DECISION_RENAME || decision.kind == DECISION_IGNORE)
        decision.kind = trial_pick(trial, 2) ? DECISION_DELETE_FIRST : DECISION_CREATE_FIRST;
    return decision;
}

static gboolean warns_of(const Plan *plan, const char *words)
{
    FOR_EACH (const Hazard, hazard, plan->hazards)
        if (strstr(hazard->message, words))
            return TRUE;
    return FALSE;
}

static gboolean imports_what_another_keeps(const Trial *trial)
{
    FOR_EACH (const PlanResource, row, trial->stage->plan->resources) {
        const Figure *keeper =
            row->inputs && row->id ? sketch_find(&trial->sketch, row->name) : NULL;
        if (keeper && row->action != ACTION_REPLACE && keeper->import_id != intern(row->id) &&
            sketch_imports(&trial->sketch, row->id))
            return TRUE;
    }
    return FALSE;
}

/* To overrule a key is to say that the table is wrong, and here it is right. */
static gboolean is_sound(const Trial *trial)
{
    const Plan *plan = trial->stage->plan;
    return !warns_of(plan, "overruled") && !plan_has_errors(plan) &&
           !imports_what_another_keeps(trial);
}

static gboolean is_fair(const Trial *trial, const Decision *decision)
{
    /* This would say that the twins are two objects. */
    if (decision->kind == DECISION_DELETE_FIRST)
        return !warns_of(trial->stage->plan, SAME_ID);
    /* What is left out is not refreshed, so others would take its object to exist. */
    gboolean narrows = decision->kind == DECISION_TARGET || decision->kind == DECISION_EXCLUDE;
    return !narrows || !audit_has_ghost(trial->audit);
}

static void try_decision(Trial *trial, const Decision *decision)
{
    Stage *stage = trial->stage;
    g_autoptr(Decisions) before = g_array_ref(stage->plan->decisions);
    g_autoptr(Decisions) after = decisions_with(before, decision);
    if (stage_decide(stage, after) && !is_sound(trial))
        trial_expect(trial, stage_decide(stage, before) != NULL, "a decision can be undone");
}

void trial_write_program(Trial *trial)
{
    g_autofree char *yaml = sketch_yaml(&trial->sketch);
    g_string_append_printf(trial->story, "\n%s", yaml);
    stage_program(trial->stage, yaml);
}

/* An import is refused if its object is out of sight or would be replaced. */
static void drop_imports(Trial *trial)
{
    for (guint i = 0; i < SKETCH_SIZE; i++)
        trial->sketch.figures[i].import_id = NULL;
    if (trial->stage->options.command == COMMAND_UP)
        trial_write_program(trial);
}

static void plan_afresh(Trial *trial)
{
    Stage *stage = trial->stage;
    if (stage_decide(stage, NULL) && is_sound(trial))
        return;
    drop_imports(trial);
    trial_expect(trial, stage_decide(stage, NULL) && is_sound(trial), "the program plans");
}

/* As `belay state rm`, since two objects in this cloud never have one id. What used the twin comes
 * to use the other entry, or nothing would order their deletes. */
static void forget_twin(Trial *trial, const Hazard *hazard)
{
    const PlanResource *row = hazard->resources->pdata[0];
    gboolean superseded = strstr(hazard->fixes->pdata[0], "--superseded") != NULL;
    const char *urn = row->renamed_from ? row->renamed_from : row->urn;
    const Entry *twin = NULL;
    const Entry *other = NULL;
    FOR_EACH (const Entry, entry, trial->audit->state->entries)
        if (entry_is_real(entry) && g_str_equal(entry->object.id, row->id))
            *(entry->urn == urn && entry->superseded == superseded ? &twin : &other) = entry;
    g_autoptr(GHashTable) renames = g_hash_table_new(NULL, NULL);
    if (other && !superseded)
        g_hash_table_insert(renames, (gpointer)urn, (gpointer)other->urn);
    if (!other || other->options.retain_on_delete)
        names_add(&trial->audit->let_go, row->id);

    Store *store = trial->stage->options.store;
    assert_true(store_lock(store, NULL));
    store_begin_run(store, "state rm", "");
    FOR_EACH (const Entry, entry, trial->audit->state->entries) {
        g_autoptr(Entry) user = entry->urn == urn ? NULL : entry_rename(entry, renames);
        if (user)
            store_put(store, user);
    }
    store_remove(store, twin);
    assert_true(store_end_run(store, "done", NULL));
    store_unlock(store);
    audit_look(trial->audit);
    stage_command(trial->stage, trial->stage->options.command);
}

/* Takes the way out that a blocking hazard offers, or failing that, starts over. */
static void unblock(Trial *trial)
{
    Stage *stage = trial->stage;
    for (guint i = 0; plan_is_blocked(stage->plan); i++) {
        trial_expect(trial, i < 2 * MOST_FIXES, "the fixes of its hazards unblock a plan");
        const Hazard *hazard = stage->plan->hazards->pdata[0];
        g_string_append_printf(trial->story, "blocked: %s\n", hazard->message);
        Decision fix;
        if (strstr(hazard->message, SAME_ID))
            forget_twin(trial, hazard);
        if (i == MOST_FIXES)
            drop_imports(trial);
        if (i != MOST_FIXES && decision_parse_flag(hazard->fixes->pdata[0], &fix, NULL))
            try_decision(trial, &fix);
        else
            plan_afresh(trial);
    }
}

void trial_plan(Trial *trial, guint decisions)
{
    Stage *stage = trial->stage;
    plan_afresh(trial);
    for (guint i = 0; i < decisions && stage->plan->steps->len > 0; i++) {
        Decision decision = random_decision(trial, stage->plan);
        if (is_fair(trial, &decision))
            try_decision(trial, &decision);
    }
    unblock(trial);
}
