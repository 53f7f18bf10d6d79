#include "provider/packages.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "provider/builtin.h"
#include "provider/pulumi/package.h"
#include "provider/terraform/locate.h"
#include "provider/terraform/package.h"
#include "resource/urn.h"

/* Long enough that the resources of a provider which cannot start do not each try in turn. */
#define FAILURE_MEMORY (2 * G_TIME_SPAN_SECOND)

/* A slot is locked while it is filled, so a slow start holds up only those who need it. */
typedef struct {
    PackageSpec spec;
    GMutex lock;
    Package *package;
    GError *failure;
    gint64 failed_at;
} PackageSlot;

typedef struct {
    Package *package;
    Value *config;
    GMutex lock;
    Provider *provider;
    GError *failure;
    gint64 failed_at;
} ProviderSlot;

struct Packages {
    char *project_directory;
    Installer *installer;
    GMutex project_lock;
    Project *project;
    GMutex lock;         /* Guards the containers, and is never held for long. */
    GHashTable *by_name; /* Interned name to Package, for those that need no lookup. */
    GHashTable *package_slots;
    GHashTable *provider_slots;
    GPtrArray *packages;
    GPtrArray *providers; /* Dead ones too, since callers may still hold them. */
};

static guint package_slot_hash(gconstpointer key)
{
    const PackageSlot *slot = key;
    return g_direct_hash(slot->spec.name);
}

static gboolean spec_equal(const PackageSpec *a, const PackageSpec *b)
{
    return a->name == b->name && a->source == b->source && a->version == b->version;
}

static gboolean package_slot_equal(gconstpointer a, gconstpointer b)
{
    return spec_equal(&((const PackageSlot *)a)->spec, &((const PackageSlot *)b)->spec);
}

static void package_slot_free(gpointer data)
{
    PackageSlot *slot = data;
    g_clear_error(&slot->failure);
    g_mutex_clear(&slot->lock);
    g_free(slot);
}

static guint provider_slot_hash(gconstpointer key)
{
    const ProviderSlot *slot = key;
    return g_direct_hash(slot->package) ^ value_hash(slot->config);
}

static gboolean provider_slot_equal(gconstpointer a, gconstpointer b)
{
    const ProviderSlot *left = a;
    const ProviderSlot *right = b;
    return left->package == right->package && value_equal(left->config, right->config);
}

static void provider_slot_free(gpointer data)
{
    ProviderSlot *slot = data;
    value_unref(slot->config);
    g_clear_error(&slot->failure);
    g_mutex_clear(&slot->lock);
    g_free(slot);
}

Packages *packages_new(const char *project_directory)
{
    Packages *packages = g_new0(Packages, 1);
    packages->project_directory = g_strdup(project_directory);
    g_mutex_init(&packages->project_lock);
    packages->installer = installer_new(project_directory);
    g_mutex_init(&packages->lock);
    packages->by_name = g_hash_table_new(NULL, NULL);
    packages->package_slots =
        g_hash_table_new_full(package_slot_hash, package_slot_equal, package_slot_free, NULL);
    packages->provider_slots =
        g_hash_table_new_full(provider_slot_hash, provider_slot_equal, provider_slot_free, NULL);
    packages->packages = g_ptr_array_new();
    packages->providers = g_ptr_array_new();
    packages_add(packages, builtin_package_new(project_directory));
    return packages;
}

void packages_free(Packages *packages)
{
    if (!packages)
        return;
    FOR_EACH (Provider, provider, packages->providers)
        provider->class->free(provider);
    FOR_EACH (Package, package, packages->packages)
        package->class->free(package);
    g_ptr_array_unref(packages->providers);
    g_ptr_array_unref(packages->packages);
    g_hash_table_unref(packages->provider_slots);
    g_hash_table_unref(packages->package_slots);
    g_hash_table_unref(packages->by_name);
    g_mutex_clear(&packages->lock);
    g_clear_pointer(&packages->project, project_unref);
    g_mutex_clear(&packages->project_lock);
    installer_free(packages->installer);
    g_free(packages->project_directory);
    g_free(packages);
}

Installer *packages_installer(Packages *packages)
{
    return packages->installer;
}

static void keep(Packages *packages, GPtrArray *owner, gpointer item)
{
    g_mutex_lock(&packages->lock);
    g_ptr_array_add(owner, item);
    g_mutex_unlock(&packages->lock);
}

void packages_add(Packages *packages, Package *package)
{
    keep(packages, packages->packages, package);
    g_mutex_lock(&packages->lock);
    g_hash_table_insert(packages->by_name, (gpointer)intern(package->spec.name), package);
    g_mutex_unlock(&packages->lock);
}

static Package *find_by_name(Packages *packages, const char *name)
{
    g_mutex_lock(&packages->lock);
    Package *package = g_hash_table_lookup(packages->by_name, name);
    g_mutex_unlock(&packages->lock);
    return package;
}

static PackageSlot *package_slot(Packages *packages, const PackageSpec *spec)
{
    PackageSlot key = {.spec = *spec};
    g_mutex_lock(&packages->lock);
    PackageSlot *slot = g_hash_table_lookup(packages->package_slots, &key);
    if (!slot) {
        slot = g_memdup2(&key, sizeof key);
        g_mutex_init(&slot->lock);
        g_hash_table_add(packages->package_slots, slot);
    }
    g_mutex_unlock(&packages->lock);
    return slot;
}

/* Read when first needed, since only Pulumi's plugins take settings from it. */
static const Project *project_of(Packages *packages, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packages->project_lock);
    g_autoptr(Diagnostics) problems = diagnostics_new();
    if (!packages->project)
        packages->project = project_find(packages->project_directory, problems);
    if (!packages->project)
        fail(error, "%s", ((const Diagnostic *)problems->pdata[0])->message);
    return packages->project;
}

static Package *open_pulumi_package(Packages *packages, const PackageSpec *spec, GError **error)
{
    const Project *project = project_of(packages, error);
    Installation installation;
    if (!project || !pu_locate(spec, project, packages->installer, &installation, error))
        return NULL;
    if (!spec_equal(spec, &installation.spec))
        return packages_get(packages, &installation.spec, error);
    Package *package = pu_package_new(&installation, project);
    keep(packages, packages->packages, package);
    return package;
}

static Package *open_package(Packages *packages, const PackageSpec *spec, GError **error)
{
    if (!g_str_has_prefix(spec->name, TF_PACKAGE_PREFIX))
        return open_pulumi_package(packages, spec, error);
    PackageSpec exact;
    g_autofree char *program = installer_obtain(packages->installer, spec, &exact, error);
    if (!program)
        return NULL;
    /* Constraints that choose the same plugin share its processes. */
    if (!spec_equal(spec, &exact))
        return packages_get(packages, &exact, error);

    Package *package = tf_package_new(&exact, program, packages->project_directory, error);
    if (package)
        keep(packages, packages->packages, package);
    return package;
}

Package *packages_get(Packages *packages, const PackageSpec *spec, GError **error)
{
    Package *package = find_by_name(packages, spec->name);
    if (package)
        return package;

    PackageSlot *slot = package_slot(packages, spec);
    g_mutex_lock(&slot->lock);
    if (g_get_monotonic_time() - slot->failed_at > FAILURE_MEMORY)
        g_clear_error(&slot->failure);
    if (!slot->package && !slot->failure) {
        slot->package = open_package(packages, spec, &slot->failure);
        slot->failed_at = g_get_monotonic_time();
    }
    package = slot->package;
    if (!package)
        g_propagate_error(error, g_error_copy(slot->failure));
    g_mutex_unlock(&slot->lock);
    return package;
}

static ProviderSlot *provider_slot(Packages *packages, Package *package, const Value *config)
{
    ProviderSlot key = {.package = package, .config = (Value *)config};
    g_mutex_lock(&packages->lock);
    ProviderSlot *slot = g_hash_table_lookup(packages->provider_slots, &key);
    if (!slot) {
        slot = g_memdup2(&key, sizeof key);
        slot->config = value_ref(config);
        g_mutex_init(&slot->lock);
        g_hash_table_add(packages->provider_slots, slot);
    }
    g_mutex_unlock(&packages->lock);
    return slot;
}

static gboolean needs_start(const ProviderSlot *slot)
{
    Provider *provider = slot->provider;
    if (provider)
        return provider->class->is_dead && provider->class->is_dead(provider);
    return g_get_monotonic_time() - slot->failed_at > FAILURE_MEMORY || !slot->failed_at;
}

static void start_provider(Packages *packages, ProviderSlot *slot, const Call *call)
{
    g_clear_error(&slot->failure);
    slot->provider =
        slot->package->class->configure(slot->package, call, slot->config, &slot->failure);
    if (slot->provider)
        keep(packages, packages->providers, slot->provider);
    /* One caller's cancellation is no reason to refuse the next. */
    slot->failed_at =
        call && g_cancellable_is_cancelled(call->cancellable) ? 0 : g_get_monotonic_time();
}

Provider *packages_provider(Packages *packages, const PackageSpec *spec, const Call *call,
                            const Value *config, GError **error)
{
    Package *package = packages_get(packages, spec, error);
    if (!package)
        return NULL;

    ProviderSlot *slot = provider_slot(packages, package, config);
    g_mutex_lock(&slot->lock);
    if (needs_start(slot))
        start_provider(packages, slot, call);
    Provider *provider = slot->provider;
    if (!provider)
        g_propagate_error(error, g_error_copy(slot->failure));
    g_mutex_unlock(&slot->lock);
    return provider;
}
