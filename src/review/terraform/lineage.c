/* Follows references through variables, module outputs and for_each, to other instances. */
#include "review/terraform/reader.h"

#include "base/each.h"

enum {
    /* Where each of many instances may mean any of many others, it is linked to this many. */
    MAX_FAN = 32,
    MAX_VISITS = 20000,
    MAX_DEPTH = 100,
};

/* Where an expression is written. */
typedef struct {
    Scope *scope;
    const Value *owner;    /* The block or module call whose for_each it may read. */
    const char *key;       /* Of that one's instance. */
    gboolean keyed;        /* It reads that key, so it likely picks another's instance by it. */
    const char *attribute; /* What it reads of a whole resource. */
} ExpressionSite;

static void follow_all(Lineage *lineage, ExpressionSite site, const Value *expression);

Lineage lineage_make(TerraformReader *reader, const Instance *instance, const char *attribute)
{
    return (Lineage){
        .reader = reader,
        .instance = instance,
        .before = attribute ? value_get(instance->item->before, attribute) : NULL,
        .after = attribute ? value_get(instance->item->after, attribute) : NULL,
        .inflows = g_array_new(FALSE, FALSE, sizeof(Inflow)),
    };
}

void lineage_clear(Lineage *lineage)
{
    g_array_unref(lineage->inflows);
}

static guint fan_of(const Lineage *lineage, guint candidates)
{
    return lineage->instance->item->siblings->len > MAX_FAN ? MIN(candidates, MAX_FAN) : candidates;
}

static void index_family(Family *family)
{
    family->by_key = g_hash_table_new(g_str_hash, g_str_equal);
    family->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Instance, member, family->instances) {
        if (member->row->superseded)
            continue;
        g_hash_table_insert(family->by_key, (gpointer)member->key, member);
        if (member->row->id)
            g_hash_table_insert(family->by_id, member->row->id, member);
    }
}

/* The one that the reference names; or whose id the value is; or that has the same key. */
static const Instance *pick(const Lineage *lineage, const ExpressionSite *site, Family *family,
                            const char *key)
{
    if (family->instances->len == 1)
        return family->instances->pdata[0];
    if (!family->by_key)
        index_family(family);
    const char *id = value_string(value_string(lineage->after) ? lineage->after : lineage->before);
    const Instance *found = *key ? g_hash_table_lookup(family->by_key, key) : NULL;
    if (!found && id)
        found = g_hash_table_lookup(family->by_id, id);
    return found || !site->keyed ? found : g_hash_table_lookup(family->by_key, site->key);
}

static void add_family(Lineage *lineage, const ExpressionSite *site, Family *family,
                       const char *key)
{
    const Instance *one = pick(lineage, site, family, key);
    for (guint i = 0; i < (one ? 1 : fan_of(lineage, family->instances->len)); i++)
        g_array_append_vals(lineage->inflows,
                            &(Inflow){one ? one : family->instances->pdata[i], site->attribute}, 1);
}

static void follow_resource(Lineage *lineage, ExpressionSite site, GStrv parts,
                            const char *reference)
{
    guint last = g_str_equal(parts[0], "data") && parts[2] ? 2 : 1;
    g_autofree char *name =
        g_strconcat(last == 2 ? "data." : "", parts[last - 1], ".", part_name(parts[last]), NULL);
    Family *family = scope_lookup(lineage->reader->families, site.scope, name);
    if (parts[last + 1])
        site.attribute = part_name(parts[last + 1]);
    if (family)
        add_family(lineage, &site, family, part_key(parts[last]));
    else
        lineage->opaque = reference;
}

static void follow_outputs(Lineage *lineage, Scope *scope, const char *name)
{
    const Value *outputs = value_get(scope->config, "outputs");
    follow_all(lineage, (ExpressionSite){.scope = scope, .key = ""},
               name ? value_get(outputs, part_name(name)) : outputs);
}

static void follow_module(Lineage *lineage, ExpressionSite site, GStrv parts, const char *reference)
{
    TerraformReader *reader = lineage->reader;
    const GPtrArray *scopes = scope_lookup(reader->calls, site.scope, parts[1]);
    g_autofree char *same_key = g_strconcat("module.", parts[1], site.key, ".", NULL);
    Scope *one = site.keyed ? scope_lookup(reader->scopes, site.scope, same_key) : NULL;
    if (one || !scopes) {
        follow_outputs(lineage, one ? one : scope_child(reader, site.scope, parts[1]), parts[2]);
        return;
    }
    guint count = fan_of(lineage, scopes->len);
    for (guint i = 0; i < count; i++)
        follow_outputs(lineage, scopes->pdata[i], parts[2]);
    if (count < scopes->len)
        lineage->opaque = reference;
}

static ExpressionSite call_site(const Scope *scope)
{
    return (ExpressionSite){.scope = scope->parent, .owner = scope->call, .key = scope->key};
}

static void follow_variable(Lineage *lineage, const Scope *scope, const char *name)
{
    if (scope->parent)
        follow_all(lineage, call_site(scope),
                   value_get(value_get(scope->call, "expressions"), name));
    else
        lineage->variable = name;
}

static void follow_each_value(Lineage *lineage, ExpressionSite site, const char *attribute)
{
    const Value *collection = value_get(site.owner, "for_each_expression");
    site.owner = NULL;
    site.attribute = attribute ? part_name(attribute) : NULL;
    follow_all(lineage, site, collection);
}

static void follow(Lineage *lineage, ExpressionSite site, const char *reference)
{
    static const char *const constants[] = {"count", "each", "path", "terraform",
                                            "tofu",  "self", NULL};
    g_auto(GStrv) parts = address_split(reference);
    if (!parts[1])
        return;
    if (++lineage->visits > MAX_VISITS || lineage->depth > MAX_DEPTH ||
        g_str_equal(parts[0], "local"))
        lineage->opaque = reference;
    else if (g_str_equal(parts[0], "var"))
        follow_variable(lineage, site.scope, part_name(parts[1]));
    else if (g_str_equal(parts[0], "module"))
        follow_module(lineage, site, parts, reference);
    else if (g_str_equal(parts[0], "each") && g_str_has_prefix(parts[1], "value"))
        follow_each_value(lineage, site, parts[2]);
    else if (!g_strv_contains(constants, parts[0]))
        follow_resource(lineage, site, parts, reference);
}

/* A list gives each reference, and then each shorter form of it. */
static gboolean shortens(const char *reference, const char *previous)
{
    gsize length = strlen(reference);
    return previous && g_str_has_prefix(previous, reference) && strchr(".[", previous[length]);
}

static void follow_list(Lineage *lineage, ExpressionSite site, const Value *references)
{
    FOR_EACH_VALUE (item, references) {
        const char *text = value_string(item) ? value_string(item) : "";
        site.keyed |= g_str_has_prefix(text, "each.") || g_str_equal(text, "count.index");
    }
    const char *previous = NULL;
    FOR_EACH_VALUE (item, references) {
        const char *reference = value_string(item);
        if (reference && !shortens(reference, previous))
            follow(lineage, site, reference);
        previous = reference;
    }
}

/* Nested blocks are maps and lists of expressions. */
static void follow_all(Lineage *lineage, ExpressionSite site, const Value *expression)
{
    lineage->depth++;
    if (value_string(value_at(expression, 0)))
        follow_list(lineage, site, expression);
    FOR_EACH_VALUE (part, expression)
        if (value_count(part) && g_strcmp0(value_key_at(expression, part_index), "constant_value"))
            follow_all(lineage, site, part);
    lineage->depth--;
}

static ExpressionSite own_site(const Instance *instance)
{
    return (ExpressionSite){
        .scope = instance->scope, .owner = instance->config, .key = instance->key};
}

void lineage_expression(Lineage *lineage, const Value *expression)
{
    follow_all(lineage, own_site(lineage->instance), expression);
}

void lineage_block(Lineage *lineage)
{
    const Instance *instance = lineage->instance;
    const Value *expressions = value_get(instance->config, "expressions");
    FOR_EACH_VALUE (expression, expressions) {
        const char *attribute = value_key_at(expressions, expression_index);
        lineage->before = attribute ? value_get(instance->item->before, attribute) : NULL;
        lineage->after = attribute ? value_get(instance->item->after, attribute) : NULL;
        lineage_expression(lineage, expression);
    }
    lineage->before = lineage->after = NULL;
    lineage_expression(lineage, value_get(instance->config, "depends_on"));
    lineage_expression(lineage, value_get(instance->config, "count_expression"));
    follow_each_value(
        lineage, (ExpressionSite){instance->scope, instance->config, instance->key, .keyed = TRUE},
        NULL);
    for (const Scope *scope = instance->scope; scope->parent; scope = scope->parent)
        follow_all(lineage, call_site(scope), value_get(scope->call, "depends_on"));
}

/* The state names blocks. Within one module, it means those of the same instance of it. */
static Family *stored_family(const Lineage *lineage, const char *block)
{
    for (const Scope *scope = lineage->instance->scope; scope->parent; scope = scope->parent) {
        Family *near =
            g_str_has_prefix(block, scope->block)
                ? scope_lookup(lineage->reader->families, scope, block + strlen(scope->block))
                : NULL;
        if (near)
            return near;
    }
    return g_hash_table_lookup(lineage->reader->blocks, block);
}

/* A new instance depends on what the other instances of its block do. */
static const Value *stored_by(const Instance *instance)
{
    return value_get(instance->stored ? instance->stored : instance->block->stored, "depends_on");
}

typedef struct {
    const char *block;
    Family *family;
    const Value *implies;
} StoredBlock;

static int furthest_downstream_first(gconstpointer left, gconstpointer right)
{
    return (int)value_count(((const StoredBlock *)right)->implies) -
           (int)value_count(((const StoredBlock *)left)->implies);
}

void lineage_stored(Lineage *lineage, Dependencies which)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(StoredBlock));
    FOR_EACH_VALUE (block, stored_by(lineage->instance)) {
        Family *family = value_string(block) ? stored_family(lineage, value_string(block)) : NULL;
        if (family)
            g_array_append_vals(
                all,
                &(StoredBlock){value_string(block), family, stored_by(family->instances->pdata[0])},
                1);
    }
    g_array_sort(all, furthest_downstream_first);

    g_autoptr(GHashTable) implied = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++) {
        const StoredBlock *stored = &g_array_index(all, StoredBlock, i);
        if (g_hash_table_contains(implied, stored->block))
            continue;
        ExpressionSite site = own_site(lineage->instance);
        add_family(lineage, &site, stored->family, "");
        FOR_EACH_VALUE (block, which == DEPENDENCIES_DIRECT ? stored->implies : NULL)
            if (value_string(block))
                g_hash_table_add(implied, (gpointer)value_string(block));
    }
}
