/* Makes expressions, which the template then owns. */
#include "program/yaml/compile/compiler.h"

#include "base/intern.h"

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
