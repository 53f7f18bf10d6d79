/* Gets the plugins that one project asks for: the version that its lock file pins, downloaded if
 * this machine lacks it, and checked against the lock file's hashes. Safe on any thread. */
#pragma once

#include "provider/install/meter.h"
#include "provider/install/publisher.h"

typedef struct Installer Installer;

typedef enum {
    INSTALL_ON_DEMAND, /* Pins only what belay has downloaded. */
    INSTALL_AND_PIN,   /* Also pins what was installed by other means. */
    INSTALL_NEWEST,    /* The same, choosing versions as if none were pinned or installed. */
} InstallMode;

Installer *installer_new(const char *project_directory);
void installer_free(Installer *installer);

/* Neither may be called while a plugin is being obtained. */
void installer_set_mode(Installer *installer, InstallMode mode);
void installer_watch(Installer *installer, DownloadWatcher watcher);

/* The pluginDownloadURL for a Pulumi package; NULL changes nothing. */
void installer_set_url(Installer *installer, const char *package, const char *url);

/* The absolute path of the executable. `out_exact` gets its source and version. */
char *installer_obtain(Installer *installer, const PackageSpec *spec, PackageSpec *out_exact,
                       GError **error);
/* Whether obtaining it would neither download anything, nor go beyond the lock file's versions. */
gboolean installer_has(Installer *installer, const PackageSpec *spec);
/* Obtains each pinned version of each plugin that has not been asked for. */
gboolean installer_obtain_pinned(Installer *installer, GError **error);
/* Unpins the other versions of each plugin that has been obtained. */
gboolean installer_prune(Installer *installer, GError **error);
/* An InstalledPlugin for each that has been obtained. */
const GPtrArray *installer_obtained(const Installer *installer);

/* Whether the lock file pins this plugin, and only at versions that do not fit. */
gboolean installer_pins_another(Installer *installer, const PackageSpec *spec);
