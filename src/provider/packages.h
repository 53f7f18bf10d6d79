/* The packages and configured providers of one process. Each is opened once, on first use, and
 * lives until this is freed. Safe on any thread. */
#pragma once

#include "config/project.h"
#include "provider/install/installer.h"

typedef struct Packages Packages;

/* Relative paths in resources are taken from the project's directory. */
Packages *packages_new(const Project *project);
/* Stops every plugin. No call may be under way. */
void packages_free(Packages *packages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Packages, packages_free)

/* Packages that are opened from now on go by this reading of the project. */
void packages_set_project(Packages *packages, const Project *project);

Installer *packages_installer(Packages *packages);
/* As installer_watch(). Its cancellable also ends the wait for a plugin's schema. */
void packages_watch(Packages *packages, DownloadWatcher watcher);

/* Takes `package`, which from now on answers to its name. */
void packages_add(Packages *packages, Package *package);

Package *packages_get(Packages *packages, const PackageSpec *spec, GError **error);

/* Whether it is at hand: packages_get() would download nothing, and pin no new version. */
gboolean packages_have(Packages *packages, const PackageSpec *spec);
/* Starts the plugin of each package that has been opened, unless it has been started. Blocks. */
void packages_warm_up(Packages *packages, GCancellable *cancellable);

/* The provider for this package and configuration. One whose plugin has died is started anew. */
Provider *packages_provider(Packages *packages, const PackageSpec *spec, const Call *call,
                            const Value *config, GError **error);
