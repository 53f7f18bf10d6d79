/* What differs between the two families of plugin: where they are published, and where kept. */
#pragma once

#include "provider/install/fetch.h"
#include "provider/package.h"

/* One version of a plugin, for this platform. */
typedef struct {
    char *urls[2];   /* Of its archive: the second, if any, is tried when the first fails. */
    Value *archives; /* The published SHA-256 of each platform's archive; may be empty. */
    char *folder;    /* Where it belongs, unpacked. */
    char *program;   /* How the name of its executable starts. */
} Release;

void release_clear(Release *release);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Release, release_clear)

/* All interned. */
typedef struct {
    const char *key;     /* Names it in the lock file: "hashicorp/aws" or, for Pulumi's, "aws". */
    const char *version; /* Or a constraint; or NULL. */
    const char *url;     /* Its pluginDownloadURL, or NULL. */
} PluginName;

typedef struct {
    PluginName name;
    const char *path; /* Of its executable. Interned. */
} InstalledPlugin;

typedef struct {
    const char *family; /* "terraform" or "pulumi". */
    /* Checks `spec`, and gives its key. */
    const char *(*key)(const PackageSpec *spec, GError **error);
    /* The executable of the newest installed version that fits. */
    char *(*locate)(const PackageSpec *spec, PackageSpec *out_exact, GError **error);
    /* The newest published version that fits. Interned. */
    const char *(*choose)(const Fetcher *fetcher, const PluginName *wanted, GError **error);
    gboolean (*describe)(const Fetcher *fetcher, const PluginName *exact, Release *out_release,
                         GError **error);
    /* Adds an InstalledPlugin for each on this machine. */
    void (*list)(GPtrArray *plugins);
} Publisher;

extern const Publisher registry_publisher, pulumi_publisher;

/* `key` is a PluginName's. */
const Publisher *publisher_of_key(const char *key);
/* A spec that asks for the plugin with this key. */
PackageSpec spec_of_key(const char *key, const char *version);

/* Adds the plugin, with copies of all three. */
void installed_add(GPtrArray *plugins, const char *key, const char *version, const char *path);
