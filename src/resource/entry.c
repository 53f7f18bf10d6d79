#include "resource/entry.h"

#include "base/each.h"
#include "base/intern.h"
#include "resource/urn.h"

Entry *entry_new(const char *urn)
{
    Entry *entry = g_atomic_rc_box_new0(Entry);
    entry->urn = intern(urn);
    entry->type = urn_type(urn);
    return entry;
}

Entry *entry_copy(const Entry *entry)
{
    Entry *copy = g_atomic_rc_box_dup(sizeof *entry, (Entry *)entry);
    copy->object = (Object){0};
    copy->options = (Options){0};
    object_assign(&copy->object, &entry->object);
    options_assign(&copy->options, &entry->options);
    names_ref(copy->dependencies);
    if (copy->links)
        g_array_ref(copy->links);
    value_ref(copy->init_errors);
    value_ref(copy->context);
    value_ref(copy->patches);
    value_ref(copy->extra);
    return copy;
}

Entry *entry_supersede(const Entry *entry)
{
    Entry *copy = entry_copy(entry);
    copy->superseded = TRUE;
    copy->options.protect = FALSE;
    return copy;
}

Entry *entry_ref(const Entry *entry)
{
    return g_atomic_rc_box_acquire((Entry *)entry);
}

static void entry_clear(gpointer data)
{
    Entry *entry = data;
    object_clear(&entry->object);
    options_clear(&entry->options);
    names_unref(entry->dependencies);
    g_clear_pointer(&entry->links, g_array_unref);
    value_unref(entry->init_errors);
    value_unref(entry->context);
    value_unref(entry->patches);
    value_unref(entry->extra);
}

void entry_unref(Entry *entry)
{
    g_atomic_rc_box_release_full(entry, entry_clear);
}

int link_compare(gconstpointer left, gconstpointer right)
{
    const Link *a = left;
    const Link *b = right;
    return a->property != b->property ? strcmp(a->property, b->property) : strcmp(a->urn, b->urn);
}

static gboolean links_equal(const GArray *a, const GArray *b)
{
    guint count = a ? a->len : 0;
    if (count != (b ? b->len : 0))
        return FALSE;
    return count == 0 || memcmp(a->data, b->data, count * sizeof(Link)) == 0;
}

gboolean entry_same_relations(const Entry *a, const Entry *b)
{
    return a->urn == b->urn && a->parent == b->parent && a->provider == b->provider &&
           a->provider_id == b->provider_id &&
           names_equal_in_any_order(a->dependencies, b->dependencies) &&
           links_equal(a->links, b->links) && options_equal(&a->options, &b->options);
}

gboolean entry_is_real(const Entry *entry)
{
    return entry->custom && entry->provider && !entry->pending_replacement &&
           !g_str_equal(entry->type, PATCH_TYPE);
}

gboolean entry_identical(const Entry *a, const Entry *b)
{
    return entry_same_relations(a, b) && a->custom == b->custom && a->external == b->external &&
           a->superseded == b->superseded && a->pending_replacement == b->pending_replacement &&
           a->tainted == b->tainted && object_identical(&a->object, &b->object) &&
           value_identical(a->init_errors, b->init_errors) &&
           value_identical(a->context, b->context) && value_identical(a->patches, b->patches) &&
           value_identical(a->extra, b->extra);
}

GPtrArray *entry_needs(const Entry *entry)
{
    GPtrArray *needs =
        entry->dependencies ? g_ptr_array_copy(entry->dependencies, NULL, NULL) : g_ptr_array_new();
    const char *const others[] = {entry->provider, entry->parent, entry->options.deleted_with};
    for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i] && !names_contain(needs, others[i]))
            g_ptr_array_add(needs, (gpointer)others[i]);
    return needs;
}

static const char *renamed(GHashTable *renames, const char *urn)
{
    gpointer new_urn = NULL;
    return g_hash_table_lookup_extended(renames, urn, NULL, &new_urn) ? new_urn : urn;
}

static void rename_names(GPtrArray **urns, GHashTable *renames)
{
    g_autoptr(GPtrArray) old_urns = g_steal_pointer(urns);
    if (!old_urns)
        return;
    *urns = g_ptr_array_new();
    FOR_EACH (const char, urn, old_urns) {
        gpointer new_urn = (gpointer)renamed(renames, urn);
        if (new_urn)
            g_ptr_array_add(*urns, new_urn);
    }
    names_drop_repeats(*urns);
    if ((*urns)->len == 0)
        g_clear_pointer(urns, g_ptr_array_unref);
}

static void rename_links(GArray **links, GHashTable *renames)
{
    g_autoptr(GArray) old_links = g_steal_pointer(links);
    if (!old_links)
        return;
    *links = g_array_new(FALSE, FALSE, sizeof(Link));
    for (guint i = 0; i < old_links->len; i++) {
        Link link = g_array_index(old_links, Link, i);
        link.urn = renamed(renames, link.urn);
        if (link.urn)
            g_array_append_val(*links, link);
    }
}

Entry *entry_rename(const Entry *entry, GHashTable *renames)
{
    g_autoptr(Entry) copy = entry_copy(entry);
    if (renamed(renames, entry->urn)) {
        copy->urn = renamed(renames, entry->urn);
        copy->type = urn_type(copy->urn);
    }
    copy->parent = renamed(renames, entry->parent);
    copy->provider = renamed(renames, entry->provider);
    copy->options.deleted_with = renamed(renames, entry->options.deleted_with);
    rename_names(&copy->dependencies, renames);
    rename_names(&copy->options.replace_with, renames);
    rename_links(&copy->links, renames);
    return entry_same_relations(entry, copy) ? NULL : g_steal_pointer(&copy);
}
