#include "review/fields.h"

const char *text_in(const Value *map, const char *key)
{
    return value_string(value_get(map, key));
}

gboolean text_is(const Value *map, const char *key, const char *text)
{
    return g_strcmp0(text_in(map, key), text) == 0;
}

gboolean flag_in(const Value *map, const char *key)
{
    return value_bool(value_get(map, key));
}
