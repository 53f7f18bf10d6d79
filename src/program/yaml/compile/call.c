/* {fn::NAME: argument} to expressions. */
#include "program/yaml/compile/compiler.h"

#include "base/each.h"
#include "base/text.h"
#include "resource/urn.h"

#include <string.h>

#define PREFIX "fn::"

static const char *const invoke_options[] = {"dependsOn", "parent",  "pluginDownloadURL",
                                             "provider",  "version", NULL};

static Expr *invoke_new(Compiler *compiler, const char *token, const Node *token_node,
                        const Node *arguments, const Node *owner)
{
    Expr *expr = expr_new(compiler, EXPR_INVOKE, token_node);
    expr->member = compile_member(compiler, MEMBER_FUNCTION, token, token_node, owner);
    g_ptr_array_add(expr->items, compile_map_or_empty(compiler, arguments, token_node));
    g_ptr_array_add(expr->items, compile_options(compiler, owner, expr->member, invoke_options));
    check_inputs(compiler, expr->member, expr->items->pdata[0], token_node);
    return expr;
}

static Expr *compile_invoke(Compiler *compiler, const Node *call)
{
    static const char *const keys[] = {"function", "arguments", "options", "return", NULL};
    node_check_keys(call, keys, compiler->diagnostics);
    const Node *function = node_get(call, "function");
    if (!function && call->kind == VALUE_MAP)
        compile_error(compiler, call->key_position, "fn::invoke needs a function");
    if (!function || !node_expect(function, VALUE_STRING, compiler->diagnostics))
        return expr_new_invalid(compiler, call);

    Expr *invoke =
        invoke_new(compiler, function->text, function, node_get(call, "arguments"), call);
    const Node *result = node_get(call, "return");
    if (!node_expect(result, VALUE_STRING, compiler->diagnostics))
        return invoke;
    if (invoke->member && !invoke->member->is_open)
        check_name(compiler, result->position, result->text, invoke->member->outputs,
                   type_short_name(invoke->member->token), "output");
    return expr_new_select(compiler, result, compile_expr(compiler, result), invoke);
}

static gboolean expect_pair(Compiler *compiler, const Node *call, const char *pair)
{
    if (call->kind == VALUE_LIST && call->items->len == 2)
        return TRUE;
    compile_error(compiler, call->position, "%s takes a list of two: %s", call->key, pair);
    return FALSE;
}

static Expr *compile_select(Compiler *compiler, const Node *call)
{
    if (!expect_pair(compiler, call, "[index, list]"))
        return expr_new_invalid(compiler, call);
    Expr *index = compile_expr(compiler, call->items->pdata[0]);
    return expr_new_select(compiler, call, index, compile_expr(compiler, call->items->pdata[1]));
}

static Expr *compile_stack_output(Compiler *compiler, const Node *call)
{
    if (!expect_pair(compiler, call, "[stack, output]") ||
        !node_expect(call->items->pdata[0], VALUE_STRING, compiler->diagnostics))
        return expr_new_invalid(compiler, call);
    Symbol *stack = compile_stack_reference(compiler, call->items->pdata[0]);
    Expr *outputs = expr_new_reference(compiler, call, stack, path_parse("stack.outputs", NULL));
    return expr_new_select(compiler, call, compile_expr(compiler, call->items->pdata[1]), outputs);
}

static Expr *compile_function(Compiler *compiler, const Node *call, const Function *function)
{
    if (function->pair && !expect_pair(compiler, call, function->pair))
        return expr_new_invalid(compiler, call);
    Expr *expr = expr_new(compiler, EXPR_CALL, call);
    expr->function = function;
    compiler->in_json = g_str_equal(function->name, "fn::toJSON");
    g_ptr_array_add(expr->items, compile_expr(compiler, call));
    return expr;
}

/* The calls that are more than a function of their argument's value. */
static const struct {
    const char *name;
    Expr *(*compile)(Compiler *compiler, const Node *call);
} forms[] = {
    {"fn::invoke", compile_invoke},
    {"fn::select", compile_select},
    {"fn::stackReference", compile_stack_output},
};

static Expr *refuse_function(Compiler *compiler, const Node *call)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        g_ptr_array_add(names, (gpointer)forms[i].name);
    for (const Function *function = functions; function->name; function++)
        g_ptr_array_add(names, (gpointer)function->name);
    g_ptr_array_add(names, NULL);

    g_autofree char *suggestion = text_suggest(call->key, (const char *const *)names->pdata);
    compile_error(compiler, call->key_position, "unknown function \"%s\"%s", call->key, suggestion);
    return expr_new_invalid(compiler, call);
}

static Expr *compile_named(Compiler *compiler, const Node *call)
{
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        if (g_ascii_strcasecmp(call->key, forms[i].name) == 0)
            return forms[i].compile(compiler, call);
    for (const Function *function = functions; function->name; function++)
        if (g_ascii_strcasecmp(call->key, function->name) == 0)
            return compile_function(compiler, call, function);

    /* Keys such as CloudFormation's Fn::GetAtt are data. */
    if (!g_str_has_prefix(call->key, PREFIX))
        return NULL;
    const char *token = call->key + strlen(PREFIX);
    return strpbrk(token, ":_") ? invoke_new(compiler, token, call, call, NULL)
                                : refuse_function(compiler, call);
}

static Expr *refuse_crowded_call(Compiler *compiler, const Node *map)
{
    FOR_EACH (const Node, item, map->items) {
        if (g_str_has_prefix(item->key, PREFIX)) {
            compile_error(compiler, item->key_position,
                          "%s must be the only key of its map; check the indentation", item->key);
            return expr_new_invalid(compiler, map);
        }
    }
    return NULL;
}

Expr *compile_call(Compiler *compiler, const Node *map)
{
    if (map->items->len != 1)
        return refuse_crowded_call(compiler, map);
    const Node *call = map->items->pdata[0];
    if (g_ascii_strncasecmp(call->key, PREFIX, strlen(PREFIX)) != 0)
        return NULL;

    gboolean was_in_json = compiler->in_json;
    compiler->in_json = FALSE;
    Expr *expr = compile_named(compiler, call);
    compiler->in_json = was_in_json;
    if (!expr)
        return NULL;
    /* Whoever holds the call sees it at the map's place, under the map's key. */
    expr->node = map;
    return expr;
}
