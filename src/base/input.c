#include "base/input.h"

#include "base/error.h"

#include <errno.h>

GBytes *input_read(FILE *stream, guint max_mebibytes, GError **error)
{
    g_autoptr(GByteArray) content = g_byte_array_new();
    guint8 block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, stream)) > 0;) {
        if (content->len + size > (gsize)max_mebibytes << 20) {
            fail(error, "it is larger than %u MiB", max_mebibytes);
            return NULL;
        }
        g_byte_array_append(content, block, size);
    }
    if (ferror(stream)) {
        fail(error, "%s", g_strerror(errno));
        return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&content));
}

GBytes *input_read_path(const char *path, guint max_mebibytes, GError **error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        fail(error, "%s", g_strerror(errno));
        return NULL;
    }
    GBytes *content = input_read(stream, max_mebibytes, error);
    fclose(stream);
    return content;
}

gboolean input_starts_with(GBytes *content, const char *mark)
{
    return g_bytes_get_size(content) >= strlen(mark) &&
           memcmp(g_bytes_get_data(content, NULL), mark, strlen(mark)) == 0;
}

GBytes *input_decode(GBytes *content, GError **error)
{
    gsize size = 0;
    const char *text = g_bytes_get_data(content, &size);
    if (input_starts_with(content, "\xef\xbb\xbf"))
        return g_bytes_new_from_bytes(content, 3, size - 3);
    if (!input_starts_with(content, "\xff\xfe") && !input_starts_with(content, "\xfe\xff"))
        return g_bytes_ref(content);
    char *converted = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!converted)
        fail(error, "it is not valid UTF-16");
    return converted ? g_bytes_new_take(converted, size) : NULL;
}
