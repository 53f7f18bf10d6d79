#include "state/snapshot.h"

#include "base/each.h"
#include "state/entry_format.h"

static const char *const operation_names[] = {
    [OPERATION_CREATING] = "creating",
    [OPERATION_UPDATING] = "updating",
    [OPERATION_DELETING] = "deleting",
    [OPERATION_READING] = "reading",
};

static void operation_free(gpointer data)
{
    Operation *operation = data;
    entry_unref(operation->entry);
    g_free(operation);
}

Snapshot *snapshot_new(void)
{
    Snapshot *snapshot = g_new0(Snapshot, 1);
    snapshot->entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_unref);
    snapshot->operations = g_ptr_array_new_with_free_func(operation_free);
    return snapshot;
}

void snapshot_free(Snapshot *snapshot)
{
    g_ptr_array_unref(snapshot->entries);
    g_ptr_array_unref(snapshot->operations);
    g_free(snapshot->revision);
    g_clear_pointer(&snapshot->extra, value_unref);
    g_free(snapshot);
}

void snapshot_take_operation(Snapshot *snapshot, gint64 key, OperationKind kind, Entry *entry)
{
    Operation operation = {.key = key, .kind = kind, .entry = entry};
    g_ptr_array_add(snapshot->operations, g_memdup2(&operation, sizeof operation));
}

GPtrArray *snapshot_urns(const Snapshot *snapshot)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *urns = g_ptr_array_new();
    FOR_EACH (const Entry, entry, snapshot->entries) {
        if (g_hash_table_add(seen, (gpointer)entry->urn))
            g_ptr_array_add(urns, (gpointer)entry->urn);
    }
    FOR_EACH (const Operation, operation, snapshot->operations) {
        if (g_hash_table_add(seen, (gpointer)operation->entry->urn))
            g_ptr_array_add(urns, (gpointer)operation->entry->urn);
    }
    return urns;
}

static guint subject_hash(gconstpointer entry)
{
    return g_direct_hash(((const Entry *)entry)->urn);
}

static gboolean subject_equal(gconstpointer a, gconstpointer b)
{
    const Entry *left = a;
    const Entry *right = b;
    return left->urn == right->urn && left->superseded == right->superseded &&
           g_strcmp0(left->object.id, right->object.id) == 0;
}

void snapshot_find_subjects(Snapshot *snapshot)
{
    if (snapshot->operations->len == 0)
        return;
    g_autoptr(GHashTable) entries = g_hash_table_new(subject_hash, subject_equal);
    /* Backwards, so that the first of two equals stays. */
    for (guint i = snapshot->entries->len; i-- > 0;)
        g_hash_table_add(entries, snapshot->entries->pdata[i]);
    FOR_EACH (Operation, operation, snapshot->operations) {
        const Entry *subject = g_hash_table_lookup(entries, operation->entry);
        operation->entry->key = subject && operation->kind != OPERATION_CREATING ? subject->key : 0;
    }
}

static gboolean entry_has_secret(const Entry *entry)
{
    g_autoptr(Value) value = entry_to_value(entry);
    return value_has_secret(value);
}

gboolean snapshot_has_secret(const Snapshot *snapshot)
{
    gboolean found = value_has_secret(snapshot->extra);
    FOR_EACH (const Entry, entry, snapshot->entries)
        found = found || entry_has_secret(entry);
    FOR_EACH (const Operation, operation, snapshot->operations)
        found = found || entry_has_secret(operation->entry);
    return found;
}

const char *operation_kind_name(OperationKind kind)
{
    return operation_names[kind];
}

gboolean operation_kind_parse(const char *name, OperationKind *out_kind)
{
    /* Pulumi also leaves these behind, and an import only reads. */
    if (g_strcmp0(name, "importing") == 0)
        name = operation_names[OPERATION_READING];
    for (guint kind = 0; kind < G_N_ELEMENTS(operation_names); kind++) {
        if (g_strcmp0(name, operation_names[kind]) == 0) {
            *out_kind = kind;
            return TRUE;
        }
    }
    return FALSE;
}

/* An entry in the depth-first walk of snapshot_sort(). */
typedef struct SortVisit SortVisit;
struct SortVisit {
    Entry *entry;
    SortVisit *namesake; /* The next entry with the same URN. */
    SortVisit *caller;   /* Where the walk came from. */
    GPtrArray *needs;    /* The URNs that are still to be followed, last first. */
    gboolean entered;
};

/* A reference is a URN, which a superseded entry shares with its replacement. Either may be the
 * one that is meant, so an entry follows both. */
static SortVisit *next_needed(SortVisit *visit, GHashTable *by_urn)
{
    while (visit->needs->len > 0) {
        guint last = visit->needs->len - 1;
        SortVisit *needed = g_hash_table_lookup(by_urn, visit->needs->pdata[last]);
        while (needed && needed->entered)
            needed = needed->namesake;
        if (needed)
            return needed;
        g_ptr_array_remove_index(visit->needs, last);
    }
    return NULL;
}

static SortVisit *enter(SortVisit *visit, SortVisit *caller)
{
    visit->entered = TRUE;
    visit->caller = caller;
    visit->needs = entry_needs(visit->entry);
    return visit;
}

static void place_after_needs(SortVisit *start, GHashTable *by_urn, GPtrArray *placed)
{
    SortVisit *visit = start->entered ? NULL : enter(start, NULL);
    while (visit) {
        SortVisit *needed = next_needed(visit, by_urn);
        if (needed) {
            visit = enter(needed, visit);
            continue;
        }
        g_ptr_array_unref(visit->needs);
        g_ptr_array_add(placed, entry_ref(visit->entry));
        visit = visit->caller;
    }
}

void snapshot_sort(Snapshot *snapshot)
{
    g_autoptr(GPtrArray) entries = snapshot->entries;
    g_autofree SortVisit *visits = g_new0(SortVisit, entries->len);
    g_autoptr(GHashTable) by_urn = g_hash_table_new(NULL, NULL);
    for (guint i = entries->len; i-- > 0;) {
        Entry *entry = entries->pdata[i];
        visits[i] =
            (SortVisit){.entry = entry, .namesake = g_hash_table_lookup(by_urn, entry->urn)};
        g_hash_table_insert(by_urn, (gpointer)entry->urn, &visits[i]);
    }

    /* A loop is cut where the walk began. One that leads back to a superseded entry is false,
     * since that last reference means the replacement, so the walk begins at those. */
    snapshot->entries = g_ptr_array_new_full(entries->len, (GDestroyNotify)entry_unref);
    for (guint i = 0; i < entries->len; i++) {
        if (visits[i].entry->superseded)
            place_after_needs(&visits[i], by_urn, snapshot->entries);
    }
    for (guint i = 0; i < entries->len; i++)
        place_after_needs(&visits[i], by_urn, snapshot->entries);
}
