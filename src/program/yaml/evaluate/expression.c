/* Expressions to values. Every item is evaluated even after one has failed or must wait, so that
 * all mistakes show, and all invokes start, at once. */
#include "program/yaml/evaluate/interpreter.h"

#include "base/each.h"
#include "base/intern.h"
#include "resource/special.h"

/* Takes `value`, and makes it secret if any of `input` is. */
static Traced *derive_opaque(Value *value, const Traced *input)
{
    g_autoptr(Value) plain = value;
    return traced_derive(value_has_secret(input->value) ? value_to_secret(plain) : value_ref(plain),
                         input);
}

static Traced *assemble(Task *task, const Expr *expr, ValueKind kind, GArray *parts)
{
    g_autoptr(GError) error = NULL;
    Traced *traced = traced_assemble(kind, parts, &error);
    if (!traced)
        task_report(task, SEVERITY_ERROR, expr->node, "%s", error->message);
    return traced;
}

static GArray *evaluate_parts(Task *task, const GPtrArray *items)
{
    g_autoptr(GArray) parts = parts_new();
    gboolean complete = TRUE;
    FOR_EACH (const Expr, item, items) {
        Part part = {item->name, node_entry_position(item->node), evaluate(task, item)};
        complete = complete && part.traced;
        g_array_append_val(parts, part);
    }
    return complete ? g_steal_pointer(&parts) : NULL;
}

/* A list of `items`, which are written within `expr`. */
static Traced *evaluate_list(Task *task, const Expr *expr, const GPtrArray *items)
{
    GArray *parts = evaluate_parts(task, items);
    return parts ? assemble(task, expr, VALUE_LIST, parts) : NULL;
}

static Traced *evaluate_computed_keys(Task *task, const Expr *map)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    FOR_EACH (const Expr, item, map->items)
        if (item->key)
            g_ptr_array_add(keys, item->key);
    return evaluate_list(task, map, keys);
}

static gboolean name_parts(Task *task, const Expr *expr, GArray *parts, const Value *keys)
{
    guint next = 0;
    FOR_EACH (const Expr, item, expr->items) {
        const Value *key = item->key ? value_at(keys, next++) : NULL;
        g_autofree char *text = value_scalar_text(key);
        if (key && !text) {
            task_report(task, SEVERITY_ERROR, item->node, "a key must be a string, not %s",
                        value_kind_name(value_kind(key)));
            return FALSE;
        }
        if (key)
            g_array_index(parts, Part, item_index).key = intern(text);
    }
    return TRUE;
}

/* An unknown key makes the whole map unknown, and a secret one makes it secret. */
static Traced *evaluate_computed_map(Task *task, const Expr *expr)
{
    g_autoptr(Traced) keys = evaluate_computed_keys(task, expr);
    g_autoptr(GArray) parts = evaluate_parts(task, expr->items);
    if (!keys || !parts)
        return NULL;
    gboolean known = !value_has_unknown(keys->value);
    if (known && !name_parts(task, expr, parts, keys->value))
        return NULL;
    g_autoptr(Traced) map =
        assemble(task, expr, known ? VALUE_MAP : VALUE_LIST, g_steal_pointer(&parts));
    if (!map)
        return NULL;

    if (known && !value_has_secret(keys->value)) {
        traced_absorb(map, keys);
        return g_steal_pointer(&map);
    }
    Traced *opaque = derive_opaque(known ? value_ref(map->value) : value_new_unknown(), keys);
    traced_absorb(opaque, map);
    return opaque;
}

static Traced *evaluate_map(Task *task, const Expr *expr)
{
    FOR_EACH (const Expr, item, expr->items)
        if (item->key)
            return evaluate_computed_map(task, expr);
    GArray *parts = evaluate_parts(task, expr->items);
    return parts ? assemble(task, expr, VALUE_MAP, parts) : NULL;
}

/* Go's %v, which is how Pulumi puts a value into text. */
static void append_formatted(GString *text, const Value *value)
{
    g_autofree char *scalar = value_scalar_text(value);
    if (scalar || value_is_unset(value)) {
        g_string_append(text, scalar ? scalar : "<nil>");
        return;
    }
    gboolean is_map = value_kind(value) == VALUE_MAP;
    g_string_append(text, is_map ? "map[" : "[");
    for (guint i = 0; i < value_count(value); i++) {
        g_string_append(text, i > 0 ? " " : "");
        if (is_map)
            g_string_append_printf(text, "%s:", value_key_at(value, i));
        append_formatted(text, value_at(value, i));
    }
    g_string_append_c(text, ']');
}

static gboolean check_interpolated(Task *task, const Expr *piece, const Value *value)
{
    ValueKind kind = value_kind(value);
    if (kind != VALUE_NULL && kind != VALUE_LIST && kind != VALUE_MAP)
        return TRUE;
    g_autofree char *name = expr_reference_text(piece);
    if (reference_urn(value))
        task_report(task, SEVERITY_ERROR, piece->node,
                    "${%s} is a whole resource; name an output, such as ${%s.id}", name, name);
    else if (kind == VALUE_NULL)
        task_report(task, SEVERITY_WARNING, piece->node,
                    "${%s} has no value, so the text gets \"<nil>\"", name);
    else
        task_report(task, SEVERITY_WARNING, piece->node,
                    "${%s} is %s within text; use fn::join or fn::toJSON", name,
                    value_kind_name(kind));
    return !reference_urn(value);
}

static Traced *evaluate_text(Task *task, const Expr *expr)
{
    g_autoptr(Traced) pieces = evaluate_list(task, expr, expr->items);
    if (!pieces)
        return NULL;
    FOR_EACH (const Expr, piece, expr->items)
        if (!check_interpolated(task, piece, value_at(pieces->value, piece_index)))
            return NULL;
    if (value_has_unknown(pieces->value))
        return derive_opaque(value_new_unknown(), pieces);

    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < value_count(pieces->value); i++)
        append_formatted(text, value_at(pieces->value, i));
    return derive_opaque(value_new_string_len(text->str, text->len), pieces);
}

/* A file whose path comes from a resource is that resource's to make. It is no source of the
 * program, and cannot be read until the resource is as it will be. */
static Traced *call_on_file(Task *task, const Expr *expr, const Traced *path, GError **error)
{
    const Interpreter *interpreter = task->interpreter;
    FileContext context = {interpreter->template->directory, interpreter->setting->files};
    for (guint i = 0; path->sources && i < path->sources->len; i++) {
        const char *urn = g_array_index(path->sources, Source, i).urn;
        const Task *maker = g_hash_table_lookup(interpreter->resources, urn);
        if (maker && maker->pending)
            return derive_opaque(value_new_unknown(), path);
        if (maker)
            context.files = NULL;
    }
    Value *value = function_call(expr->function, path->value, &context, error);
    return value ? traced_derive(value, path) : NULL;
}

static Traced *evaluate_call(Task *task, const Expr *expr)
{
    g_autoptr(Traced) argument = evaluate(task, expr->items->pdata[0]);
    if (!argument)
        return NULL;
    g_autoptr(GError) error = NULL;
    Traced *result = NULL;
    if (expr->function->flags & FUNCTION_READS_FILE) {
        result = call_on_file(task, expr, argument, &error);
    } else {
        Value *value = function_call(expr->function, argument->value, NULL, &error);
        result = value ? traced_derive(value, argument) : NULL;
    }
    if (!result)
        task_report(task, SEVERITY_ERROR, expr->node, "%s: %s", expr->function->name,
                    error->message);
    return result;
}

Traced *evaluate(Task *task, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_LITERAL:
        return traced_new(value_ref(expr->value));
    case EXPR_LIST:
        return evaluate_list(task, expr, expr->items);
    case EXPR_MAP:
        return evaluate_map(task, expr);
    case EXPR_TEXT:
        return evaluate_text(task, expr);
    case EXPR_REFERENCE:
        return evaluate_reference(task, expr);
    case EXPR_CALL:
        return evaluate_call(task, expr);
    case EXPR_SELECT:
        return evaluate_select(task, expr);
    case EXPR_INVOKE:
        return evaluate_invoke(task, expr);
    }
    g_assert_not_reached();
}
