#pragma once

#include <glib.h>

/* Something that two live objects cannot share. */
typedef struct {
    char *text;        /* Equal for two objects that collide, whatever their types. Never shown. */
    char *description; /* `path "out/a.txt"`, with secrets masked. */
    gboolean global;   /* It collides across providers too, as a bucket's name does. */
} UniqueKey;

/* An array that owns its UniqueKeys. */
GPtrArray *unique_keys_new(void);
/* `keys` may be NULL. */
gboolean keys_contain(const GPtrArray *keys, const UniqueKey *key);
