#include "resource/options.h"

#include "base/each.h"
#include "base/intern.h"

static const gsize name_lists[] = {
    offsetof(Options, replace_with),       offsetof(Options, ignore_changes),
    offsetof(Options, replace_on_changes), offsetof(Options, additional_secret_outputs),
    offsetof(Options, hide_diffs),
};

static GPtrArray *name_list(const Options *options, guint index)
{
    return G_STRUCT_MEMBER(GPtrArray *, options, name_lists[index]);
}

void options_clear(Options *options)
{
    for (guint i = 0; i < G_N_ELEMENTS(name_lists); i++)
        names_unref(name_list(options, i));
    value_unref(options->replacement_trigger);
    *options = (Options){0};
}

void options_assign(Options *options, const Options *source)
{
    Options copy = *source;
    for (guint i = 0; i < G_N_ELEMENTS(name_lists); i++)
        names_ref(name_list(source, i));
    value_ref(copy.replacement_trigger);
    options_clear(options);
    *options = copy;
}

gboolean options_equal(const Options *a, const Options *b)
{
    for (guint i = 0; i < G_N_ELEMENTS(name_lists); i++)
        if (!names_equal_in_any_order(name_list(a, i), name_list(b, i)))
            return FALSE;
    return a->protect == b->protect && a->retain_on_delete == b->retain_on_delete &&
           a->deleted_with == b->deleted_with && a->import_id == b->import_id &&
           a->timeouts.create == b->timeouts.create && a->timeouts.update == b->timeouts.update &&
           a->timeouts.delete ==
               b->timeouts.delete &&value_identical(a->replacement_trigger, b->replacement_trigger);
}

void names_add(GPtrArray **names, const char *name)
{
    const char *interned = intern(name);
    if (!*names)
        *names = g_ptr_array_new();
    if (!names_contain(*names, interned))
        g_ptr_array_add(*names, (gpointer)interned);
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
    FOR_EACH (char, urn, a)
        g_hash_table_add(set, urn);
    FOR_EACH (const char, urn, b)
        g_hash_table_remove(set, urn);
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
