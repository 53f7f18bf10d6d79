#include "base/intern.h"

#include <glib.h>

#define CHUNK_SIZE 65536
#define RECENT_COUNT 4096

/* Not g_intern_string(), which abandons its whole table each time that it grows by a little. */
static const char *look_up(const char *text)
{
    static GMutex lock;
    static GStringChunk *names;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!names)
        names = g_string_chunk_new(CHUNK_SIZE);
    return g_string_chunk_insert_const(names, text);
}

/* Every thread asks for the same few keys and types, and finds them here without the lock. */
const char *intern(const char *text)
{
    static const char *recent[RECENT_COUNT];
    if (!text)
        return NULL;
    const char **slot = &recent[g_str_hash(text) % RECENT_COUNT];
    const char *name = g_atomic_pointer_get(slot);
    if (name && g_str_equal(name, text))
        return name;
    name = look_up(text);
    g_atomic_pointer_set(slot, name);
    return name;
}
