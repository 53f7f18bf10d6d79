/* Finds symbols that need each other, and the Patch that would free them. */
#include "program/yaml/compile/compiler.h"

#include "base/each.h"
#include "config/yaml/emit.h"
#include "resource/urn.h"

typedef enum {
    UNSEEN,
    OPEN,
    CLOSED,
} Visit;

/* A symbol on the path being walked. Its edge is the use before `next`. */
typedef struct {
    const Symbol *symbol;
    guint next;
} Frame;

static const Expr *edge_of(const Frame *frame)
{
    return frame->symbol->uses->pdata[frame->next - 1];
}

/* The first reference to `symbol` within `expr`. Adds the path that leads to it. */
static const Expr *find_use(const Expr *expr, const Symbol *symbol, GString *path)
{
    if (!expr || expr->kind == EXPR_REFERENCE)
        return expr && expr->symbol == symbol ? expr : NULL;
    gsize length = path ? path->len : 0;
    FOR_EACH (const Expr, item, expr->items) {
        gboolean has_path = expr->kind == EXPR_LIST || (expr->kind == EXPR_MAP && item->name);
        if (path && has_path)
            path_append_part(path, &(PathPart){.key = item->name, .index = item_index});
        const Expr *use = find_use(item, symbol, has_path ? path : NULL);
        if (use || (use = find_use(item->key, symbol, NULL)))
            return use;
        if (path)
            g_string_truncate(path, length);
    }
    return NULL;
}

static void append_edge(GString *text, const Frame *frame)
{
    const Symbol *symbol = frame->symbol;
    const Symbol *needed = edge_of(frame)->symbol;
    g_autoptr(GString) path = g_string_new(symbol->name);
    const Expr *use =
        find_use(symbol->expr ? symbol->expr : symbol->resource.properties, needed, path);
    if (!use && find_use(symbol->resource.options, needed, NULL))
        use = find_use(symbol->resource.options, needed, g_string_append(path, ".options"));

    g_autofree char *place = position_format((use ? use : edge_of(frame))->node->position);
    g_string_append_printf(text, "\n  %s uses %s (%s)", path->str, needed->name, place);
}

/* The properties to move into a Patch so that `symbol` no longer needs `needed`; or NULL. */
static Value *movable_properties(const Symbol *symbol, const Symbol *needed)
{
    const Resource *resource = &symbol->resource;
    if (!resource->member || resource->repeats || resource->read_id ||
        resource->properties->kind != EXPR_MAP || type_is_provider(resource->member->token) ||
        g_str_equal(resource->member->token, PATCH_TYPE) ||
        find_use(resource->options, needed, NULL) || find_use(resource->name, needed, NULL))
        return NULL;

    g_autoptr(Value) set = value_new_map();
    FOR_EACH (const Expr, property, resource->properties->items) {
        if (!find_use(property, needed, NULL))
            continue;
        if (!property->name || g_strv_contains(resource->member->required, property->name))
            return NULL;
        value_map_take(set, property->name, node_to_value(property->node));
    }
    return value_count(set) ? g_steal_pointer(&set) : NULL;
}

static void append_patch(GString *text, const Symbol *symbol, const Value *set)
{
    g_string_append(text, "\nTo break it, take ");
    for (guint i = 0; i < value_count(set); i++)
        g_string_append_printf(text, "%s%s", i ? " and " : "", value_key_at(set, i));
    g_autoptr(GString) target = g_string_new(NULL);
    path_append_key(target, symbol->name);
    g_string_append_printf(text,
                           " out of %s, and add this to resources:\n"
                           "  %s-patch:\n"
                           "    type: " PATCH_TYPE "\n"
                           "    properties:\n"
                           "      target: ${%s}\n"
                           "      set:\n"
                           "        ",
                           symbol->name, symbol->name, target->str);
    yaml_append(text, set, 8);
}

static void report_cycle(Compiler *compiler, const Frame *frames, guint count)
{
    g_autoptr(GString) text = g_string_new("there is a dependency cycle:");
    for (guint i = 0; i < count; i++)
        append_edge(text, &frames[i]);
    for (guint i = 0; i < count; i++) {
        g_autoptr(Value) set = movable_properties(frames[i].symbol, edge_of(&frames[i])->symbol);
        if (set) {
            append_patch(text, frames[i].symbol, set);
            break;
        }
    }
    compile_error(compiler, edge_of(&frames[0])->node->position, "%s", text->str);
}

/* Reports the cycle that ends `path`, and drops it, so that no symbol is in two reports. */
static void close_cycle(Compiler *compiler, GArray *path, const Symbol *start, Visit *visits)
{
    guint first = path->len;
    const Frame *frame = NULL;
    do {
        frame = &g_array_index(path, Frame, --first);
        visits[frame->symbol->index] = CLOSED;
    } while (frame->symbol != start);
    report_cycle(compiler, frame, path->len - first);
    g_array_set_size(path, first);
}

static void walk(Compiler *compiler, GArray *path, Visit *visits)
{
    while (path->len > 0) {
        Frame *frame = &g_array_index(path, Frame, path->len - 1);
        const Expr *use = each_at(frame->symbol->uses, frame->next++);
        if (!use) {
            visits[frame->symbol->index] = CLOSED;
            g_array_set_size(path, path->len - 1);
        } else if (visits[use->symbol->index] == OPEN) {
            close_cycle(compiler, path, use->symbol, visits);
        } else if (visits[use->symbol->index] == UNSEEN) {
            visits[use->symbol->index] = OPEN;
            g_array_append_vals(path, &(Frame){use->symbol, 0}, 1);
        }
    }
}

void check_cycles(Compiler *compiler)
{
    g_autofree Visit *visits = g_new0(Visit, compiler->template->symbols->len);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Frame));
    FOR_EACH (const Symbol, symbol, compiler->template->symbols) {
        if (visits[symbol->index] != UNSEEN)
            continue;
        visits[symbol->index] = OPEN;
        g_array_append_vals(path, &(Frame){symbol, 0}, 1);
        walk(compiler, path, visits);
    }
}
