#include "base/intern.h"

#include <glib.h>

#define CHUNK_SIZE 65536

/* Not g_intern_string(), which abandons its whole table each time that it grows by a little. */
const char *intern(const char *text)
{
    static GMutex lock;
    static GStringChunk *names;
    if (!text)
        return NULL;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!names)
        names = g_string_chunk_new(CHUNK_SIZE);
    return g_string_chunk_insert_const(names, text);
}
