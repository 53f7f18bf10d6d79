/* Checks that what a reference reads exists, as far as that is known before anything runs. */
#include "program/yaml/compile/compiler.h"

#include "base/each.h"
#include "resource/urn.h"

static void check_output(Compiler *compiler, const Expr *reference, const Member *member,
                         guint depth)
{
    if (!member || member->is_open || depth >= reference->path->length)
        return;
    const char *key = reference->path->parts[depth].key;
    if (key && g_strv_contains(member->outputs, key))
        return;
    g_autofree char *owner =
        g_strdup_printf("%s (%s)", reference->symbol->name, type_short_name(member->token));
    if (key)
        check_name(compiler, reference->node->position, key, member->outputs, owner, "output");
    else
        compile_error(compiler, reference->node->position, "%s is not a list", owner);
}

static void check_resource(Compiler *compiler, const Expr *reference)
{
    const Symbol *symbol = reference->symbol;
    const Path *path = reference->path;
    if (symbol->resource.repeats && path->length > 1 && !path->parts[1].key) {
        compile_error(compiler, reference->node->position,
                      "the instances of %s have keys, not positions: ${%s[\"KEY\"]}", symbol->name,
                      symbol->name);
        return;
    }
    guint depth = symbol->resource.repeats ? 2 : 1;
    const char *key = depth < path->length ? path->parts[depth].key : NULL;
    if (!key_is_identity(key))
        check_output(compiler, reference, symbol->resource.member, depth);
}

/* The keys of a map that is written out; NULL for any other expression. */
static GPtrArray *written_keys(const Expr *expr)
{
    if (expr->kind != EXPR_MAP && value_kind(expr->value) != VALUE_MAP)
        return NULL;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (guint i = 0; i < value_count(expr->value); i++)
        g_ptr_array_add(keys, (gpointer)value_key_at(expr->value, i));
    FOR_EACH (const Expr, item, expr->items) {
        if (!item->name)
            return NULL;
        g_ptr_array_add(keys, (gpointer)item->name);
    }
    g_ptr_array_add(keys, NULL);
    return g_steal_pointer(&keys);
}

static void check_variable(Compiler *compiler, const Expr *reference)
{
    const Expr *expr = reference->symbol->expr;
    for (guint depth = 1; expr && depth < reference->path->length; depth++) {
        const PathPart *part = &reference->path->parts[depth];
        const Expr *item = part->key                 ? expr_get(expr, part->key)
                           : expr->kind == EXPR_LIST ? each_at(expr->items, part->index)
                                                     : NULL;
        g_autoptr(GPtrArray) keys = !item && part->key ? written_keys(expr) : NULL;
        if (keys)
            check_name(compiler, reference->node->position, part->key,
                       (const char *const *)keys->pdata, reference->symbol->name, "property");
        if (expr->kind == EXPR_INVOKE)
            check_output(compiler, reference, expr->member, depth);
        expr = item;
    }
}

static void check_patch(Compiler *compiler, const Resource *patch)
{
    const Expr *target = expr_get(patch->properties, "target");
    if (!target || target->kind != EXPR_REFERENCE || !target->symbol)
        return;
    const Resource *resource = &target->symbol->resource;
    const Expr *set = expr_get(patch->properties, "set");
    if (!resource->member || resource->member->is_open ||
        target->path->length != 1U + resource->repeats || !set || set->kind != EXPR_MAP)
        return;

    FOR_EACH (const Expr, item, set->items) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Path) path = item->name ? path_parse(item->name, &error) : NULL;
        if (error)
            compile_error(compiler, item->node->key_position, "%s", error->message);
        else if (path && path->parts[0].key)
            check_name(compiler, item->node->key_position, path->parts[0].key,
                       resource->member->inputs, type_short_name(resource->member->token),
                       "property");
    }
}

void check_references(Compiler *compiler, const Symbol *symbol)
{
    FOR_EACH (const Expr, reference, symbol->uses) {
        if (reference->symbol->kind == SYMBOL_RESOURCE)
            check_resource(compiler, reference);
        else if (reference->symbol->kind == SYMBOL_VARIABLE)
            check_variable(compiler, reference);
    }
    if (symbol->resource.member && g_str_equal(symbol->resource.member->token, PATCH_TYPE))
        check_patch(compiler, &symbol->resource);
}
