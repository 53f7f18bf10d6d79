#include "program/tar_hash.h"

#include <string.h>

#define BLOCK_SIZE 512

typedef struct {
    char name[100], mode[8], user[8], group[8], size[12], time[12], checksum[8], type, link[100];
    char magic[6], version[2], user_name[32], group_name[32], major[8], minor[8], prefix[155];
    char padding[12];
} Header;
G_STATIC_ASSERT(sizeof(Header) == BLOCK_SIZE);

struct TarHash {
    GChecksum *checksum;
    GHashTable *names;
};

TarHash *tar_hash_new(void)
{
    TarHash *tar = g_new(TarHash, 1);
    tar->checksum = g_checksum_new(G_CHECKSUM_SHA256);
    tar->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return tar;
}

void tar_hash_free(TarHash *tar)
{
    g_checksum_free(tar->checksum);
    g_hash_table_unref(tar->names);
    g_free(tar);
}

static void add_zeros(TarHash *tar, gsize count)
{
    static const guchar zeros[2 * BLOCK_SIZE];
    g_checksum_update(tar->checksum, zeros, (gssize)count);
}

/* A long name is split at a slash. FALSE if it still does not fit. */
static gboolean set_name(Header *header, const char *name)
{
    const char *slash = g_strrstr_len(name, sizeof header->prefix + 1, "/");
    if (strlen(name) > sizeof header->name && slash) {
        memcpy(header->prefix, name, slash - name);
        name = slash + 1;
    }
    memcpy(header->name, name, MIN(strlen(name), sizeof header->name));
    return strlen(name) <= sizeof header->name;
}

void tar_hash_add(TarHash *tar, const char *name, gconstpointer content, gsize size)
{
    if (!g_hash_table_add(tar->names, g_strdup(name)))
        return;
    Header header = {.mode = "0000600",
                     .user = "0000000",
                     .group = "0000000",
                     .time = "00000000000",
                     .type = '0',
                     .magic = "ustar",
                     .version = {'0', '0'},
                     .major = "0000000",
                     .minor = "0000000"};
    if (!set_name(&header, name))
        g_checksum_update(tar->checksum, (const guchar *)name, -1);
    g_snprintf(header.size, sizeof header.size, "%011" G_GSIZE_MODIFIER "o", size);

    memset(header.checksum, ' ', sizeof header.checksum);
    guint sum = 0;
    for (gsize i = 0; i < sizeof header; i++)
        sum += ((const guchar *)&header)[i];
    g_snprintf(header.checksum, sizeof header.checksum - 1, "%06o", sum);

    g_checksum_update(tar->checksum, (const guchar *)&header, sizeof header);
    g_checksum_update(tar->checksum, content, (gssize)size);
    add_zeros(tar, (BLOCK_SIZE - size % BLOCK_SIZE) % BLOCK_SIZE);
}

const char *tar_hash_finish(TarHash *tar)
{
    add_zeros(tar, 2 * BLOCK_SIZE);
    return g_checksum_get_string(tar->checksum);
}
