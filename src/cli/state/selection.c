#include "cli/state/selection.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "resource/urn.h"

enum {
    NAMES_SHOWN = 12,
};

char *urns_describe(const GPtrArray *urns)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(urns->len, NAMES_SHOWN); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", urn_name(urns->pdata[i]));
    if (urns->len > NAMES_SHOWN)
        g_string_append_printf(text, " and %u more", urns->len - NAMES_SHOWN);
    return g_string_free(text, FALSE);
}

static gboolean fail_unknown(const GPtrArray *urns, const char *word, GError **error)
{
    g_autofree const char **names = g_new0(const char *, urns->len + 1);
    FOR_EACH (const char, urn, urns)
        names[urn_index] = urn_name(urn);
    g_autofree char *suggestion = text_suggest(word, names);
    g_autofree char *known = urns_describe(urns);
    return fail_with(error, BELAY_ERROR_USAGE, "no resource in the state is named \"%s\"%s\n%s%s",
                     word, suggestion, *known ? "It has " : "It is empty", known);
}

static gboolean fail_ambiguous(const GPtrArray *matches, const char *word, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH (const char, urn, matches)
        g_string_append_printf(list, "\n  %s", urn);
    return fail_with(error, BELAY_ERROR_USAGE, "\"%s\" names %u resources; give one's URN:%s", word,
                     matches->len, list->str);
}

static gboolean is_scaffolding(const char *urn)
{
    return g_str_equal(urn_type(urn), STACK_TYPE) || type_is_provider(urn_type(urn));
}

static gboolean select_word(Selection *selection, const GPtrArray *urns, const char *word,
                            GError **error)
{
    gboolean glob = name_is_glob(word);
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    FOR_EACH (const char, urn, urns) {
        if (name_matches(word, urn_name(urn), urn) && !(glob && is_scaffolding(urn)))
            g_ptr_array_add(matches, (gpointer)urn);
    }
    if (matches->len == 0)
        return fail_unknown(urns, word, error);
    if (matches->len > 1 && !glob)
        return fail_ambiguous(matches, word, error);
    FOR_EACH (char, urn, matches)
        g_hash_table_add(selection->urns, urn);
    return TRUE;
}

gboolean selection_open(Selection *selection, const Arguments *arguments, guint count,
                        GError **error)
{
    selection->urns = g_hash_table_new(NULL, NULL);
    selection->superseded = g_hash_table_new(NULL, NULL);
    selection->workspace = workspace_open_existing(arguments, NULL, error);
    selection->snapshot = selection->workspace ? stored_load(selection->workspace, 0, error) : NULL;
    if (!selection->snapshot)
        return FALSE;
    g_autoptr(GPtrArray) urns = snapshot_urns(selection->snapshot);
    for (guint i = 0; i < count; i++) {
        if (!select_word(selection, urns, arguments->words[i], error))
            return FALSE;
    }
    return TRUE;
}

gboolean selection_narrow_to_superseded(Selection *selection, GError **error)
{
    FOR_EACH (const Entry, entry, selection->snapshot->entries) {
        if (entry->superseded && selection_has(selection, entry))
            g_hash_table_add(selection->superseded, (gpointer)entry->urn);
    }
    FOR_EACH (const Entry, entry, selection->snapshot->entries) {
        if (!entry->superseded)
            g_hash_table_remove(selection->urns, entry->urn);
    }
    return g_hash_table_size(selection->superseded) > 0 ||
           fail_with(error, BELAY_ERROR_USAGE, "the state has no superseded object of that name");
}

gboolean selection_has(const Selection *selection, const Entry *entry)
{
    return g_hash_table_contains(selection->urns, entry->urn) ||
           (entry->superseded && g_hash_table_contains(selection->superseded, entry->urn));
}

void selection_clear(Selection *selection)
{
    g_clear_pointer(&selection->urns, g_hash_table_unref);
    g_clear_pointer(&selection->superseded, g_hash_table_unref);
    g_clear_pointer(&selection->snapshot, snapshot_free);
    g_clear_pointer(&selection->workspace, workspace_free);
}
