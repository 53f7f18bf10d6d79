#include "resource/names.h"

#include "base/each.h"
#include "base/intern.h"

void names_add(GPtrArray **names, const char *name)
{
    const char *interned = intern(name);
    if (!*names)
        *names = g_ptr_array_new();
    if (!names_contain(*names, interned))
        g_ptr_array_add(*names, (gpointer)interned);
}

void names_drop_repeats(GPtrArray *names)
{
    if (!names || names->len < 2)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    FOR_EACH (char, name, names)
        if (g_hash_table_add(seen, name))
            names->pdata[kept++] = name;
    g_ptr_array_set_size(names, (int)kept);
}

gboolean names_contain(const GPtrArray *names, const char *interned)
{
    return names && g_ptr_array_find((GPtrArray *)names, interned, NULL);
}

gboolean names_equal(const GPtrArray *a, const GPtrArray *b)
{
    guint count = a ? a->len : 0;
    if (count != (b ? b->len : 0))
        return FALSE;
    return count == 0 || memcmp(a->pdata, b->pdata, count * sizeof(gpointer)) == 0;
}

gboolean names_equal_in_any_order(const GPtrArray *a, const GPtrArray *b)
{
    if (names_equal(a, b))
        return TRUE;
    if (!a || !b || a->len != b->len)
        return FALSE;
    g_autoptr(GHashTable) set = g_hash_table_new(NULL, NULL);
    FOR_EACH (char, name, a)
        g_hash_table_add(set, name);
    FOR_EACH (const char, name, b)
        g_hash_table_remove(set, name);
    return g_hash_table_size(set) == 0;
}

GPtrArray *names_ref(GPtrArray *names)
{
    return names ? g_ptr_array_ref(names) : NULL;
}

void names_unref(GPtrArray *names)
{
    if (names)
        g_ptr_array_unref(names);
}
