#include "provider/packages.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "provider/builtin/package.h"
#include "provider/pulumi/package.h"
#include "provider/terraform/package.h"

/* Long enough that the resources of a provider which cannot start do not each try in turn. */
#define FAILURE_MEMORY (2 * G_TIME_SPAN_SECOND)

/* Holds a package, or with a configuration one of its providers. It is locked while it is filled,
 * so a slow start holds up only those who need it. */
typedef struct {
    PackageSpec spec;
    Value *config;
    GMutex lock;
    gpointer content;
    GError *failure;
    gint64 retry_at;
} Slot;

struct Packages {
    Installer *installer;
    GCancellable *cancellable; /* The watcher's, or NULL. */
    GMutex lock;               /* Guards the rest, and is never held for long. */
    Project *project;
    GHashTable *by_name; /* Interned name to Package, for those that need no lookup. */
    GHashTable *slots;   /* A set. */
    GPtrArray *packages;
    GPtrArray *providers; /* Dead ones too, since callers may still hold them. */
};

static gboolean spec_equal(const PackageSpec *a, const PackageSpec *b)
{
    return a->name == b->name && a->source == b->source && a->version == b->version;
}

static guint slot_hash(const Slot *slot)
{
    return g_direct_hash(slot->spec.name) ^ value_hash(slot->config);
}

static gboolean slot_equal(const Slot *a, const Slot *b)
{
    return spec_equal(&a->spec, &b->spec) && value_equal(a->config, b->config);
}

static void slot_free(Slot *slot)
{
    value_unref(slot->config);
    g_clear_error(&slot->failure);
    g_mutex_clear(&slot->lock);
    g_free(slot);
}

/* Whether it is empty, and has no recent failure to repeat. */
static gboolean slot_is_due(const Slot *slot)
{
    return !slot->content && g_get_monotonic_time() >= slot->retry_at;
}

/* Takes `failure`, which is set if `content` is not. A cancellation is no reason to refuse the next
 * caller. */
static void slot_fill(Slot *slot, gpointer content, GError *failure, GCancellable *cancellable)
{
    g_clear_error(&slot->failure);
    slot->content = content;
    slot->failure = failure;
    slot->retry_at =
        g_cancellable_is_cancelled(cancellable) ? 0 : g_get_monotonic_time() + FAILURE_MEMORY;
}

static gpointer slot_content(const Slot *slot, GError **error)
{
    if (!slot->content)
        g_propagate_error(error, g_error_copy(slot->failure));
    return slot->content;
}

Packages *packages_new(const Project *project)
{
    Packages *packages = g_new0(Packages, 1);
    packages->installer = installer_new(project->directory);
    g_mutex_init(&packages->lock);
    packages->by_name = g_hash_table_new(NULL, NULL);
    packages->slots = g_hash_table_new_full((GHashFunc)slot_hash, (GEqualFunc)slot_equal,
                                            (GDestroyNotify)slot_free, NULL);
    packages->packages = g_ptr_array_new();
    packages->providers = g_ptr_array_new();
    packages_add(packages, builtin_package_new(project->directory));
    packages_set_project(packages, project);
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
    g_hash_table_unref(packages->slots);
    g_hash_table_unref(packages->by_name);
    g_mutex_clear(&packages->lock);
    installer_free(packages->installer);
    project_unref(packages->project);
    g_free(packages);
}

void packages_set_project(Packages *packages, const Project *project)
{
    FOR_EACH (const ProjectPackage, package, project->packages)
        installer_set_url(packages->installer, package->name, package->download_url);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packages->lock);
    g_autoptr(Project) earlier = packages->project;
    packages->project = project_ref(project);
}

static Project *current_project(Packages *packages)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packages->lock);
    return project_ref(packages->project);
}

Installer *packages_installer(Packages *packages)
{
    return packages->installer;
}

void packages_watch(Packages *packages, DownloadWatcher watcher)
{
    packages->cancellable = watcher.cancellable;
    installer_watch(packages->installer, watcher);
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

static Slot *slot_for(Packages *packages, const PackageSpec *spec, const Value *config)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&packages->lock);
    Slot *slot =
        g_hash_table_lookup(packages->slots, &(Slot){.spec = *spec, .config = (Value *)config});
    if (!slot) {
        slot = g_new(Slot, 1);
        *slot = (Slot){.spec = *spec, .config = value_ref(config)};
        g_mutex_init(&slot->lock);
        g_hash_table_add(packages->slots, slot);
    }
    return slot;
}

/* Looks everywhere but in the installer's folders. Finding nothing is no error. */
static gboolean find_provided(Packages *packages, const PackageSpec *spec,
                              Installation *out_installation, GError **error)
{
    *out_installation = (Installation){.spec = *spec};
    g_autoptr(Project) project = current_project(packages);
    return package_is_terraform(spec->name) ||
           pu_find_provided(spec, project, out_installation, error);
}

static gboolean obtain(Packages *packages, const PackageSpec *spec, Installation *out_installation,
                       GError **error)
{
    if (!find_provided(packages, spec, out_installation, error))
        return FALSE;
    if (installation_is_found(out_installation))
        return TRUE;
    PackageSpec *wanted = &out_installation->spec;
    g_autofree char *program = installer_obtain(packages->installer, wanted, wanted, error);
    out_installation->program = intern(program);
    return program != NULL;
}

static Package *open_package(Packages *packages, const PackageSpec *spec, GError **error)
{
    Installation found;
    if (!obtain(packages, spec, &found, error))
        return NULL;
    /* Specs that choose the same plugin share its processes. */
    if (!spec_equal(spec, &found.spec))
        return packages_get(packages, &found.spec, error);

    g_autoptr(Project) project = current_project(packages);
    Package *package =
        package_is_terraform(spec->name)
            ? tf_package_new(spec, found.program, project->directory, packages->cancellable, error)
            : pu_package_new(&found, project, packages->cancellable);
    if (package)
        keep(packages, packages->packages, package);
    return package;
}

Package *packages_get(Packages *packages, const PackageSpec *spec, GError **error)
{
    Package *package = find_by_name(packages, spec->name);
    if (package)
        return package;

    Slot *slot = slot_for(packages, spec, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot->lock);
    if (slot_is_due(slot)) {
        GError *failure = NULL;
        package = open_package(packages, spec, &failure);
        slot_fill(slot, package, failure, packages->cancellable);
    }
    return slot_content(slot, error);
}

gboolean packages_have(Packages *packages, const PackageSpec *spec)
{
    Installation found;
    if (find_by_name(packages, spec->name))
        return TRUE;
    return find_provided(packages, spec, &found, NULL) &&
           (installation_is_found(&found) || installer_has(packages->installer, &found.spec));
}

void packages_warm_up(Packages *packages, GCancellable *cancellable)
{
    g_mutex_lock(&packages->lock);
    g_autoptr(GPtrArray) opened = g_ptr_array_copy(packages->packages, NULL, NULL);
    g_mutex_unlock(&packages->lock);
    FOR_EACH (Package, package, opened)
        if (package->class->warm_up)
            package->class->warm_up(package, cancellable);
}

static gboolean has_died(Provider *provider)
{
    return provider && provider->class->is_dead && provider->class->is_dead(provider);
}

static void start_provider(Packages *packages, Package *package, const Call *call, Slot *slot)
{
    GError *failure = NULL;
    Provider *provider = package->class->configure(package, call, slot->config, &failure);
    if (provider)
        keep(packages, packages->providers, provider);
    slot_fill(slot, provider, failure, call->cancellable);
}

Provider *packages_provider(Packages *packages, const PackageSpec *spec, const Call *call,
                            const Value *config, GError **error)
{
    Package *package = packages_get(packages, spec, error);
    if (!package)
        return NULL;

    /* No configuration is an empty one, since the slot with none is the package's own. */
    g_autoptr(Value) settings = config ? value_ref(config) : value_new_map();
    Slot *slot = slot_for(packages, &package->spec, settings);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot->lock);
    if (slot_is_due(slot) || has_died(slot->content))
        start_provider(packages, package, call, slot);
    return slot_content(slot, error);
}
