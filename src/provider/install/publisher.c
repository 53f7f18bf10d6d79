#include "provider/install/publisher.h"

#include "base/intern.h"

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
