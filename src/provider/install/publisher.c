#include "provider/install/publisher.h"

#include "base/intern.h"
#include "resource/urn.h"

void release_clear(Release *release)
{
    g_free(release->urls[0]);
    g_free(release->urls[1]);
    value_unref(release->archives);
    g_free(release->folder);
    g_free(release->program);
}

void installed_add(GPtrArray *plugins, const char *key, const char *version, const char *path)
{
    InstalledPlugin plugin = {{intern(key), intern(version), NULL}, intern(path)};
    g_ptr_array_add(plugins, g_memdup2(&plugin, sizeof plugin));
}

const Publisher *publisher_of_key(const char *key)
{
    return strchr(key, '/') ? &registry_publisher : &pulumi_publisher;
}

PackageSpec spec_of_key(const char *key, const char *version)
{
    if (publisher_of_key(key) == &pulumi_publisher)
        return (PackageSpec){.name = intern(key), .version = intern(version)};
    g_autofree char *name = g_strconcat(TF_PACKAGE_PREFIX, strrchr(key, '/') + 1, NULL);
    return (PackageSpec){.name = intern(name), .source = intern(key), .version = intern(version)};
}
