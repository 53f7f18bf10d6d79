/* Nodes to expressions: literals, lists, maps and ${interpolation}. */
#include "program/yaml/compile/compiler.h"

#include "base/each.h"
#include "config/yaml/scalar.h"

#include <string.h>

static gboolean check_path(Compiler *compiler, const Node *node, const Path *path)
{
    gboolean plain = path->parts[0].key != NULL;
    for (guint i = 0; i < path->length; i++)
        plain = plain && !path->parts[i].wildcard;
    if (!plain)
        compile_error(compiler, node->position, "a reference starts with a name, and has no *");
    return plain;
}

static Expr *compile_each(Compiler *compiler, const Node *node, Path *path)
{
    static const char *const fields[] = {"key", "value", NULL};
    if (path->length > 1 && path->parts[1].key)
        check_name(compiler, node->position, path->parts[1].key, fields, "each", "property");
    return expr_new_reference(compiler, node, NULL, path);
}

static Expr *compile_reference(Compiler *compiler, const Node *node, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Path) path = path_parse(text, &error);
    if (!path)
        compile_error(compiler, node->position, "%s; write $${ for a literal ${", error->message);
    if (!path || !check_path(compiler, node, path))
        return expr_new_invalid(compiler, node);

    const char *name = path->parts[0].key;
    if (compiler->has_each && g_str_equal(name, "each"))
        return compile_each(compiler, node, g_steal_pointer(&path));
    Symbol *symbol = symbol_resolve(compiler, name, node);
    return symbol ? expr_new_reference(compiler, node, symbol, g_steal_pointer(&path))
                  : expr_new_invalid(compiler, node);
}

/* The first } that is outside quotes, or NULL. */
static const char *find_closing_brace(const char *text)
{
    gboolean quoted = FALSE;
    for (const char *at = text; *at; at++) {
        if (*at == '}' && !quoted)
            return at;
        if (*at == '"')
            quoted = !quoted;
        else if (*at == '\\' && quoted && at[1])
            at++;
    }
    return NULL;
}

static void flush_literal(Compiler *compiler, const Node *node, GString *literal, GPtrArray *pieces)
{
    if (literal->len > 0)
        g_ptr_array_add(pieces, expr_new_literal(compiler, node, value_new_string(literal->str)));
    g_string_truncate(literal, 0);
}

/* `text` has a $ in it. */
static Expr *compile_text(Compiler *compiler, const Node *node, const char *text)
{
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    g_autoptr(GString) literal = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (at[0] != '$' || at[1] != '{') {
            g_string_append_c(literal, *at);
            at += at[0] == '$' && at[1] == '$';
            continue;
        }
        const char *end = find_closing_brace(at + 2);
        if (!end) {
            compile_error(compiler, node->position, "${ is not closed; write $${ for a literal ${");
            return expr_new_invalid(compiler, node);
        }
        g_autofree char *reference = g_strndup(at + 2, end - at - 2);
        flush_literal(compiler, node, literal, pieces);
        g_ptr_array_add(pieces, compile_reference(compiler, node, g_strstrip(reference)));
        at = end;
    }
    flush_literal(compiler, node, literal, pieces);
    /* Text that is exactly one reference keeps the type of what it names. */
    if (pieces->len == 1)
        return pieces->pdata[0];
    Expr *joined = expr_new(compiler, EXPR_TEXT, node);
    g_ptr_array_extend(joined->items, pieces, NULL, NULL);
    return joined;
}

/* A document keeps 0.50 and 1e3 as text, but in JSON they can only be meant as numbers. */
static Value *json_number(const Node *node)
{
    const char *digits = node->text + (*node->text == '-');
    gboolean padded = digits[0] == '0' && g_ascii_isdigit(digits[1]);
    return node->bare && !padded && strpbrk(digits, ".eE") ? number_parse(node->text) : NULL;
}

static Expr *compile_scalar(Compiler *compiler, const Node *node)
{
    if (strchr(node->text, '$'))
        return compile_text(compiler, node, node->text);
    Value *number = compiler->in_json ? json_number(node) : NULL;
    return expr_new_literal(compiler, node, number ? number : value_ref(node->scalar));
}

static Expr *compile_map(Compiler *compiler, const Node *node)
{
    Expr *map = expr_new(compiler, EXPR_MAP, node);
    if (node->items->len > SMALL_MAP)
        map->index = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const Node, child, node->items) {
        Expr *item = compile_expr(compiler, child);
        Expr *key = strchr(child->key, '$') ? compile_text(compiler, child, child->key) : NULL;
        const char *name = key ? value_string(key->value) : child->key;
        item->key = name ? NULL : key;
        expr_put(map, name, item);
    }
    return map;
}

Expr *compile_expr(Compiler *compiler, const Node *node)
{
    if (!node)
        return NULL;
    if (node->scalar)
        return compile_scalar(compiler, node);
    if (node->kind == VALUE_MAP) {
        Expr *call = compile_call(compiler, node);
        return call ? call : compile_map(compiler, node);
    }
    Expr *list = expr_new(compiler, EXPR_LIST, node);
    FOR_EACH (const Node, child, node->items)
        g_ptr_array_add(list->items, compile_expr(compiler, child));
    return list;
}

Expr *compile_map_or_empty(Compiler *compiler, const Node *node, const Node *around)
{
    if (!node || node->kind == VALUE_NULL)
        return expr_new(compiler, EXPR_MAP, around);
    Expr *expr = compile_expr(compiler, node);
    gboolean written_out = expr->kind == EXPR_LIST || expr->kind == EXPR_TEXT ||
                           (expr->value && value_kind(expr->value) != VALUE_UNKNOWN);
    if (!written_out)
        return expr;
    node_expect(node, VALUE_MAP, compiler->diagnostics);
    return expr_new_invalid(compiler, node);
}
