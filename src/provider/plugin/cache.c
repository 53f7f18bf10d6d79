#include "provider/plugin/cache.h"

#include "base/error.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#define OWN_PROGRAM "/proc/self/exe"

/* A file is a checksum, of the stamp and the content, and then the content. */
typedef guint64 Checksum;

typedef struct {
    const char *file;
    const char *stamp; /* Identifies belay, and the program as it was before it was asked. */
} CacheEntry;

/* FNV-1a, by words: it takes a millisecond on the largest schemas, where a digest takes twenty. */
static Checksum checksum_add(Checksum sum, const char *data, gsize size)
{
    for (gsize i = 0; i < size; i += sizeof sum) {
        Checksum word = 0;
        if (size - i >= sizeof word)
            memcpy(&word, data + i, sizeof word);
        else
            memcpy(&word, data + i, size - i);
        sum = (sum ^ word) * 0x100000001b3;
        sum ^= sum >> 32;
    }
    return sum ^ size;
}

static Checksum checksum_of(const CacheEntry *entry, GVariant *content)
{
    const char *type = g_variant_get_type_string(content);
    Checksum sum = checksum_add(0, entry->stamp, strlen(entry->stamp));
    sum = checksum_add(sum, type, strlen(type));
    return checksum_add(sum, g_variant_get_data(content), g_variant_get_size(content));
}

static GVariant *load(const CacheEntry *entry, const GVariantType *type)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(entry->file, FALSE, NULL);
    if (!file || g_mapped_file_get_length(file) <= sizeof(Checksum))
        return NULL;
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(file);
    g_autoptr(GBytes) bytes =
        g_bytes_new_from_bytes(whole, sizeof(Checksum), g_bytes_get_size(whole) - sizeof(Checksum));
    g_autoptr(GVariant) content = g_variant_ref_sink(g_variant_new_from_bytes(type, bytes, TRUE));
    Checksum sum = checksum_of(entry, content);
    if (memcmp(&sum, g_mapped_file_get_contents(file), sizeof sum) != 0)
        return NULL;
    return g_steal_pointer(&content);
}

static void save(const CacheEntry *entry, GVariant *content)
{
    Checksum sum = checksum_of(entry, content);
    gsize size = sizeof sum + g_variant_get_size(content);
    g_autofree char *data = g_malloc(size);
    memcpy(data, &sum, sizeof sum);
    g_variant_store(content, data + sizeof sum);

    g_autofree char *folder = g_path_get_dirname(entry->file);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(entry->file, data, size, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

/* Each installed belay has files of its own, so that two do not keep replacing each other's. */
static char *file_for(const char *program, const CacheTopic *topic)
{
    g_autofree char *belay = g_file_read_link(OWN_PROGRAM, NULL);
    g_autofree char *both = g_strjoin("\n", program, belay, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    g_autofree char *base = g_path_get_basename(program);
    g_autofree char *name = g_strdup_printf("%s-%.16s%s", base, digest, topic->suffix);
    return g_build_filename(g_get_user_cache_dir(), "belay", "schemas", name, NULL);
}

static gboolean add_stamp(GString *stamp, const char *program)
{
    struct stat status;
    if (stat(program, &status) != 0)
        return FALSE;
    /* Unlike the time of modification, the time of change cannot be set back. */
    g_string_append_printf(stamp, "%ju %jd %jd.%ld\n", (uintmax_t)status.st_ino,
                           (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec);
    return TRUE;
}

GVariant *cache_recall(const char *program, const CacheTopic *topic, gpointer data,
                       GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) stamp = g_string_new(NULL);
    if (!add_stamp(stamp, program)) {
        fail(error, "cannot read %s: %s", program, g_strerror(errno));
        return NULL;
    }
    if (!add_stamp(stamp, OWN_PROGRAM))
        return topic->learn(data, cancellable, error);
    g_autofree char *file = file_for(program, topic);
    CacheEntry entry = {file, stamp->str};

    GVariant *content = load(&entry, G_VARIANT_TYPE(topic->format));
    if (!content && (content = topic->learn(data, cancellable, error)))
        save(&entry, content);
    return content;
}
