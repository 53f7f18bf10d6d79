#include "catalog/catalog.h"

#include "base/each.h"
#include "base/intern.h"
#include "catalog/key_rule.h"
#include "config/yaml/document.h"
#include "resource/urn.h"

#include <gio/gio.h>

#define BUILT_IN_TABLE "/belay/src/catalog/types.yaml"
#define PROJECT_TABLE "belay.types.yaml"

/* An identity may leave out where the object is, when the provider has a default for that. */
#define IDENTITY_SCOPE "region? project?"

typedef struct {
    GPtrArray *rules; /* KeyRule; NULL if the table says nothing of keys. */
    gboolean camel_case;
    gboolean global;
    gboolean holds_data;
    gboolean upserts;
    gboolean is_virtual;
} TypeFacts;

struct Catalog {
    GHashTable *types; /* From table_name() to TypeFacts. */
    char *directory;
};

/* A Terraform type goes by its own name, whatever its package is called. A Pulumi token drops what
 * follows a slash in its module, which is a file's name or an API version. */
static char *table_name(const char *type)
{
    const char *last_colon = strrchr(type, ':');
    if (last_colon && g_str_has_prefix(type, TF_PACKAGE_PREFIX))
        return g_strdup(last_colon + 1);
    const char *slash = strchr(type, '/');
    if (last_colon && slash && slash < last_colon)
        return g_strdup_printf("%.*s%s", (int)(slash - type), type, last_colon);
    return g_strdup(type);
}

static gboolean is_pulumi_token(const char *type)
{
    return strchr(type, ':') && !g_str_has_prefix(type, TF_PACKAGE_PREFIX);
}

static TypeFacts *find_facts(const Catalog *catalog, const char *type)
{
    g_autofree char *name = table_name(type);
    return g_hash_table_lookup(catalog->types, name);
}

static void facts_free(gpointer data)
{
    TypeFacts *facts = data;
    g_clear_pointer(&facts->rules, g_ptr_array_unref);
    g_free(facts);
}

/* Wherever the table takes a list, one item may stand alone. */
static const Node *item_at(const Node *node, guint index)
{
    if (node && node->kind == VALUE_LIST)
        return each_at(node->items, index);
    return index == 0 ? node : NULL;
}

/* `PARTS` in a space of its own, or `SPACE: PARTS`. */
static KeyRule *read_rule(const Node *node, const char *own_space, Diagnostics *diagnostics)
{
    gboolean shared = node->kind == VALUE_MAP && node->items && node->items->len == 1;
    const Node *parts = shared ? node->items->pdata[0] : node;
    if (!node_expect(parts, VALUE_STRING, diagnostics))
        return NULL;
    g_autoptr(GError) error = NULL;
    KeyRule *rule = key_rule_parse(shared ? parts->key : own_space, parts->text, &error);
    if (!rule)
        diagnostics_add(diagnostics, SEVERITY_ERROR, parts->position, "%s", error->message);
    return rule;
}

static GPtrArray *read_rules(const Node *entry, Diagnostics *diagnostics)
{
    const Node *unique = node_get(entry, "unique");
    if (!unique)
        return NULL;
    GPtrArray *rules = g_ptr_array_new_with_free_func((GDestroyNotify)key_rule_free);
    for (guint i = 0; item_at(unique, i); i++) {
        g_autofree char *space = g_strdup_printf("%s#%u", entry->key, i);
        KeyRule *rule = read_rule(item_at(unique, i), intern(space), diagnostics);
        if (rule)
            g_ptr_array_add(rules, rule);
    }
    return rules;
}

static void read_flag(const Node *entry, const char *name, gboolean *flag, Diagnostics *diagnostics)
{
    const Node *node = node_get(entry, name);
    if (node && node_expect(node, VALUE_BOOL, diagnostics))
        *flag = value_bool(node->scalar);
}

/* Changes only what the entry states, so that a project can correct a single fact. */
static void define(Catalog *catalog, const char *type, const Node *entry, GPtrArray *rules,
                   Diagnostics *diagnostics)
{
    TypeFacts *facts = find_facts(catalog, type);
    if (!facts) {
        facts = g_new0(TypeFacts, 1);
        g_hash_table_insert(catalog->types, table_name(type), facts);
    }
    if (rules) {
        g_clear_pointer(&facts->rules, g_ptr_array_unref);
        facts->rules = g_ptr_array_ref(rules);
        facts->camel_case = is_pulumi_token(type) && !is_pulumi_token(entry->key);
    }
    read_flag(entry, "global", &facts->global, diagnostics);
    read_flag(entry, "data", &facts->holds_data, diagnostics);
    read_flag(entry, "upsert", &facts->upserts, diagnostics);
    read_flag(entry, "virtual", &facts->is_virtual, diagnostics);
}

static void read_entry(Catalog *catalog, const Node *entry, Diagnostics *diagnostics)
{
    static const char *const fields[] = {"also",   "unique",  "global", "data",
                                         "upsert", "virtual", NULL};
    if (!node_expect(entry, VALUE_MAP, diagnostics) || !node_check_keys(entry, fields, diagnostics))
        return;
    g_autoptr(GPtrArray) rules = read_rules(entry, diagnostics);
    define(catalog, entry->key, entry, rules, diagnostics);

    g_autoptr(Diagnostics) repeated = diagnostics_new();
    const Node *also = node_get(entry, "also");
    for (guint i = 0; item_at(also, i); i++)
        if (node_expect(item_at(also, i), VALUE_STRING, diagnostics))
            define(catalog, item_at(also, i)->text, entry, rules, repeated);
}

static void read_table(Catalog *catalog, const Document *document, Diagnostics *diagnostics)
{
    const Node *root = document ? document_root(document) : NULL;
    if (!root || root->kind == VALUE_NULL || !node_expect(root, VALUE_MAP, diagnostics))
        return;
    FOR_EACH (const Node, entry, root->items)
        read_entry(catalog, entry, diagnostics);
}

Catalog *catalog_new(const char *project_directory, Diagnostics *diagnostics)
{
    Catalog *catalog = g_new0(Catalog, 1);
    catalog->types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, facts_free);
    g_autoptr(GBytes) text = g_resources_lookup_data(BUILT_IN_TABLE, 0, NULL);
    g_autoptr(Document) built_in = document_parse(text, "types.yaml", diagnostics);
    read_table(catalog, built_in, diagnostics);
    if (!project_directory)
        return catalog;

    catalog->directory = g_canonicalize_filename(project_directory, NULL);
    g_autofree char *path = g_build_filename(project_directory, PROJECT_TABLE, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(Document) extension = document_load(path, PROJECT_TABLE, diagnostics);
        read_table(catalog, extension, diagnostics);
    }
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    if (!catalog)
        return;
    g_hash_table_unref(catalog->types);
    g_free(catalog->directory);
    g_free(catalog);
}

static void add_identity_keys(const char *type, const char *const *identity,
                              const KeySubject *subject, GPtrArray *keys)
{
    g_autofree char *names = g_strjoinv(" ", (char **)identity);
    g_autofree char *text = g_strconcat(names, " " IDENTITY_SCOPE, NULL);
    g_autoptr(KeyRule) rule = key_rule_parse(intern(type), text, NULL);
    if (rule)
        key_rule_apply(rule, subject, keys);
}

GPtrArray *catalog_keys(const Catalog *catalog, const char *type, const Value *properties,
                        const char *const *identity)
{
    const TypeFacts *facts = find_facts(catalog, type);
    KeySubject subject = {
        .properties = properties,
        .camel_case = facts && facts->camel_case,
        .global = facts && facts->global,
        .directory = catalog->directory,
    };
    g_autoptr(GPtrArray) keys = unique_keys_new();
    if (facts && facts->rules) {
        FOR_EACH (const KeyRule, rule, facts->rules)
            key_rule_apply(rule, &subject, keys);
    } else if (identity) {
        add_identity_keys(type, identity, &subject, keys);
    }
    return keys->len > 0 ? g_steal_pointer(&keys) : NULL;
}

gboolean catalog_holds_data(const Catalog *catalog, const char *type)
{
    const TypeFacts *facts = find_facts(catalog, type);
    return facts && facts->holds_data;
}

gboolean catalog_upserts(const Catalog *catalog, const char *type)
{
    const TypeFacts *facts = find_facts(catalog, type);
    return facts && facts->upserts;
}

gboolean catalog_is_virtual(const Catalog *catalog, const char *type)
{
    const TypeFacts *facts = find_facts(catalog, type);
    return facts && facts->is_virtual;
}
