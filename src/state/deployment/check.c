#include "state/deployment.h"

#include "base/each.h"
#include "base/error.h"
#include "resource/urn.h"

enum {
    PROBLEMS_SHOWN = 10,
};

typedef struct {
    char *prefix;          /* Of this stack's URNs. */
    GHashTable *all;       /* URNs. */
    GHashTable *earlier;   /* URNs. */
    GHashTable *live;      /* The earlier URNs that are not superseded. */
    GHashTable *providers; /* The earlier ones, as URN::ID. */
    GString *problems;
    guint count;
} Check;

static void check_clear(Check *check)
{
    g_free(check->prefix);
    g_hash_table_unref(check->all);
    g_hash_table_unref(check->earlier);
    g_hash_table_unref(check->live);
    g_hash_table_unref(check->providers);
    g_string_free(check->problems, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

static void report(Check *check, const Entry *entry, const char *problem, const char *subject)
{
    if (++check->count <= PROBLEMS_SHOWN)
        g_string_append_printf(check->problems, "\n  %s %s%s%s", urn_name(entry->urn), problem,
                               subject ? ": " : "", subject ? subject : "");
}

static void check_references(Check *check, const Entry *entry)
{
    g_autoptr(GPtrArray) needs = entry_needs(entry);
    FOR_EACH (const char, urn, needs) {
        if (!g_hash_table_contains(check->all, urn))
            report(check, entry, "refers to a resource that is missing", urn);
        else if (!g_hash_table_contains(check->earlier, urn))
            report(check, entry, "must come after what it refers to", urn);
    }
    if (!entry->provider_id || !g_hash_table_contains(check->earlier, entry->provider))
        return;
    g_autofree char *reference = g_strconcat(entry->provider, "::", entry->provider_id, NULL);
    if (!g_hash_table_contains(check->providers, reference))
        report(check, entry, "names its provider with an id that it does not have",
               entry->provider);
}

static void check_entry(Check *check, const Entry *entry)
{
    if (!g_str_has_prefix(entry->urn, check->prefix))
        report(check, entry, "is of another stack or project", entry->urn);
    if (!entry->custom && entry->object.id && *entry->object.id)
        report(check, entry, "has an id, but is not \"custom\"", NULL);
    if (!entry->superseded && !g_hash_table_add(check->live, (gpointer)entry->urn))
        report(check, entry, "is there twice, and neither is marked \"delete\"", entry->urn);
    check_references(check, entry);

    g_hash_table_add(check->earlier, (gpointer)entry->urn);
    if (type_is_provider(urn_type(entry->urn)))
        g_hash_table_add(check->providers, g_strconcat(entry->urn, "::", entry->object.id, NULL));
}

gboolean deployment_check(const Snapshot *snapshot, const char *project, const char *stack,
                          GError **error)
{
    g_auto(Check) check = {
        .prefix = g_strdup_printf("urn:pulumi:%s::%s::", stack, project),
        .all = g_hash_table_new(NULL, NULL),
        .earlier = g_hash_table_new(NULL, NULL),
        .live = g_hash_table_new(NULL, NULL),
        .providers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .problems = g_string_new(NULL),
    };
    FOR_EACH (const Entry, entry, snapshot->entries)
        g_hash_table_add(check.all, (gpointer)entry->urn);
    FOR_EACH (const Entry, entry, snapshot->entries)
        check_entry(&check, entry);

    if (check.count > PROBLEMS_SHOWN)
        g_string_append_printf(check.problems, "\n  and %u more", check.count - PROBLEMS_SHOWN);
    return check.count == 0 ||
           fail(error, "it is no sound state for %s/%s:%s", project, stack, check.problems->str);
}
