#include "config/document.h"

#include "base/each.h"
#include "base/file.h"
#include "base/intern.h"

#include <string.h>
#include <yaml.h>

#define NODES_PER_BLOCK 512

struct Document {
    GBytes *content;
    GPtrArray *blocks; /* Zeroed arrays of Node; each node owns a reference to its parts. */
    guint node_count;
    GStringChunk *texts;
    const Node *root;
};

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
    Document *document;
    const char *name;
    Diagnostics *diagnostics;
    gboolean has_duplicates;
    GHashTable *anchors; /* Name to Subtree. */
    guint64 aliased;
    Frame frames[DOCUMENT_MAX_DEPTH];
    guint depth;
} Reader;

static Position position_at(const Reader *reader, yaml_mark_t mark)
{
    return (Position){reader->name, mark.line + 1, mark.column + 1};
}

#define refuse(reader, position, ...) \
    (diagnostics_add((reader)->diagnostics, SEVERITY_ERROR, (position), __VA_ARGS__), FALSE)

static Node *node_new(Document *document, ValueKind kind, Position position)
{
    guint slot = document->node_count++ % NODES_PER_BLOCK;
    if (slot == 0)
        g_ptr_array_add(document->blocks, g_new0(Node, NODES_PER_BLOCK));
    Node *node = (Node *)document->blocks->pdata[document->blocks->len - 1] + slot;
    node->kind = kind;
    node->position = position;
    return node;
}

static Node *node_share(Document *document, const Node *original)
{
    Node *node = node_new(document, original->kind, original->position);
    *node = *original;
    if (node->scalar)
        value_ref(node->scalar);
    if (node->items)
        g_ptr_array_ref(node->items);
    if (node->index)
        g_hash_table_ref(node->index);
    return node;
}

static void block_free(gpointer block)
{
    for (Node *node = block; node < (Node *)block + NODES_PER_BLOCK; node++) {
        g_clear_pointer(&node->scalar, value_unref);
        g_clear_pointer(&node->items, g_ptr_array_unref);
        g_clear_pointer(&node->index, g_hash_table_unref);
    }
    g_free(block);
}

static void node_end_at(Node *node, yaml_mark_t mark)
{
    node->end_line = mark.line + 1;
    node->end_column = mark.column + 1;
}

static Value *core_schema_value(const char *text)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    static const char *const truths[] = {"true", "True", "TRUE", NULL};
    static const char *const untruths[] = {"false", "False", "FALSE", NULL};
    if (g_strv_contains(nulls, text))
        return value_new_null();
    if (g_strv_contains(truths, text) || g_strv_contains(untruths, text))
        return value_new_bool(g_strv_contains(truths, text));

    g_autoptr(Value) number = number_parse(text);
    g_autofree char *canonical = number ? value_scalar_text(number) : NULL;
    return g_strcmp0(canonical, text) == 0 ? g_steal_pointer(&number) : value_new_string(text);
}

/* NULL if the tag is not the core schema's, or the text does not fit it. */
static Value *tagged_value(const char *tag, const char *text)
{
    if (g_str_equal(tag, YAML_STR_TAG) || g_str_equal(tag, "!"))
        return value_new_string(text);
    if (g_str_equal(tag, YAML_INT_TAG) || g_str_equal(tag, YAML_FLOAT_TAG))
        return number_parse(text);
    g_autoptr(Value) value = core_schema_value(text);
    gboolean fits = (g_str_equal(tag, YAML_BOOL_TAG) && value_kind(value) == VALUE_BOOL) ||
                    (g_str_equal(tag, YAML_NULL_TAG) && value_kind(value) == VALUE_NULL);
    return fits ? g_steal_pointer(&value) : NULL;
}

static void add_item(Node *container, Node *node)
{
    GPtrArray *items = container->items;
    g_ptr_array_add(items, node);
    if (container->index) {
        g_hash_table_insert(container->index, (gpointer)node->key, node);
    } else if (node->key && items->len > SMALL_MAP) {
        container->index = g_hash_table_new(g_str_hash, g_str_equal);
        FOR_EACH (Node, item, items)
            g_hash_table_insert(container->index, (gpointer)item->key, item);
    }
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
        add_item(frame->tree.node, node);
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
        reader->document->root = tree.node;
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
    Position position = position_at(reader, event->start_mark);
    if (strlen(text) != event->data.scalar.length)
        return refuse(reader, position, "text cannot hold a NUL character");

    Frame *map = frame_awaiting_key(reader);
    if (map && !anchor) {
        set_key(map, text, bare, position);
        return TRUE;
    }

    Value *value = tag    ? tagged_value(tag, text)
                   : bare ? core_schema_value(text)
                          : value_new_string(text);
    if (!value)
        return refuse(reader, position, "cannot read this value with the tag %s", tag);
    Node *node = node_new(reader->document, value_kind(value), position);
    node->bare = bare;
    node->scalar = value;
    node->text = value_string(value);
    if (!node->text)
        node->text = g_string_chunk_insert_const(reader->document->texts, text);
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
    Position position = position_at(reader, event->start_mark);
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
    tree.node = node_share(reader->document, anchored->node);
    tree.node->position = position;
    node_end_at(tree.node, event->end_mark);
    return attach(reader, tree, NULL);
}

static gboolean open_container(Reader *reader, const yaml_event_t *event)
{
    gboolean is_map = event->type == YAML_MAPPING_START_EVENT;
    const char *tag =
        (const char *)(is_map ? event->data.mapping_start.tag : event->data.sequence_start.tag);
    Position position = position_at(reader, event->start_mark);
    if (reader->depth == DOCUMENT_MAX_DEPTH)
        return refuse_depth(reader, position);
    if (tag && !g_str_equal(tag, is_map ? YAML_MAP_TAG : YAML_SEQ_TAG))
        return refuse(reader, position, "cannot read this value with the tag %s", tag);

    Node *node = node_new(reader->document, is_map ? VALUE_MAP : VALUE_LIST, position);
    node->items = g_ptr_array_new();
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
    Frame *frame = &reader->frames[--reader->depth];
    FOR_EACH (const Node, map, frame->merged)
        FOR_EACH (const Node, item, map->items)
            if (!node_get(frame->tree.node, item->key))
                add_item(frame->tree.node, node_share(reader->document, item));
    if (!frame->tree.node->bare)
        node_end_at(frame->tree.node, event->end_mark);

    gboolean attached = attach(reader, frame->tree, frame->anchor);
    frame_clear(frame);
    return attached;
}

static gboolean read_event(Reader *reader, const yaml_event_t *event)
{
    const Node *root = reader->document->root;
    /* A file may end with `---`, which opens an empty document. */
    if (root && event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0)
        return TRUE;
    if (root && event->type >= YAML_ALIAS_EVENT)
        return refuse(reader, position_at(reader, event->start_mark),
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

/* libyaml gives only a byte offset for text that it cannot decode. */
static Position position_of_offset(const Reader *reader, gsize offset)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(reader->document->content, &size);
    Position position = {reader->name, 1, 1};
    for (gsize i = 0; i < MIN(offset, size); i++) {
        position.line += bytes[i] == '\n';
        position.column = bytes[i] == '\n' ? 1 : position.column + 1;
    }
    return position;
}

static const char *syntax_hint(const Reader *reader, const yaml_parser_t *parser)
{
    static const char pasted_space[] = ":\xc2\xa0";
    gsize size = 0;
    const char *bytes = g_bytes_get_data(reader->document->content, &size);
    if (memmem(bytes, size, pasted_space, strlen(pasted_space)))
        return "; the file has a no-break space after a colon, where YAML needs a plain one";
    char found = parser->unread ? (char)*parser->buffer.pointer : '\0';
    if (found == '\t')
        return "; YAML is indented with spaces, not tabs";
    if (parser->context && strstr(parser->context, "flow"))
        return "; between [ ] or { }, text with ${...} needs quotes";
    return "";
}

static gboolean refuse_syntax(Reader *reader, const yaml_parser_t *parser)
{
    if (parser->error == YAML_READER_ERROR)
        return refuse(reader, position_of_offset(reader, parser->problem_offset),
                      "%s; the file must be text in UTF-8, or UTF-16 with a byte order mark",
                      parser->problem);
    Position position = position_at(reader, parser->problem_mark);
    if (!parser->context)
        return refuse(reader, position, "invalid YAML: %s%s", parser->problem,
                      syntax_hint(reader, parser));
    return refuse(reader, position, "invalid YAML: %s, %s from line %zu%s", parser->problem,
                  parser->context, parser->context_mark.line + 1, syntax_hint(reader, parser));
}

static gboolean read_events(Reader *reader, yaml_parser_t *parser)
{
    for (gboolean ended = FALSE; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return refuse_syntax(reader, parser);
        ended = event.type == YAML_STREAM_END_EVENT;
        gboolean accepted = read_event(reader, &event);
        yaml_event_delete(&event);
        if (!accepted)
            return FALSE;
    }
    return !reader->has_duplicates;
}

static gboolean read_document(Document *document, const char *name, Diagnostics *diagnostics)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reader reader = {document, name, diagnostics, .anchors = anchors};
    gsize size = 0;
    const guchar *bytes = g_bytes_get_data(document->content, &size);

    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, bytes ? bytes : (const guchar *)"", size);
    gboolean accepted = read_events(&reader, &parser);
    yaml_parser_delete(&parser);
    while (reader.depth > 0)
        frame_clear(&reader.frames[--reader.depth]);
    return accepted;
}

Document *document_parse(GBytes *content, const char *name, Diagnostics *diagnostics)
{
    name = intern(name);
    g_autoptr(Document) document = g_new0(Document, 1);
    document->content = g_bytes_ref(content);
    document->blocks = g_ptr_array_new_with_free_func(block_free);
    document->texts = g_string_chunk_new(256);
    if (!read_document(document, name, diagnostics))
        return NULL;

    if (!document->root) {
        Node *empty = node_new(document, VALUE_NULL, (Position){name, 1, 1});
        empty->scalar = value_new_null();
        empty->text = "";
        document->root = empty;
    }
    return g_steal_pointer(&document);
}

Document *document_load(const char *path, const char *name, Diagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = file_read(path, &error);
    if (content)
        return document_parse(content, name, diagnostics);
    diagnostics_add(diagnostics, SEVERITY_ERROR, (Position){.file = intern(name)}, "%s",
                    error->message);
    return NULL;
}

void document_free(Document *document)
{
    if (!document)
        return;
    g_bytes_unref(document->content);
    g_ptr_array_unref(document->blocks);
    g_string_chunk_free(document->texts);
    g_free(document);
}

const Node *document_root(const Document *document)
{
    return document->root;
}

GBytes *document_content(const Document *document)
{
    return document->content;
}
