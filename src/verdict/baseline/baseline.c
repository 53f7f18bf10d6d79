#include "verdict/baseline/baseline.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "resource/urn.h"
#include "verdict/baseline/succession.h"

static void stored_free(gpointer data)
{
    Stored *stored = data;
    g_mutex_clear(&stored->lock);
    object_clear(&stored->live);
    g_clear_error(&stored->error);
    g_free(stored);
}

static void add_stored(Baseline *baseline, const Entry *entry)
{
    Stored *stored = g_new0(Stored, 1);
    stored->entry = entry;
    stored->place = baseline->stored->len;
    g_mutex_init(&stored->lock);
    g_ptr_array_add(baseline->stored, stored);
    if (entry->superseded)
        succession_note(baseline->superseded, stored);

    Stored *first = g_hash_table_lookup(baseline->by_urn, entry->urn);
    if (first && entry->superseded) {
        stored->twin = first->twin;
        first->twin = stored;
    } else {
        stored->twin = first;
        g_hash_table_insert(baseline->by_urn, (gpointer)entry->urn, stored);
    }
    if (g_str_equal(entry->type, STACK_TYPE) && !entry->parent)
        baseline->root_urn = entry->urn;
}

Baseline *baseline_new(const Setup *setup, Snapshot *snapshot, Program *program, Catalog *catalog)
{
    g_autofree char *root_name = g_strconcat(setup->project, "-", setup->stack, NULL);
    Baseline *baseline = g_new(Baseline, 1);
    *baseline = (Baseline){
        .setup = *setup,
        .snapshot = snapshot,
        .program = program,
        .catalog = catalog,
        .root_urn = urn_make(setup->stack, setup->project, NULL, STACK_TYPE, root_name),
        .stored = g_ptr_array_new_with_free_func(stored_free),
        .superseded = mentions_new(),
        .by_urn = g_hash_table_new(NULL, NULL),
        .memory = memory_new(),
    };
    FOR_EACH (const Entry, entry, snapshot->entries)
        add_stored(baseline, entry);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    memory_free(baseline->memory);
    g_hash_table_unref(baseline->by_urn);
    g_hash_table_unref(baseline->superseded);
    g_ptr_array_unref(baseline->stored);
    g_clear_pointer(&baseline->catalog, catalog_free);
    if (baseline->program)
        baseline->program->class->free(baseline->program);
    snapshot_free(baseline->snapshot);
    g_free(baseline);
}

Stored *baseline_find(const Baseline *baseline, const char *urn)
{
    Stored *stored = g_hash_table_lookup(baseline->by_urn, urn);
    return stored && !stored->entry->superseded ? stored : NULL;
}

const Value *baseline_outputs(const Baseline *baseline)
{
    const Stored *root = baseline_find(baseline, baseline->root_urn);
    return root ? root->entry->object.outputs : NULL;
}

const Entry *baseline_provider_entry(const Baseline *baseline, const Entry *entry)
{
    const Stored *first = g_hash_table_lookup(baseline->by_urn, entry->provider);
    for (const Stored *stored = first; stored; stored = stored->twin)
        if (g_strcmp0(stored->entry->object.id, entry->provider_id) == 0)
            return stored->entry;
    return first ? first->entry : NULL;
}

static PackageSpec stored_spec(const Entry *provider)
{
    const Object *object = &provider->object;
    const Value *plugin = object->private_state ? object->private_state : object->inputs;
    return (PackageSpec){
        .name = type_package(provider->type),
        .source = intern(value_string(value_get(object->private_state, "source"))),
        .version = intern(value_string(value_get(plugin, "version"))),
    };
}

Provider *baseline_stored_provider(Baseline *baseline, const Entry *entry, const Call *call,
                                   GError **error)
{
    const Entry *provider = baseline_provider_entry(baseline, entry);
    if (!provider) {
        fail(error, "the state does not have its provider");
        return NULL;
    }

    Packages *packages = baseline->setup.packages;
    PackageSpec spec = stored_spec(provider);
    /* If the version that made it is unpinned or gone, a later one can read what it stored. */
    if (installer_pins_another(packages_installer(packages), &spec) ||
        !packages_get(packages, &spec, NULL))
        spec.version = NULL;
    return packages_provider(packages, &spec, call, provider->object.inputs, error);
}

void baseline_open_packages(const Baseline *baseline)
{
    Packages *packages = baseline->setup.packages;
    FOR_EACH (const Entry, entry, baseline->snapshot->entries) {
        if (!type_is_provider(entry->type))
            continue;
        PackageSpec spec = stored_spec(entry);
        if (packages_have(packages, &spec))
            packages_get(packages, &spec, NULL);
    }
}
