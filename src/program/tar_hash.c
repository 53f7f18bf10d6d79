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

/* A long name is split at a slash. FALSE if the header cannot hold it. */
static gboolean set_name(Header *header, const char *name)
{
    const char *slash = g_strrstr_len(name, sizeof header->prefix + 1, "/");
    const char *last = strlen(name) > sizeof header->name && slash ? slash + 1 : name;
    if (!g_str_is_ascii(name) || strlen(last) > sizeof header->name)
        return FALSE;
    if (last != name)
        memcpy(header->prefix, name, slash - name);
    memcpy(header->name, last, strlen(last));
    return TRUE;
}

/* What fits of its ASCII characters, with no slash at the end. */
static void set_rough_name(Header *header, const char *name)
{
    gsize length = 0;
    for (; *name && length < sizeof header->name; name++)
        if ((guchar)*name <= G_MAXINT8)
            header->name[length++] = *name;
    if (length == sizeof header->name && header->name[length - 1] == '/')
        header->name[length - 1] = '\0';
}

static Header header_for(char type)
{
    return (Header){.mode = "0000000",
                    .user = "0000000",
                    .group = "0000000",
                    .time = "00000000000",
                    .type = type,
                    .magic = "ustar",
                    .version = {'0', '0'}};
}

static void add_entry(TarHash *tar, Header *header, gconstpointer content, gsize size)
{
    g_snprintf(header->size, sizeof header->size, "%011" G_GSIZE_MODIFIER "o", size);
    memset(header->checksum, ' ', sizeof header->checksum);
    guint sum = 0;
    for (gsize i = 0; i < sizeof *header; i++)
        sum += ((const guchar *)header)[i];
    g_snprintf(header->checksum, sizeof header->checksum - 1, "%06o", sum);

    g_checksum_update(tar->checksum, (const guchar *)header, sizeof *header);
    g_checksum_update(tar->checksum, content, (gssize)size);
    add_zeros(tar, (BLOCK_SIZE - size % BLOCK_SIZE) % BLOCK_SIZE);
}

/* A PAX record starts with its own length, those digits included. */
static void add_extended_name(TarHash *tar, const char *name)
{
    g_autoptr(GString) record = g_string_new(NULL);
    gsize claimed = 0;
    do {
        claimed = record->len;
        g_string_printf(record, "%zu path=%s\n", claimed, name);
    } while (claimed != record->len);

    const char *file = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    g_autofree char *own_name =
        g_strdup_printf("%.*sPaxHeaders.0/%s", (int)(file - name), name, file);
    Header header = header_for('x');
    set_rough_name(&header, own_name);
    if (strnlen(header.name, sizeof header.name) < sizeof header.name &&
        g_str_has_suffix(header.name, "/"))
        header.name[strlen(header.name) - 1] = '\0';
    add_entry(tar, &header, record->str, record->len);
}

void tar_hash_add(TarHash *tar, const char *name, gconstpointer content, gsize size)
{
    if (!g_hash_table_add(tar->names, g_strdup(name)))
        return;
    Header header = header_for('0');
    g_strlcpy(header.mode, "0000600", sizeof header.mode);
    g_strlcpy(header.major, "0000000", sizeof header.major);
    g_strlcpy(header.minor, "0000000", sizeof header.minor);
    if (!set_name(&header, name)) {
        add_extended_name(tar, name);
        set_rough_name(&header, name);
    }
    add_entry(tar, &header, content, size);
}

const char *tar_hash_finish(TarHash *tar)
{
    add_zeros(tar, 2 * BLOCK_SIZE);
    return g_checksum_get_string(tar->checksum);
}
