#include "net/libcurl.h"

#include "base/error.h"

#include <dlfcn.h>

#define LIBRARY_NAME "libcurl.so.4"

static gpointer load(gpointer out_table)
{
    void *library = dlopen(LIBRARY_NAME, RTLD_LAZY);
    if (!library)
        return g_strdup(dlerror());
    CURLcode (*global_init)(long) = dlsym(library, "curl_global_init");
    *(Libcurl *)out_table = (Libcurl){
        .easy_init = dlsym(library, "curl_easy_init"),
        .easy_reset = dlsym(library, "curl_easy_reset"),
        .easy_cleanup = dlsym(library, "curl_easy_cleanup"),
        .setopt = dlsym(library, "curl_easy_setopt"),
        .getinfo = dlsym(library, "curl_easy_getinfo"),
        .perform = dlsym(library, "curl_easy_perform"),
        .describe = dlsym(library, "curl_easy_strerror"),
    };
    return global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? NULL : g_strdup("it did not start");
}

const Libcurl *libcurl_get(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    static Libcurl table;
    const char *problem = g_once(&once, load, &table);
    if (!problem)
        return &table;
    fail(error, "cannot load libcurl (the Debian package libcurl4): %s", problem);
    return NULL;
}
