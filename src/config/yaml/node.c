#include "config/yaml/node.h"

#include "base/each.h"
#include "base/text.h"

const Node *node_get(const Node *map, const char *key)
{
    if (!map || map->kind != VALUE_MAP)
        return NULL;
    if (map->index)
        return g_hash_table_lookup(map->index, key);
    FOR_EACH (const Node, item, map->items)
        if (g_str_equal(item->key, key))
            return item;
    return NULL;
}

const Node *node_at(const Node *container, const PathPart *part)
{
    if (part->key)
        return node_get(container, part->key);
    return container && container->kind == VALUE_LIST ? each_at(container->items, part->index)
                                                      : NULL;
}

const char *node_get_text(const Node *map, const char *key)
{
    const Node *node = node_get(map, key);
    return node && node->kind != VALUE_NULL ? node->text : NULL;
}

Position node_entry_position(const Node *node)
{
    return node->key ? node->key_position : node->position;
}

Value *node_to_value(const Node *node)
{
    if (!node)
        return NULL;
    if (node->scalar)
        return value_ref(node->scalar);

    Value *container = node->kind == VALUE_MAP ? value_new_map() : value_new_list();
    FOR_EACH (const Node, item, node->items)
        value_add(container, item->key, node_to_value(item));
    return container;
}

gboolean node_expect(const Node *node, ValueKind kind, Diagnostics *diagnostics)
{
    if (!node)
        return FALSE;
    if (node->kind == kind)
        return TRUE;
    diagnostics_add(diagnostics, SEVERITY_ERROR, node->position, "%s must be %s, not %s",
                    node->key ? node->key : "this", value_kind_name(kind),
                    value_kind_name(node->kind));
    return FALSE;
}

gboolean node_check_keys(const Node *map, const char *const *known, Diagnostics *diagnostics)
{
    if (!node_expect(map, VALUE_MAP, diagnostics))
        return FALSE;
    gboolean all_known = TRUE;
    FOR_EACH (const Node, item, map->items) {
        if (g_strv_contains(known, item->key))
            continue;
        g_autofree char *suggestion = text_suggest(item->key, known);
        diagnostics_add(diagnostics, SEVERITY_ERROR, item->key_position, "unknown key \"%s\"%s",
                        item->key, suggestion);
        all_known = FALSE;
    }
    return all_known;
}
