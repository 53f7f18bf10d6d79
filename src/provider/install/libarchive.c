#include "provider/install/libarchive.h"

#include "base/error.h"

#include <dlfcn.h>

static gpointer load(gpointer out_table)
{
    void *library = dlopen("libarchive.so.13", RTLD_LAZY);
    if (!library)
        return g_strdup(dlerror());
#define FIND(name) .name = dlsym(library, "archive_" #name),
    *(Libarchive *)out_table = (Libarchive){LIBARCHIVE_FUNCTIONS(FIND)};
    return NULL;
}

const Libarchive *libarchive_get(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    static Libarchive table;
    const char *problem = g_once(&once, load, &table);
    if (!problem)
        return &table;
    fail(error, "cannot load libarchive (the Debian package libarchive13): %s", problem);
    return NULL;
}
