#include "program/yaml/compiler.h"

#include "base/each.h"
#include "base/intern.h"
#include "program/yaml/traced.h"

Expr *expr_new(Compiler *compiler, ExprKind kind, const Node *node)
{
    Expr *expr = g_new0(Expr, 1);
    expr->kind = kind;
    expr->node = node;
    if (kind != EXPR_LITERAL && kind != EXPR_REFERENCE)
        expr->items = g_ptr_array_new();
    g_ptr_array_add(compiler->template->expressions, expr);
    return expr;
}

void expr_free(gpointer data)
{
    Expr *expr = data;
    value_unref(expr->value);
    g_clear_pointer(&expr->items, g_ptr_array_unref);
    if (expr->kind == EXPR_MAP && expr->index)
        g_hash_table_unref(expr->index);
    g_free(expr->path);
    g_free(expr);
}

Expr *expr_new_literal(Compiler *compiler, const Node *node, Value *value)
{
    Expr *expr = expr_new(compiler, EXPR_LITERAL, node);
    expr->value = value;
    return expr;
}

Expr *expr_new_invalid(Compiler *compiler, const Node *node)
{
    return expr_new_literal(compiler, node, value_new_unknown());
}

Expr *expr_new_reference(Compiler *compiler, const Node *node, Symbol *symbol, Path *path)
{
    Expr *expr = expr_new(compiler, EXPR_REFERENCE, node);
    expr->symbol = symbol;
    expr->path = g_realloc(path, sizeof *path + path->length * sizeof(PathPart));
    if (!symbol)
        return expr;
    if (!compiler->current->uses)
        compiler->current->uses = g_ptr_array_new();
    g_ptr_array_add(compiler->current->uses, expr);
    return expr;
}

Expr *expr_new_mention(Compiler *compiler, const Node *node, Symbol *symbol)
{
    Path *path = g_malloc0(sizeof *path + sizeof(PathPart));
    path->length = 1;
    path->parts[0].key = symbol->name;
    return expr_new_reference(compiler, node, symbol, path);
}

Expr *expr_new_select(Compiler *compiler, const Node *node, Expr *index, Expr *collection)
{
    Expr *expr = expr_new(compiler, EXPR_SELECT, node);
    g_ptr_array_add(expr->items, index);
    g_ptr_array_add(expr->items, collection);
    return expr;
}

void expr_put(Expr *map, const char *name, Expr *item)
{
    item->name = intern(name);
    g_ptr_array_add(map->items, item);
    if (map->index && name)
        g_hash_table_insert(map->index, (gpointer)item->name, item);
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
