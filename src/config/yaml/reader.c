#include "config/yaml/reader.h"

#include "base/each.h"
#include "base/intern.h"
#include "config/yaml/document.h"
#include "config/yaml/scalar.h"
#include "config/yaml/syntax.h"

/* A finished node, with the size that it would have if its aliases were written out. */
typedef struct {
    Node *node;
    guint64 size;
    guint height;
} Subtree;

/* A list or a map whose end has not come yet. */
typedef struct {
    Subtree tree;
    char *anchor;
    const char *key; /* The key whose value comes next. */
    Position key_position;
    gboolean key_merges;
    GPtrArray *merged; /* The maps named by `<<`. */
} Frame;

typedef struct {
    NodePool *pool;
    const char *file;
    Diagnostics *diagnostics;
    const Node *root; /* NULL until it has ended. */
    gboolean has_duplicates;
    GHashTable *anchors; /* Name to Subtree. */
    guint64 aliased;     /* The nodes that aliases have added. */
    Frame frames[DOCUMENT_MAX_DEPTH];
    guint depth;
} Reader;

#define refuse(reader, position, ...) \
    (diagnostics_add((reader)->diagnostics, SEVERITY_ERROR, (position), __VA_ARGS__), FALSE)

static void node_end_at(Node *node, yaml_mark_t mark)
{
    node->end_line = mark.line + 1;
    node->end_column = mark.column + 1;
}

static void frame_clear(Frame *frame)
{
    g_clear_pointer(&frame->anchor, g_free);
    g_clear_pointer(&frame->merged, g_ptr_array_unref);
}

static gboolean add_merge(Reader *reader, Frame *frame, Node *node)
{
    if (!frame->merged)
        frame->merged = g_ptr_array_new();
    if (node->kind == VALUE_LIST)
        g_ptr_array_extend(frame->merged, node->items, NULL, NULL);
    else
        g_ptr_array_add(frame->merged, node);
    FOR_EACH (const Node, map, frame->merged)
        if (map->kind != VALUE_MAP)
            return refuse(reader, frame->key_position, "<< merges a map or a list of maps");
    return TRUE;
}

static gboolean add_value(Reader *reader, Frame *frame, Node *node)
{
    node->key = g_steal_pointer(&frame->key);
    node->key_position = frame->key_position;
    if (frame->key_merges)
        return add_merge(reader, frame, node);

    const Node *earlier = node->key ? node_get(frame->tree.node, node->key) : NULL;
    if (earlier) {
        reader->has_duplicates = TRUE;
        diagnostics_add(reader->diagnostics, SEVERITY_ERROR, node->key_position,
                        "duplicate key \"%s\"; it is first set on line %u", node->key,
                        earlier->key_position.line);
    } else {
        node_add_item(frame->tree.node, node);
    }
    return TRUE;
}

static Frame *frame_awaiting_key(Reader *reader)
{
    Frame *frame = reader->depth ? &reader->frames[reader->depth - 1] : NULL;
    return frame && frame->tree.node->kind == VALUE_MAP && !frame->key ? frame : NULL;
}

static void set_key(Frame *frame, const char *key, gboolean bare, Position position)
{
    frame->key = intern(key);
    frame->key_position = position;
    frame->key_merges = bare && g_str_equal(key, "<<");
}

/* Hands a finished node to the list or map around it. */
static gboolean attach(Reader *reader, Subtree tree, const char *anchor)
{
    if (anchor)
        g_hash_table_insert(reader->anchors, g_strdup(anchor), g_memdup2(&tree, sizeof tree));
    if (reader->depth == 0) {
        reader->root = tree.node;
        return TRUE;
    }

    Frame *frame = &reader->frames[reader->depth - 1];
    if (frame_awaiting_key(reader)) {
        if (!tree.node->text)
            return refuse(reader, tree.node->position, "a key must be text, not %s",
                          value_kind_name(tree.node->kind));
        set_key(frame, tree.node->text, tree.node->bare, tree.node->position);
        return TRUE;
    }
    frame->tree.size += tree.size;
    frame->tree.height = MAX(frame->tree.height, tree.height + 1);
    frame->tree.node->end_line = tree.node->end_line;
    frame->tree.node->end_column = tree.node->end_column;
    return add_value(reader, frame, tree.node);
}

static gboolean read_scalar(Reader *reader, const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    const char *anchor = (const char *)event->data.scalar.anchor;
    gboolean bare = !tag && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    Position position = position_of_mark(reader->file, event->start_mark);
    if (strlen(text) != event->data.scalar.length)
        return refuse(reader, position, "text cannot hold a NUL character");

    Frame *map = frame_awaiting_key(reader);
    if (map && !anchor) {
        set_key(map, text, bare, position);
        return TRUE;
    }

    Value *value = tag    ? scalar_from_tagged(tag, text)
                   : bare ? scalar_from_bare(text)
                          : value_new_string(text);
    if (!value)
        return refuse(reader, position, "cannot read this value with the tag %s", tag);
    Node *node = node_pool_scalar(reader->pool, value, text, position);
    node->bare = bare;
    node_end_at(node, event->end_mark);
    return attach(reader, (Subtree){node, .size = 1}, anchor);
}

static gboolean refuse_depth(Reader *reader, Position position)
{
    return refuse(reader, position, "nested more than %d levels deep", DOCUMENT_MAX_DEPTH);
}

static gboolean read_alias(Reader *reader, const yaml_event_t *event)
{
    const char *name = (const char *)event->data.alias.anchor;
    Position position = position_of_mark(reader->file, event->start_mark);
    const Subtree *anchored = g_hash_table_lookup(reader->anchors, name);
    if (!anchored)
        return refuse(reader, position,
                      "no anchor ends before this alias; text that starts with * needs quotes");
    if (reader->depth + anchored->height > DOCUMENT_MAX_DEPTH)
        return refuse_depth(reader, position);
    reader->aliased += anchored->size;
    if (reader->aliased > DOCUMENT_MAX_ALIASED)
        return refuse(reader, position, "aliases expand to more than %d values",
                      DOCUMENT_MAX_ALIASED);

    Subtree tree = *anchored;
    tree.node = node_pool_share(reader->pool, anchored->node);
    tree.node->position = position;
    node_end_at(tree.node, event->end_mark);
    return attach(reader, tree, NULL);
}

static gboolean open_container(Reader *reader, const yaml_event_t *event)
{
    gboolean is_map = event->type == YAML_MAPPING_START_EVENT;
    const char *tag =
        (const char *)(is_map ? event->data.mapping_start.tag : event->data.sequence_start.tag);
    Position position = position_of_mark(reader->file, event->start_mark);
    if (reader->depth == DOCUMENT_MAX_DEPTH)
        return refuse_depth(reader, position);
    if (tag && !g_str_equal(tag, is_map ? YAML_MAP_TAG : YAML_SEQ_TAG))
        return refuse(reader, position, "cannot read this value with the tag %s", tag);

    Node *node = node_pool_container(reader->pool, is_map ? VALUE_MAP : VALUE_LIST, position);
    node->bare = is_map ? event->data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE
                        : event->data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE;
    const yaml_char_t *anchor =
        is_map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
    reader->frames[reader->depth++] =
        (Frame){.tree = {node, .size = 1, .height = 1}, .anchor = g_strdup((const char *)anchor)};
    return TRUE;
}

static gboolean close_container(Reader *reader, const yaml_event_t *event)
{
    g_assert(reader->depth > 0);
    Frame *frame = &reader->frames[--reader->depth];
    FOR_EACH (const Node, map, frame->merged)
        FOR_EACH (const Node, item, map->items)
            if (!node_get(frame->tree.node, item->key))
                node_add_item(frame->tree.node, node_pool_share(reader->pool, item));
    if (!frame->tree.node->bare)
        node_end_at(frame->tree.node, event->end_mark);

    gboolean attached = attach(reader, frame->tree, frame->anchor);
    frame_clear(frame);
    return attached;
}

static gboolean read_event(Reader *reader, const yaml_event_t *event)
{
    const Node *root = reader->root;
    /* A file may end with `---`, which opens an empty document. */
    if (root && event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0)
        return TRUE;
    if (root && event->type >= YAML_ALIAS_EVENT)
        return refuse(reader, position_of_mark(reader->file, event->start_mark),
                      "a second YAML document starts here, and the file can hold only one");

    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(reader, event);
    case YAML_ALIAS_EVENT:
        return read_alias(reader, event);
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT:
        return open_container(reader, event);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return close_container(reader, event);
    default:
        return TRUE;
    }
}

static gboolean read_events(Reader *reader, yaml_parser_t *parser)
{
    for (gboolean ended = FALSE; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return FALSE;
        ended = event.type == YAML_STREAM_END_EVENT;
        gboolean accepted = read_event(reader, &event);
        yaml_event_delete(&event);
        if (!accepted)
            return FALSE;
    }
    return !reader->has_duplicates;
}

const Node *yaml_read(GBytes *content, const char *file, NodePool *pool, Diagnostics *diagnostics)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reader reader = {pool, file, diagnostics, .anchors = anchors};
    gsize size = 0;
    const guchar *bytes = g_bytes_get_data(content, &size);

    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, bytes ? bytes : (const guchar *)"", size);
    gboolean accepted = read_events(&reader, &parser);
    if (parser.error != YAML_NO_ERROR)
        syntax_report(&parser, content, file, diagnostics);
    yaml_parser_delete(&parser);
    while (reader.depth > 0)
        frame_clear(&reader.frames[--reader.depth]);

    if (!accepted)
        return NULL;
    return reader.root ? reader.root
                       : node_pool_scalar(pool, value_new_null(), "", (Position){file, 1, 1});
}
