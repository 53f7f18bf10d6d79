#include "tests/unit/engine/audit.h"

#include "base/each.h"
#include "base/intern.h"
#include "resource/urn.h"

void audit_clear(Audit *audit)
{
    g_clear_pointer(&audit->state, snapshot_free);
    names_unref(audit->things);
    names_unref(audit->let_go);
    names_unref(audit->due);
}

static void add_id(gpointer id, G_GNUC_UNUSED gpointer thing, gpointer ids)
{
    names_add(ids, id);
}

void audit_look(Audit *audit)
{
    g_clear_pointer(&audit->state, snapshot_free);
    g_clear_pointer(&audit->things, g_ptr_array_unref);
    audit->state = store_load(audit->stage->options.store, NULL);
    g_hash_table_foreach(audit->stage->cloud->things, add_id, &audit->things);
}

static gboolean is_current(const Entry *entry)
{
    return entry_is_real(entry) && !entry->superseded;
}

static gboolean is_unretained(const Entry *entry)
{
    return is_current(entry) && !entry->options.retain_on_delete;
}

static const Entry *find_entry(const Snapshot *state, const char *id, gboolean (*is)(const Entry *))
{
    FOR_EACH (const Entry, entry, state->entries)
        if (is(entry) && g_str_equal(entry->object.id, id))
            return entry;
    return NULL;
}

const char *audit_id_of(const Audit *audit, const char *name)
{
    FOR_EACH (const Entry, entry, audit->state->entries)
        if (is_current(entry) && g_str_equal(urn_name(entry->urn), name))
            return intern(entry->object.id);
    return NULL;
}

gboolean audit_has_ghost(const Audit *audit)
{
    FOR_EACH (const Entry, entry, audit->state->entries)
        if (entry_is_real(entry) && !names_contain(audit->things, intern(entry->object.id)))
            return TRUE;
    return FALSE;
}

static void drop_id(GPtrArray *ids, const char *id)
{
    if (ids)
        g_ptr_array_remove(ids, (gpointer)id);
}

static void note_retained(Audit *audit, const Snapshot *before, const Sketch *sketch,
                          const Plan *plan)
{
    FOR_EACH (const Entry, entry, before->entries)
        if (is_current(entry) && !find_entry(before, entry->object.id, is_unretained))
            names_add(&audit->let_go, entry->object.id);
    /* The old entry goes first if the import has to wait for that, or is left out. */
    FOR_EACH (const PlanResource, row, plan->resources)
        if (row->id && sketch_imports(sketch, row->id) && row->delete_step)
            names_add(&audit->let_go, row->id);
    FOR_EACH (const PlanResource, row, plan->resources) {
        const Figure *figure = sketch_find(sketch, row->name);
        if (row->action == ACTION_REPLACE && row->id && figure && figure->retained)
            names_add(&audit->let_go, row->id);
    }
    FOR_EACH (const Entry, entry, audit->state->entries)
        if (is_current(entry))
            drop_id(audit->let_go, intern(entry->object.id));
}

static void note_due(Audit *audit, const Sketch *sketch, const Plan *plan)
{
    FOR_EACH (const PlanResource, row, plan->resources) {
        const Figure *follower = row->inputs && row->id ? sketch_find(sketch, row->name) : NULL;
        gboolean follows_any = FALSE;
        FOR_EACH (const PlanResource, other, follower ? plan->resources : NULL) {
            const Figure *leader = sketch_find(sketch, other->name);
            if (!leader || !sketch_follows(sketch, follower, leader))
                continue;
            follows_any = TRUE;
            const char *id = audit_id_of(audit, other->name);
            if (other->action == ACTION_REPLACE && id && id != intern(other->id))
                names_add(&audit->due, row->id);
        }
        if (!follows_any)
            drop_id(audit->due, intern(row->id));
    }
    FOR_EACH (const char, id, audit->things)
        if (names_contain(audit->let_go, id) || sketch_imports(sketch, id))
            drop_id(audit->due, id);
}

static gboolean plan_deletes(const Plan *plan, const char *id)
{
    FOR_EACH (const PlanStep, step, plan->steps)
        if (step->op == ACTION_DELETE && g_strcmp0(step->resource->id, id) == 0)
            return TRUE;
    return FALSE;
}

static const char *audit_delete(const Audit *audit, const Sketch *sketch, const Plan *plan,
                                const char *id)
{
    if (!plan_deletes(plan, id))
        return "only what the plan deletes is deleted";
    if (sketch_imports(sketch, id))
        return "what is imported is not deleted";
    if (names_contain(audit->let_go, id))
        return "what is retained is not deleted";
    FOR_EACH (const PlanResource, row, plan->resources)
        if (g_strcmp0(row->id, id) == 0 && !row->delete_step && !row->excluded)
            return "what the program has is not deleted";
    return NULL;
}

const char *audit_run(Audit *audit, const Sketch *sketch, const Plan *plan)
{
    g_autoptr(Snapshot) before = g_steal_pointer(&audit->state);
    g_autoptr(GPtrArray) things_before = g_steal_pointer(&audit->things);
    audit_look(audit);
    note_retained(audit, before, sketch, plan);
    note_due(audit, sketch, plan);

    FOR_EACH (const char, id, things_before) {
        const char *breach =
            names_contain(audit->things, id) ? NULL : audit_delete(audit, sketch, plan, id);
        if (breach)
            return breach;
    }
    FOR_EACH (const char, id, audit->things)
        if (!names_contain(audit->let_go, id) && !find_entry(audit->state, id, entry_is_real))
            return "no object is lost from the state";
    return NULL;
}

const char *audit_rest(const Audit *audit, const Sketch *sketch)
{
    if (g_hash_table_size(audit->stage->cloud->things) !=
        sketch_count(sketch) + (audit->let_go ? audit->let_go->len : 0))
        return "nothing is left behind";
    FOR_EACH (const Entry, entry, audit->state->entries)
        if (entry->superseded || entry->pending_replacement)
            return "no half of a replace stays in the state";
    for (guint i = 0; i < SKETCH_SIZE; i++) {
        const char *id = sketch->figures[i].import_id;
        if (id && names_contain(audit->things, id) && !find_entry(audit->state, id, is_current))
            return "an import makes no new object";
    }
    FOR_EACH (const char, id, audit->due)
        if (find_entry(audit->state, id, is_current))
            return "replaceWith is not forgotten";
    return NULL;
}
