/* Resource declarations and their options. */
#include "program/yaml/compile/compiler.h"

#include "base/each.h"
#include "base/intern.h"
#include "program/yaml/resource_options.h"
#include "resource/urn.h"

void declare_resource(Compiler *compiler, Symbol *symbol)
{
    symbol->resource.repeats = node_get(symbol->node, "forEach") != NULL;
    const Node *is_default = node_get(symbol->node, "defaultProvider");
    if (!node_expect(is_default, VALUE_BOOL, compiler->diagnostics) ||
        !value_bool(is_default->scalar))
        return;

    const char *type = node_get_text(symbol->node, "type");
    if (!type || !type_is_provider(type) || symbol->resource.repeats) {
        compile_error(compiler, is_default->key_position,
                      "defaultProvider is for a provider that has no forEach");
        return;
    }
    const Symbol *earlier = g_hash_table_lookup(compiler->default_providers, type_package(type));
    if (earlier)
        compile_error(compiler, is_default->key_position,
                      "%s is already the default provider of %s", earlier->name,
                      type_package(type));
    else
        g_hash_table_insert(compiler->default_providers, (gpointer)type_package(type), symbol);
}

/* A path that matches nothing would guard nothing. */
static void check_option_paths(Compiler *compiler, const Member *member, const Expr *option)
{
    FOR_EACH (const Expr, item, option->kind == EXPR_LIST ? option->items : NULL) {
        const char *text = value_string(item->value);
        const char *root = text && *text != '#' ? path_root(text) : NULL;
        if (root && !g_strv_contains(member->inputs, root))
            check_name(compiler, item->node->position, root, member->outputs,
                       type_short_name(member->token), "property");
    }
}

static void check_option(Compiler *compiler, const Member *member, const Expr *expr)
{
    const ResourceOption *option = resource_option_find(expr->name);
    if (option->holds_paths && member && !member->is_open)
        check_option_paths(compiler, member, expr);

    g_autoptr(Value) value = expr_constant(expr);
    g_autoptr(Goal) scratch = value ? goal_new(member ? member->token : "", "") : NULL;
    g_autoptr(GError) error = NULL;
    if (value && !resource_option_apply(option, scratch, value, &error))
        compile_error(compiler, expr->node->position, "%s", error->message);
}

/* The resource with `defaultProvider` that serves `member`, or NULL. */
static Symbol *default_provider_of(const Compiler *compiler, const Member *member)
{
    if (!member || type_is_provider(member->token))
        return NULL;
    Symbol *provider =
        g_hash_table_lookup(compiler->default_providers, type_package(member->token));
    return provider == compiler->current ? NULL : provider;
}

static void add_written_options(Compiler *compiler, Expr *options, const Member *member,
                                const char *const *known)
{
    g_autofree const char **all = resource_option_names();
    FOR_EACH (const Node, item, options->node->items) {
        if (!check_name(compiler, item->key_position, item->key, known ? known : all,
                        known ? "an invoke" : "a resource", "option"))
            continue;
        Expr *option = compile_expr(compiler, item);
        expr_put(options, item->key, option);
        check_option(compiler, member, option);
    }
}

Expr *compile_options(Compiler *compiler, const Node *owner, const Member *member,
                      const char *const *known)
{
    const Node *node = node_get(owner, "options");
    Symbol *provider = default_provider_of(compiler, member);
    if (!node && !provider)
        return compiler->no_options;

    Expr *options = expr_new(compiler, EXPR_MAP, node ? node : compiler->current->node);
    if (node && node->kind != VALUE_NULL && node_expect(node, VALUE_MAP, compiler->diagnostics))
        add_written_options(compiler, options, member, known);
    if (provider && !expr_get(options, "provider"))
        expr_put(options, "provider", expr_new_mention(compiler, options->node, provider));
    return options;
}

static void compile_get(Compiler *compiler, Resource *resource, const Node *node)
{
    const Node *get = node_get(node, "get");
    node_check_keys(get, (const char *const[]){"id", "state", NULL}, compiler->diagnostics);
    if (node_get(node, "properties"))
        compile_error(compiler, get->key_position,
                      "a resource has properties or get, not both; put hints under get.state");
    if (get->kind == VALUE_MAP && !node_get(get, "id"))
        compile_error(compiler, get->key_position, "get needs an id");
    resource->read_id = compile_expr(compiler, node_get(get, "id"));
    resource->properties = compile_map_or_empty(compiler, node_get(get, "state"), get);
}

static gboolean has_invoke(const Expr *expr)
{
    FOR_EACH (const Expr, item, expr->items)
        if (has_invoke(item))
            return TRUE;
    return expr->kind == EXPR_INVOKE;
}

static void compile_for_each(Compiler *compiler, Resource *resource, const Node *node)
{
    const Node *key = node_get(node, "key");
    if (key && !resource->repeats)
        compile_error(compiler, key->key_position, "key needs forEach");
    resource->for_each = compile_expr(compiler, node_get(node, "forEach"));
    compiler->has_each = resource->repeats || key;
    resource->instance_key = compile_expr(compiler, key);
    if (key && has_invoke(resource->instance_key))
        compile_error(compiler, key->key_position, "key cannot invoke a function");
}

void compile_resource(Compiler *compiler, Symbol *symbol)
{
    static const char *const keys[] = {"type",    "name", "properties",      "options", "get",
                                       "forEach", "key",  "defaultProvider", NULL};
    const Node *node = symbol->node;
    Resource *resource = &symbol->resource;
    node_check_keys(node, keys, compiler->diagnostics);
    const Node *type = node_get(node, "type");
    if (!type && node->kind == VALUE_MAP)
        compile_error(compiler, node->key_position, "%s needs a type", symbol->name);
    if (type && node_expect(type, VALUE_STRING, compiler->diagnostics))
        resource->member = compile_member(compiler, MEMBER_RESOURCE, type->text, type, node);

    compile_for_each(compiler, resource, node);
    resource->name = compile_expr(compiler, node_get(node, "name"));
    resource->options = compile_options(compiler, node, resource->member, NULL);
    if (node_get(node, "get")) {
        compile_get(compiler, resource, node);
    } else {
        resource->properties = compile_map_or_empty(compiler, node_get(node, "properties"), node);
        check_inputs(compiler, resource->member, resource->properties, node);
    }
    compiler->has_each = FALSE;
}

Symbol *compile_stack_reference(Compiler *compiler, const Node *stack)
{
    Symbol *symbol = g_hash_table_lookup(compiler->stack_references, intern(stack->text));
    if (symbol)
        return symbol;
    symbol = symbol_add(compiler, SYMBOL_RESOURCE, stack->text, stack);
    symbol->resource = (Resource){
        .member = compile_member(compiler, MEMBER_RESOURCE, STACK_REFERENCE_TYPE, stack, NULL),
        .properties = expr_new(compiler, EXPR_MAP, stack),
        .options = compiler->no_options,
    };
    g_hash_table_insert(compiler->stack_references, (gpointer)symbol->name, symbol);
    return symbol;
}
