#include "program/yaml/template.h"

#include "base/each.h"

static void expr_free(gpointer data)
{
    Expr *expr = data;
    value_unref(expr->value);
    g_clear_pointer(&expr->items, g_ptr_array_unref);
    if (expr->kind == EXPR_MAP && expr->index)
        g_hash_table_unref(expr->index);
    g_free(expr->path);
    g_free(expr);
}

static void symbol_free(gpointer data)
{
    Symbol *symbol = data;
    g_clear_pointer(&symbol->uses, g_ptr_array_unref);
    g_free(symbol);
}

Template *template_new(void)
{
    Template *template = g_new0(Template, 1);
    template->symbols = g_ptr_array_new_with_free_func(symbol_free);
    template->expressions = g_ptr_array_new_with_free_func(expr_free);
    return template;
}

void template_free(Template *template)
{
    if (!template)
        return;
    g_ptr_array_unref(template->symbols);
    g_ptr_array_unref(template->expressions);
    document_free(template->document);
    g_free(template->directory);
    g_free(template);
}

Expr *expr_get(const Expr *map, const char *name)
{
    if (!map || map->kind != EXPR_MAP)
        return NULL;
    if (map->index)
        return g_hash_table_lookup(map->index, name);
    FOR_EACH (Expr, item, map->items)
        if (g_strcmp0(item->name, name) == 0)
            return item;
    return NULL;
}

Value *expr_constant(const Expr *expr)
{
    if (expr->kind == EXPR_LITERAL)
        return value_kind(expr->value) == VALUE_UNKNOWN ? NULL : value_ref(expr->value);
    if (expr->kind != EXPR_LIST && expr->kind != EXPR_MAP)
        return NULL;

    g_autoptr(Value) container = expr->kind == EXPR_MAP ? value_new_map() : value_new_list();
    FOR_EACH (const Expr, item, expr->items) {
        Value *value = item->key ? NULL : expr_constant(item);
        if (!value)
            return NULL;
        value_add(container, item->name, value);
    }
    return g_steal_pointer(&container);
}

char *expr_reference_text(const Expr *reference)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < reference->path->length; i++)
        path_append_part(text, &reference->path->parts[i]);
    return g_string_free(text, FALSE);
}

const char *expr_instance_key(const Expr *reference)
{
    gboolean repeats = reference->symbol && reference->symbol->resource.repeats;
    return repeats && reference->path->length > 1 ? reference->path->parts[1].key : NULL;
}

gboolean key_is_identity(const char *key)
{
    return g_strcmp0(key, "id") == 0 || g_strcmp0(key, "urn") == 0;
}
