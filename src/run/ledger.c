#include "run/ledger.h"

#include "base/each.h"
#include "base/intern.h"
#include "resource/keeping.h"
#include "resource/notes.h"
#include "resource/overlay.h"
#include "resource/urn.h"

struct Ledger {
    const Baseline *baseline;
    Store *store;
    GHashTable *by_key;           /* Owns the entries. */
    GHashTable *by_urn;           /* Those that are not superseded. */
    GHashTable *by_patch;         /* From the interned id of each patch that is on one. */
    GHashTable *former_providers; /* The interned ids of the configurations set aside. */
    gboolean removed_any;
};

static void forget(Ledger *ledger, gint64 key)
{
    const Entry *entry = g_hash_table_lookup(ledger->by_key, &key);
    if (!entry)
        return;
    if (g_hash_table_lookup(ledger->by_urn, entry->urn) == entry)
        g_hash_table_remove(ledger->by_urn, entry->urn);
    const char *patch_id = NULL;
    for (guint i = 0; (patch_id = overlay_patch_id_at(entry->patches, i)); i++)
        if (g_hash_table_lookup(ledger->by_patch, patch_id) == entry)
            g_hash_table_remove(ledger->by_patch, patch_id);
    g_hash_table_remove(ledger->by_key, &key);
}

static void keep(Ledger *ledger, Entry *entry)
{
    forget(ledger, entry->key);
    g_hash_table_insert(ledger->by_key, &entry->key, entry);
    if (!entry->superseded)
        g_hash_table_insert(ledger->by_urn, (gpointer)entry->urn, entry);
    const char *patch_id = NULL;
    for (guint i = 0; (patch_id = overlay_patch_id_at(entry->patches, i)); i++)
        g_hash_table_insert(ledger->by_patch, (gpointer)patch_id, entry);
}

static void write_entry(Ledger *ledger, Entry *entry)
{
    const Entry *current = ledger_current(ledger, entry);
    if (current && entry_identical(current, entry)) {
        entry_unref(entry);
        return;
    }
    store_put(ledger->store, entry);
    keep(ledger, entry);
}

static GPtrArray *all_entries(const Ledger *ledger)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_unref);
    GHashTableIter iter;
    gpointer entry = NULL;
    g_hash_table_iter_init(&iter, ledger->by_key);
    while (g_hash_table_iter_next(&iter, NULL, &entry))
        g_ptr_array_add(entries, entry_ref(entry));
    return entries;
}

static void rename_all(Ledger *ledger, GHashTable *renames)
{
    g_autoptr(GPtrArray) entries = g_hash_table_size(renames) ? all_entries(ledger) : NULL;
    FOR_EACH (const Entry, entry, entries) {
        Entry *renamed = entry_rename(entry, renames);
        if (renamed)
            write_entry(ledger, renamed);
    }
}

/* A patch may come off before its target registers, and must start from the live object. */
static void refresh_patched(Ledger *ledger, const Verdict *verdict)
{
    if (!verdict->old || !verdict->old->patches || !verdict->live.id)
        return;
    Entry *entry = entry_copy(ledger_current(ledger, verdict->old));
    object_assign(&entry->object, &verdict->live);
    write_entry(ledger, entry);
}

/* Only the option import shows that two entries have one object. The next program may have dropped
 * that option, so the old entry is marked. */
static void note_taken_over(Ledger *ledger, const Verdict *verdict)
{
    const Verdict *heir = verdict->terms.taken_over_by;
    if (heir && heir->old && entry_is_real(verdict->old) && !verdict->old->external)
        write_entry(ledger, entry_in_doubt(ledger_current(ledger, verdict->old), heir->name));
}

/* A superseded copy of a provider's entry, under an id of its own. */
static const char *set_aside(Ledger *ledger, const Entry *provider)
{
    Entry *former = entry_supersede(provider);
    former->key = 0;
    g_free(former->object.id);
    former->object.id = g_uuid_string_random();
    write_entry(ledger, former);
    const char *id = intern(former->object.id);
    g_hash_table_add(ledger->former_providers, (gpointer)id);
    return id;
}

/* From the entry of each provider whose stored configuration may not last, to its Verdict. */
static GHashTable *index_changing_providers(const GPtrArray *verdicts)
{
    GHashTable *changing = g_hash_table_new(NULL, NULL);
    FOR_EACH (Verdict, verdict, verdicts)
        if (verdict->old && type_is_provider(verdict->type) &&
            (verdict_removes(verdict) ||
             (verdict->action == ACTION_UPDATE &&
              !value_equal(verdict->old->object.inputs, verdict->result.inputs))))
            g_hash_table_insert(changing, (gpointer)verdict->old, verdict);
    return changing;
}

/* Whether the only configuration that is known to find the object may go before its entry. */
static gboolean needs_former_provider(const Verdict *verdict, const Verdict *provider)
{
    gboolean may_be_overwritten =
        provider->action == ACTION_UPDATE || provider->implicit || !provider->certain;
    /* Its entry stays until its owner is deleted, which the provider's delete does not wait for. */
    if (verdict->ties.owner && verdict_removes(provider))
        return TRUE;
    /* A provider's own delete waits for those of its objects. */
    if (!may_be_overwritten)
        return !verdict_removes(verdict);
    return verdict->moved || verdict->excluded || verdict->blind ||
           verdict->kin.provider != provider;
}

/* Otherwise a run that ends before it has dealt with such an object would leave the next one to
 * take it for gone. */
static void keep_former_providers(Ledger *ledger, const GPtrArray *verdicts)
{
    g_autoptr(GHashTable) changing = index_changing_providers(verdicts);
    g_autoptr(GHashTable) former_ids = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Verdict, verdict, g_hash_table_size(changing) ? verdicts : NULL) {
        if (!verdict->old || !entry_is_real(verdict->old))
            continue;
        const Entry *provider = baseline_provider_entry(ledger->baseline, verdict->old);
        const Verdict *on_provider = g_hash_table_lookup(changing, provider);
        if (!on_provider || !needs_former_provider(verdict, on_provider))
            continue;
        if (!g_hash_table_contains(former_ids, provider))
            g_hash_table_insert(former_ids, (gpointer)provider,
                                (gpointer)set_aside(ledger, provider));
        Entry *entry = entry_copy(ledger_current(ledger, verdict->old));
        entry->provider_id = g_hash_table_lookup(former_ids, provider);
        write_entry(ledger, entry);
    }
}

Ledger *ledger_new(const Assessment *assessment)
{
    const Baseline *baseline = assessment->evaluation->baseline;
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .baseline = baseline,
        .store = baseline->setup.store,
        .by_key =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)entry_unref),
        .by_urn = g_hash_table_new(NULL, NULL),
        .by_patch = g_hash_table_new(NULL, NULL),
        .former_providers = g_hash_table_new(NULL, NULL),
    };
    FOR_EACH (const Entry, entry, baseline->snapshot->entries)
        keep(ledger, entry_ref(entry));
    if (baseline->program && !ledger_find(ledger, baseline->root_urn))
        write_entry(ledger, entry_new(baseline->root_urn));
    keep_former_providers(ledger, assessment->verdicts);

    g_autoptr(GHashTable) renames = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Verdict, verdict, assessment->verdicts) {
        refresh_patched(ledger, verdict);
        note_taken_over(ledger, verdict);
        if (verdict->old && verdict->old->urn != verdict->urn)
            g_hash_table_insert(renames, (gpointer)verdict->old->urn, (gpointer)verdict->urn);
    }
    rename_all(ledger, renames);
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_hash_table_unref(ledger->former_providers);
    g_hash_table_unref(ledger->by_patch);
    g_hash_table_unref(ledger->by_urn);
    g_hash_table_unref(ledger->by_key);
    g_free(ledger);
}

const Entry *ledger_current(const Ledger *ledger, const Entry *stored)
{
    return stored ? g_hash_table_lookup(ledger->by_key, &stored->key) : NULL;
}

const Entry *ledger_find(const Ledger *ledger, const char *urn)
{
    return g_hash_table_lookup(ledger->by_urn, urn);
}

const Entry *ledger_find_patched(const Ledger *ledger, const char *patch_id)
{
    return g_hash_table_lookup(ledger->by_patch, intern(patch_id));
}

void ledger_take(Ledger *ledger, Entry *entry)
{
    const Entry *earlier = entry->key ? NULL : ledger_find(ledger, entry->urn);
    if (earlier)
        write_entry(ledger, entry_giving_way(earlier, entry));
    write_entry(ledger, entry);
}

void ledger_remove(Ledger *ledger, const Entry *entry)
{
    store_remove(ledger->store, entry);
    forget(ledger, entry->key);
    ledger->removed_any = TRUE;
}

void ledger_set_outputs(Ledger *ledger, const char *urn, const Value *outputs)
{
    const Entry *current = ledger_find(ledger, urn);
    if (!current)
        return;
    Entry *entry = entry_copy(current);
    value_assign(&entry->object.outputs, outputs_to_store(current->object.outputs, outputs));
    write_entry(ledger, entry);
}

static void drop_dangling_references(Ledger *ledger)
{
    g_autoptr(GHashTable) gone = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) entries = all_entries(ledger);
    FOR_EACH (const Entry, entry, ledger->baseline->snapshot->entries)
        g_hash_table_insert(gone, (gpointer)entry->urn, NULL);
    FOR_EACH (const Entry, entry, entries)
        g_hash_table_remove(gone, entry->urn);
    rename_all(ledger, gone);
}

/* Whether no step stands for a provider's entry, so that it goes once nothing uses it. */
static gboolean lapses(const Ledger *ledger, const Entry *provider, const Evaluation *evaluation)
{
    if (provider->superseded)
        return urn_is_implicit(provider->urn) ||
               g_hash_table_contains(ledger->former_providers, intern(provider->object.id));
    return urn_is_implicit(provider->urn) &&
           !g_hash_table_contains(evaluation->by_urn, provider->urn);
}

static void drop_unused_providers(Ledger *ledger, const Evaluation *evaluation)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) entries = all_entries(ledger);
    FOR_EACH (const Entry, entry, entries)
        g_hash_table_add(used, (gpointer)entry->provider_id);
    FOR_EACH (const Entry, entry, entries)
        if (type_is_provider(entry->type) && lapses(ledger, entry, evaluation) &&
            !g_hash_table_contains(used, intern(entry->object.id)))
            ledger_remove(ledger, entry);
}

void ledger_tidy(Ledger *ledger, const Evaluation *evaluation)
{
    drop_unused_providers(ledger, evaluation);
    const Entry *root = ledger_find(ledger, ledger->baseline->root_urn);
    if (evaluation->options.command == COMMAND_DESTROY && root &&
        g_hash_table_size(ledger->by_key) == 1)
        ledger_remove(ledger, root);
    if (ledger->removed_any)
        drop_dangling_references(ledger);
}
