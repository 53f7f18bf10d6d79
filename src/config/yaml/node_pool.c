#include "config/yaml/node_pool.h"

#include "base/each.h"

#define NODES_PER_BLOCK 512
#define TEXT_CHUNK_SIZE 256

struct NodePool {
    GPtrArray *blocks; /* Zeroed arrays of Node; each node owns a reference to its parts. */
    guint count;
    GStringChunk *texts; /* Of the scalars that are not strings. */
};

static void block_free(gpointer block)
{
    for (Node *node = block; node < (Node *)block + NODES_PER_BLOCK; node++) {
        g_clear_pointer(&node->scalar, value_unref);
        g_clear_pointer(&node->items, g_ptr_array_unref);
        g_clear_pointer(&node->index, g_hash_table_unref);
    }
    g_free(block);
}

NodePool *node_pool_new(void)
{
    NodePool *pool = g_new0(NodePool, 1);
    pool->blocks = g_ptr_array_new_with_free_func(block_free);
    pool->texts = g_string_chunk_new(TEXT_CHUNK_SIZE);
    return pool;
}

void node_pool_free(NodePool *pool)
{
    g_ptr_array_unref(pool->blocks);
    g_string_chunk_free(pool->texts);
    g_free(pool);
}

static Node *place(NodePool *pool, Node node)
{
    guint slot = pool->count++ % NODES_PER_BLOCK;
    if (slot == 0)
        g_ptr_array_add(pool->blocks, g_new0(Node, NODES_PER_BLOCK));
    Node *block = pool->blocks->pdata[pool->blocks->len - 1];
    block[slot] = node;
    return &block[slot];
}

Node *node_pool_scalar(NodePool *pool, Value *value, const char *text, Position position)
{
    text =
        value_string(value) ? value_string(value) : g_string_chunk_insert_const(pool->texts, text);
    return place(pool,
                 (Node){value_kind(value), .position = position, .scalar = value, .text = text});
}

Node *node_pool_container(NodePool *pool, ValueKind kind, Position position)
{
    return place(pool, (Node){kind, .position = position, .items = g_ptr_array_new()});
}

Node *node_pool_share(NodePool *pool, const Node *original)
{
    value_ref(original->scalar);
    if (original->items)
        g_ptr_array_ref(original->items);
    if (original->index)
        g_hash_table_ref(original->index);
    return place(pool, *original);
}

void node_add_item(Node *container, Node *item)
{
    g_ptr_array_add(container->items, item);
    if (container->index) {
        g_hash_table_insert(container->index, (gpointer)item->key, item);
    } else if (item->key && container->items->len > SMALL_MAP) {
        container->index = g_hash_table_new(g_str_hash, g_str_equal);
        FOR_EACH (Node, earlier, container->items)
            g_hash_table_insert(container->index, (gpointer)earlier->key, earlier);
    }
}
