#include "config/yaml/edit.h"

#include "base/error.h"
#include "base/value_json.h"
#include "config/yaml/emit.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A node of the old document, and what the edit makes of it. */
typedef struct Place {
    const Node *node;
    const Value *wanted;
    const struct Place *parent;
} Place;

static gsize offset_of(const GString *text, guint line, guint column)
{
    const char *at = text->str;
    if (g_str_has_prefix(at, BYTE_ORDER_MARK))
        at += strlen(BYTE_ORDER_MARK);
    for (; line > 1 && *at; at++)
        line -= *at == '\n';
    for (; column > 1 && *at; column--)
        at = g_utf8_next_char(at);
    return at - text->str;
}

/* A block scalar's end is marked after the blank lines that follow it. */
static gsize end_of(const GString *text, const Node *node)
{
    gsize end = offset_of(text, node->end_line, node->end_column);
    while (end > 0 && g_ascii_isspace(text->str[end - 1]))
        end--;
    return end;
}

static void splice(GString *text, gsize start, gsize end, GString *insert)
{
    if (strstr(text->str, "\r\n"))
        g_string_replace(insert, "\n", "\r\n", 0);
    g_string_erase(text, (gssize)start, (gssize)(MAX(start, end) - start));
    g_string_insert(text, (gssize)start, insert->str);
}

/* Writes `value` as the one entry of a map, or as itself when there is no key. */
static void append_entry(GString *text, const char *key, const Value *value, guint column)
{
    g_autoptr(Value) entry = value_new_map();
    if (key)
        value_map_take(entry, key, value_ref(value));
    yaml_append(text, key ? entry : value, column);
}

static void rewrite(GString *text, const Place *place)
{
    const Node *node = place->node;
    gboolean in_brackets = place->parent && !place->parent->node->bare;
    Position start = in_brackets ? node->position : node_entry_position(node);
    g_autoptr(GString) insert = g_string_new(NULL);
    if (in_brackets) {
        g_autofree char *json = value_dump(place->wanted);
        g_string_append(insert, json);
    } else {
        append_entry(insert, node->key, place->wanted, start.column - 1);
    }
    splice(text, offset_of(text, start.line, start.column), end_of(text, node), insert);
}

static void append_item(GString *text, const Node *container, const char *key, const Value *value)
{
    gsize end = end_of(text, container);
    end += strcspn(text->str + end, "\r\n");
    /* A list's position is its first dash, which may stand level with its key. */
    guint column =
        (key ? node_entry_position(container->items->pdata[0]) : container->position).column;
    g_autoptr(GString) insert = g_string_new(NULL);
    g_string_printf(insert, "\n%*s%s", (int)column - 1, "", key ? "" : "- ");
    append_entry(insert, key, value, key ? column - 1 : column + 1);
    splice(text, end, end, insert);
}

/* FALSE if the item shares its first line with what holds it. */
static gboolean remove_lines(GString *text, const Node *item)
{
    Position position = node_entry_position(item);
    gsize start = offset_of(text, position.line, 1);
    const char *first = text->str + start + strspn(text->str + start, " ");
    if (!item->key && *first == '-')
        first += 1 + strspn(first + 1, " ");
    if (first != text->str + offset_of(text, position.line, position.column))
        return FALSE;

    gsize end = end_of(text, item);
    end += strcspn(text->str + end, "\n");
    g_string_erase(text, (gssize)start, (gssize)(MIN(end + 1, text->len) - start));
    return TRUE;
}

static void edit_at(GString *text, const Place *place, const Path *path, guint depth,
                    gboolean removing)
{
    const Node *node = place->node;
    const PathPart *part = depth < path->length ? &path->parts[depth] : NULL;
    if (!part || node->kind != (part->key ? VALUE_MAP : VALUE_LIST)) {
        rewrite(text, place);
        return;
    }

    Place inner = {
        .node = node_at(node, part),
        .wanted =
            part->key ? value_get(place->wanted, part->key) : value_at(place->wanted, part->index),
        .parent = place,
    };
    if (inner.node && removing && depth + 1 == path->length) {
        if (!node->bare || node->items->len == 1 || !remove_lines(text, inner.node))
            rewrite(text, place);
    } else if (inner.node) {
        edit_at(text, &inner, path, depth + 1, removing);
    } else if (node->bare) {
        append_item(text, node, part->key, inner.wanted);
    } else {
        rewrite(text, place);
    }
}

/* For a file that has nothing but comments. */
static void append_root(GString *text, const Value *root)
{
    gboolean at_line_start = offset_of(text, 1, 1) == text->len || text->str[text->len - 1] == '\n';
    g_autoptr(GString) insert = g_string_new(at_line_start ? "" : "\n");
    yaml_append(insert, root, 0);
    g_string_append_c(insert, '\n');
    splice(text, text->len, text->len, insert);
}

GString *document_text(const Document *document, GError **error)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(document_content(document), &size);
    if (size == 0 || g_utf8_validate_len(bytes, size, NULL))
        return g_string_new_len(bytes, (gssize)size);
    fail(error, "only a file in UTF-8 can be edited");
    return NULL;
}

Document *document_edit(const Document *document, const Path *path, const Value *value,
                        GError **error)
{
    const Node *root = document_root(document);
    g_autoptr(Value) before = root->kind == VALUE_NULL ? value_new_map() : node_to_value(root);
    g_autoptr(Value) wanted = path_set(before, path, value, error);
    g_autoptr(GString) text = wanted ? document_text(document, error) : NULL;
    if (!text)
        return NULL;

    if (root->kind == VALUE_NULL && !*root->text)
        append_root(text, wanted);
    else if (!value_equal(before, wanted))
        edit_at(text, &(Place){root, wanted, NULL}, path, 0, value == NULL);

    g_autoptr(GBytes) content = g_bytes_new(text->str, text->len);
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    g_autoptr(Document) edited = document_parse(content, root->position.file, ignored);
    g_autoptr(Value) after = edited ? node_to_value(document_root(edited)) : NULL;
    if (value_equal(after, wanted))
        return g_steal_pointer(&edited);
    fail(error, "this edit would change other values too, as where anchors share them; "
                "edit the file by hand");
    return NULL;
}
