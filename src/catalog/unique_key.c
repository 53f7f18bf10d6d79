#include "catalog/unique_key.h"

#include "base/each.h"

static void unique_key_free(gpointer data)
{
    UniqueKey *key = data;
    g_free(key->text);
    g_free(key->description);
    g_free(key);
}

GPtrArray *unique_keys_new(void)
{
    return g_ptr_array_new_with_free_func(unique_key_free);
}

gboolean keys_contain(const GPtrArray *keys, const UniqueKey *key)
{
    FOR_EACH (const UniqueKey, other, keys)
        if (g_str_equal(other->text, key->text))
            return TRUE;
    return FALSE;
}
