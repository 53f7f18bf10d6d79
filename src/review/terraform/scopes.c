/* The tree of module instances, and the resources in each. */
#include "review/terraform/reader.h"

#include "base/each.h"
#include "base/intern.h"

GStrv address_split(const char *address)
{
    GPtrArray *parts = g_ptr_array_new();
    const char *start = address;
    gboolean quoted = FALSE;
    for (const char *at = address; *at; at++) {
        if (quoted && at[0] == '\\' && at[1]) {
            at++;
        } else if (*at == '"') {
            quoted = !quoted;
        } else if (*at == '.' && !quoted) {
            g_ptr_array_add(parts, g_strndup(start, at - start));
            start = at + 1;
        }
    }
    g_ptr_array_add(parts, g_strdup(start));
    g_ptr_array_add(parts, NULL);
    return (GStrv)g_ptr_array_free(parts, FALSE);
}

const char *part_key(const char *part)
{
    return part + strcspn(part, "[");
}

const char *part_name(const char *part)
{
    g_autofree char *name = g_strndup(part, part_key(part) - part);
    return intern(name);
}

static const char *join(const char *first, const char *second, const char *third, const char *last)
{
    g_autofree char *text = g_strconcat(first, second, third, last, NULL);
    return intern(text);
}

gpointer scope_lookup(GHashTable *table, const Scope *scope, const char *name)
{
    g_autofree char *address = g_strconcat(scope->address, name, NULL);
    return g_hash_table_lookup(table, address);
}

static Scope *add_scope(TerraformReader *reader, Scope scope)
{
    gboolean is_first = g_hash_table_insert(reader->configs, (gpointer)scope.block, NULL);
    FOR_EACH_VALUE (block, is_first ? value_get(scope.config, "resources") : NULL)
        g_hash_table_insert(reader->configs,
                            (gpointer)join(scope.block, text_in(block, "address"), "", ""),
                            (gpointer)block);
    Scope *added = g_memdup2(&scope, sizeof scope);
    g_hash_table_insert(reader->scopes, (gpointer)scope.address, added);
    return added;
}

Scope *scope_child(TerraformReader *reader, Scope *parent, const char *part)
{
    const char *address = join(parent->address, "module.", part, ".");
    Scope *scope = g_hash_table_lookup(reader->scopes, address);
    if (scope)
        return scope;

    const char *name = part_name(part);
    const Value *call = value_get(value_get(parent->config, "module_calls"), name);
    scope =
        add_scope(reader, (Scope){address, join(parent->block, "module.", name, "."),
                                  intern(part_key(part)), call, value_get(call, "module"), parent});
    const char *call_address = join(parent->address, name, "", "");
    if (!g_hash_table_contains(reader->calls, call_address))
        g_hash_table_insert(reader->calls, (gpointer)call_address, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(reader->calls, call_address), scope);
    return scope;
}

static void family_free(gpointer data)
{
    Family *family = data;
    g_ptr_array_unref(family->instances);
    g_ptr_array_unref(family->rows);
    g_clear_pointer(&family->by_key, g_hash_table_unref);
    g_clear_pointer(&family->by_id, g_hash_table_unref);
    g_free(family);
}

static Family *join_family(GHashTable *families, const char *address, Instance *instance)
{
    Family *family = g_hash_table_lookup(families, address);
    if (!family) {
        family = g_new(Family, 1);
        *family = (Family){.instances = g_ptr_array_new(), .rows = g_ptr_array_new()};
        g_hash_table_insert(families, (gpointer)address, family);
    }
    g_ptr_array_add(family->instances, instance);
    g_ptr_array_add(family->rows, instance->row);
    return family;
}

static void place_instance(TerraformReader *reader, Instance *instance)
{
    g_auto(GStrv) parts = address_split(instance->row->urn);
    GStrv rest = parts;
    Scope *scope = g_hash_table_lookup(reader->scopes, "");
    for (; g_str_equal(rest[0], "module") && rest[1] && rest[2] && rest - parts < VALUE_MAX_DEPTH;
         rest += 2)
        scope = scope_child(reader, scope, rest[1]);
    instance->scope = scope;
    instance->key = intern(part_key(rest[g_strv_length(rest) - 1]));

    g_autofree char *name = g_strjoinv(".", rest);
    name[strlen(name) - strlen(instance->key)] = '\0';
    const char *block = join(scope->block, name, "", "");
    instance->config = g_hash_table_lookup(reader->configs, block);
    join_family(reader->families, join(scope->address, name, "", ""), instance);
    instance->block = join_family(reader->blocks, block, instance);
    instance->item->siblings = g_ptr_array_ref(instance->block->rows);
}

void scopes_place_instances(TerraformReader *reader)
{
    FOR_EACH (Instance, instance, reader->instances)
        if (instance->row->action != ACTION_SAME)
            place_instance(reader, instance);
    FOR_EACH (Instance, instance, reader->instances)
        if (instance->row->action == ACTION_SAME)
            place_instance(reader, instance);
}

static GHashTable *table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_value);
}

void scopes_init(TerraformReader *reader)
{
    reader->scopes = table_new(g_free);
    reader->calls = table_new((GDestroyNotify)g_ptr_array_unref);
    reader->families = table_new(family_free);
    reader->blocks = table_new(family_free);
    reader->configs = table_new(NULL);
    const Value *root = value_get(value_get(reader->document, "configuration"), "root_module");
    add_scope(reader, (Scope){.address = "", .block = "", .key = "", .config = root});
}

void scopes_clear(TerraformReader *reader)
{
    GHashTable *tables[] = {reader->scopes, reader->calls, reader->families, reader->blocks,
                            reader->configs};
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
}
