#include "provider/install/installer.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "net/url.h"
#include "provider/install/digest.h"
#include "provider/install/download.h"
#include "provider/install/lockfile.h"
#include "provider/install/version.h"

struct Installer {
    char *directory;
    InstallMode mode;
    DownloadWatcher watcher;
    GMutex turn; /* Guards the rest. One download at a time gives one progress bar. */
    HttpClient *client;
    Value *lock;      /* NULL until it is first needed. */
    GHashTable *urls; /* Interned package to interned URL. */
    GPtrArray *obtained;
};

/* One plugin, on its way from a spec to an executable. */
typedef struct {
    Installer *installer;
    const Publisher *publisher;
    PackageSpec spec; /* Its version narrows to an exact one. */
    const char *key;
    char *program;
} Want;

static void want_clear(Want *want)
{
    g_free(want->program);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Want, want_clear)

Installer *installer_new(const char *project_directory)
{
    Installer *installer = g_new0(Installer, 1);
    installer->directory = g_strdup(project_directory);
    g_mutex_init(&installer->turn);
    installer->client = http_client_new();
    installer->urls = g_hash_table_new(NULL, NULL);
    installer->obtained = g_ptr_array_new_with_free_func(g_free);
    return installer;
}

void installer_free(Installer *installer)
{
    g_ptr_array_unref(installer->obtained);
    g_hash_table_unref(installer->urls);
    value_unref(installer->lock);
    http_client_free(installer->client);
    g_mutex_clear(&installer->turn);
    g_free(installer->directory);
    g_free(installer);
}

void installer_set_mode(Installer *installer, InstallMode mode)
{
    installer->mode = mode;
}

void installer_watch(Installer *installer, DownloadWatcher watcher)
{
    installer->watcher = watcher;
}

void installer_set_url(Installer *installer, const char *package, const char *url)
{
    if (!url || !*url)
        return;
    g_mutex_lock(&installer->turn);
    g_hash_table_insert(installer->urls, (gpointer)intern(package), (gpointer)intern(url));
    g_mutex_unlock(&installer->turn);
}

const GPtrArray *installer_obtained(const Installer *installer)
{
    return installer->obtained;
}

static gboolean need_lock(Installer *installer, GError **error)
{
    if (!installer->lock)
        installer->lock = lockfile_load(installer->directory, error);
    return installer->lock != NULL;
}

static gboolean set_pin(Installer *installer, const char *key, const char *version,
                        const Value *pin, GError **error)
{
    Value *lock = lockfile_update(installer->directory, key, version, pin, error);
    if (lock)
        value_assign(&installer->lock, lock);
    return lock != NULL;
}

static gboolean want_init(Want *want, Installer *installer, const PackageSpec *spec, GError **error)
{
    want->installer = installer;
    want->publisher = package_is_terraform(spec->name) ? &registry_publisher : &pulumi_publisher;
    want->spec = *spec;
    want->key = want->publisher->key(spec, error);
    return want->key && need_lock(installer, error);
}

static const Value *pins_of(const Want *want)
{
    return value_get(want->installer->lock, want->key);
}

static const Value *pin_of(const Want *want)
{
    return want->spec.version ? value_get(pins_of(want), want->spec.version) : NULL;
}

static const char *newest_pinned(const Want *want, const char *constraint)
{
    const char *best = NULL;
    for (guint i = 0; i < value_count(pins_of(want)); i++)
        best = version_newer(best, value_key_at(pins_of(want), i), constraint);
    return best;
}

static const char *url_of(const Want *want)
{
    const char *url = g_hash_table_lookup(want->installer->urls, want->key);
    const Value *pin = pin_of(want) ? pin_of(want) : value_at(pins_of(want), 0);
    return url ? url : intern(value_string(value_get(pin, PIN_URL)));
}

/* An exact version is itself a pin, which the project's author has chosen. */
static gboolean apply_lock(Want *want, GError **error)
{
    const char *asked = want->spec.version;
    if (asked && *asked == 'v' && version_is_exact(asked + 1))
        want->spec.version = asked = intern(asked + 1);
    if (want->installer->mode == INSTALL_NEWEST || value_count(pins_of(want)) == 0 ||
        version_is_exact(asked))
        return TRUE;
    const char *last = value_key_at(pins_of(want), value_count(pins_of(want)) - 1);
    const char *pinned = newest_pinned(want, asked);
    want->spec.version = pinned || asked ? pinned : last;
    return want->spec.version ||
           fail(error,
                LOCKFILE_NAME " pins %s at %s, which does not fit \"%s\"; run `belay plugin "
                              "install --upgrade`",
                want->key, last, asked);
}

static gboolean locate(Want *want, GError **error)
{
    PackageSpec exact;
    want->program = want->publisher->locate(&want->spec, &exact, error);
    if (want->program)
        want->spec = exact;
    return want->program != NULL;
}

static gboolean download(Want *want, GError **error)
{
    Meter meter = {.watcher = &want->installer->watcher};
    Fetcher fetcher = {want->installer->client, meter.watcher->cancellable, meter_advance, &meter};
    PluginName name = {want->key, want->spec.version, url_of(want)};
    if (!version_is_exact(name.version))
        name.version = want->publisher->choose(&fetcher, &name, error);
    if (!name.version)
        return FALSE;
    want->spec.version = name.version;
    if (locate(want, NULL))
        return TRUE;

    g_autofree char *subject = g_strjoin(" ", name.key, name.version, NULL);
    meter.subject = subject;
    meter_say(&meter, "downloading");
    g_auto(Release) release = {0};
    gboolean ok = want->publisher->describe(&fetcher, &name, &release, error) &&
                  download_release(&fetcher, &release, pin_hash(pin_of(want), PIN_ARCHIVES), error);
    meter_erase(&meter);
    if (!ok)
        return FALSE;
    meter_say(&meter, "installed");
    return locate(want, error);
}

static gboolean find(Want *want, GError **error)
{
    if (!fetch_is_allowed()) {
        g_autoptr(GError) absence = NULL;
        return locate(want, &absence) ||
               fail(error, "%s\nBELAY_PLUGIN_DOWNLOADS turns downloads off", absence->message);
    }
    if ((want->installer->mode != INSTALL_NEWEST && locate(want, NULL)) || download(want, error))
        return TRUE;
    g_prefix_error(error, "cannot download %s%s%s: ", want->key, want->spec.version ? " " : "",
                   want->spec.version ? want->spec.version : "");
    return FALSE;
}

static gboolean check_against_pin(const Want *want, const Value *found, const char *kind,
                                  GError **error)
{
    const char *actual = pin_hash(found, kind);
    const char *pinned = pin_hash(pin_of(want), kind);
    if (!actual || !pinned || g_str_equal(actual, pinned))
        return TRUE;
    return fail(error,
                "%s is not the %s %s that " LOCKFILE_NAME " pins: `%s` has %s, and this has %s\n"
                "remove the plugin to download it again; or, if you trust it, remove that version "
                "from the file",
                want->program, want->key, want->spec.version, kind, pinned, actual);
}

static gboolean verify_and_pin(const Want *want, GError **error)
{
    g_autoptr(Value) receipt = download_receipt(want->program);
    gboolean may_pin = receipt || want->installer->mode != INSTALL_ON_DEMAND;
    if (!version_is_exact(want->spec.version) || (!may_pin && !pin_of(want)))
        return TRUE;
    g_autofree char *digest = digest_program(want->program, error);
    if (!digest)
        return FALSE;
    g_autoptr(Value) program = pin_new(PIN_PROGRAMS, digest);
    g_autoptr(Value) found = pin_merge(program, receipt);
    if (!check_against_pin(want, found, PIN_PROGRAMS, error) ||
        !check_against_pin(want, found, PIN_ARCHIVES, error))
        return FALSE;

    g_autoptr(Value) pin = pin_merge(pin_of(want), found);
    g_autofree char *url = url_of(want) ? url_shown(url_of(want)) : NULL;
    if (url)
        value_map_take(pin, PIN_URL, value_new_string(url));
    return !may_pin || value_equal(pin, pin_of(want)) ||
           set_pin(want->installer, want->key, want->spec.version, pin, error);
}

/* Any version of it, if `version` is NULL. */
static gboolean has_obtained(const Installer *installer, const char *key, const char *version)
{
    FOR_EACH (const InstalledPlugin, plugin, installer->obtained)
        if (plugin->name.key == key && (!version || plugin->name.version == version))
            return TRUE;
    return FALSE;
}

char *installer_obtain(Installer *installer, const PackageSpec *spec, PackageSpec *out_exact,
                       GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&installer->turn);
    g_auto(Want) want = {0};
    if (!want_init(&want, installer, spec, error) || !apply_lock(&want, error) ||
        !find(&want, error) || !verify_and_pin(&want, error))
        return NULL;
    if (!has_obtained(installer, want.key, want.spec.version))
        installed_add(installer->obtained, want.key, want.spec.version, want.program);
    *out_exact = want.spec;
    return g_steal_pointer(&want.program);
}

gboolean installer_has(Installer *installer, const PackageSpec *spec)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&installer->turn);
    g_auto(Want) want = {0};
    if (!want_init(&want, installer, spec, NULL) || !apply_lock(&want, NULL) ||
        !locate(&want, NULL))
        return FALSE;
    g_autoptr(Value) receipt = download_receipt(want.program);
    return pin_of(&want) || (!receipt && value_count(pins_of(&want)) == 0);
}

gboolean installer_pins_another(Installer *installer, const PackageSpec *spec)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&installer->turn);
    if (!spec->version || !need_lock(installer, NULL))
        return FALSE;
    /* A spec that a plugin gave has its key for a source, or else for a name. */
    const Value *pins = value_get(installer->lock, spec->source ? spec->source : spec->name);
    return value_count(pins) > 0 && !value_get(pins, spec->version);
}

gboolean installer_obtain_pinned(Installer *installer, GError **error)
{
    if (!need_lock(installer, error))
        return FALSE;
    g_autoptr(Value) lock = value_ref(installer->lock);
    for (guint i = 0; i < value_count(lock); i++) {
        const Value *pins =
            has_obtained(installer, value_key_at(lock, i), NULL) ? NULL : value_at(lock, i);
        for (guint j = 0; j < value_count(pins); j++) {
            PackageSpec spec = spec_of_key(value_key_at(lock, i), value_key_at(pins, j));
            g_autofree char *program = installer_obtain(installer, &spec, &spec, error);
            if (!program)
                return FALSE;
        }
    }
    return TRUE;
}

gboolean installer_prune(Installer *installer, GError **error)
{
    FOR_EACH (const InstalledPlugin, plugin, installer->obtained) {
        g_autoptr(Value) lock = value_ref(installer->lock);
        const Value *pins = value_get(lock, plugin->name.key);
        for (guint i = 0; i < value_count(pins); i++)
            if (!has_obtained(installer, plugin->name.key, value_key_at(pins, i)) &&
                !set_pin(installer, plugin->name.key, value_key_at(pins, i), NULL, error))
                return FALSE;
    }
    return TRUE;
}
