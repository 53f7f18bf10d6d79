#include "base/path.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"

static const char *parse_quoted_key(const char *cursor, PathPart *part)
{
    g_autoptr(GString) key = g_string_new(NULL);
    for (; *cursor && *cursor != '"'; cursor++) {
        if (cursor[0] == '\\' && (cursor[1] == '"' || cursor[1] == '\\'))
            cursor++;
        g_string_append_c(key, *cursor);
    }
    part->key = intern(key->str);
    return g_str_has_prefix(cursor, "\"]") ? cursor + 2 : NULL;
}

static const char *parse_index(const char *cursor, PathPart *part)
{
    const char *end = strchr(cursor, ']');
    if (!end)
        return NULL;

    g_autofree char *inside = g_strndup(cursor, end - cursor);
    guint64 index = 0;
    part->wildcard = g_str_equal(inside, "*");
    if (!part->wildcard && !g_ascii_string_to_unsigned(inside, 10, 0, G_MAXINT, &index, NULL))
        return NULL;
    part->index = index;
    return end + 1;
}

static const char *parse_bare_key(const char *cursor, PathPart *part)
{
    gsize length = strcspn(cursor, ".[");
    g_autofree char *key = g_strndup(cursor, length);
    part->wildcard = g_str_equal(key, "*");
    part->key = part->wildcard ? NULL : intern(key);
    return length > 0 ? cursor + length : NULL;
}

/* Returns where the next part starts, or NULL if this one is malformed. */
static const char *parse_part(const char *cursor, gboolean is_first, PathPart *part)
{
    if (g_str_has_prefix(cursor, "[\""))
        return parse_quoted_key(cursor + 2, part);
    if (*cursor == '[')
        return parse_index(cursor + 1, part);
    if (is_first)
        return parse_bare_key(cursor, part);
    return *cursor == '.' ? parse_bare_key(cursor + 1, part) : NULL;
}

Path *path_parse(const char *text, GError **error)
{
    /* Each part but the first takes at least two characters. */
    gsize most = MIN(strlen(text) / 2 + 1, VALUE_MAX_DEPTH);
    g_autoptr(Path) path = g_malloc0(sizeof *path + most * sizeof(PathPart));
    const char *cursor = text;
    do {
        cursor = parse_part(cursor, path->length == 0, &path->parts[path->length]);
        path->length++;
    } while (cursor && *cursor && path->length < most);

    if (!cursor || *cursor) {
        fail(error, "\"%s\" is not a property path such as a.b, a[0] or a[\"x.y\"]", text);
        return NULL;
    }
    return g_steal_pointer(&path);
}

void path_append_key(GString *text, const char *key)
{
    if (*key && !strpbrk(key, ".[]\"\\* ")) {
        if (text->len > 0)
            g_string_append_c(text, '.');
        g_string_append(text, key);
        return;
    }
    g_string_append(text, "[\"");
    for (; *key; key++) {
        if (*key == '"' || *key == '\\')
            g_string_append_c(text, '\\');
        g_string_append_c(text, *key);
    }
    g_string_append(text, "\"]");
}

void path_append_index(GString *text, guint index)
{
    g_string_append_printf(text, "[%u]", index);
}

gboolean path_within(const char *inner, const char *outer)
{
    if (g_str_equal(inner, outer))
        return TRUE;

    g_autoptr(Path) long_path = path_parse(inner, NULL);
    g_autoptr(Path) short_path = path_parse(outer, NULL);
    if (!long_path || !short_path || short_path->length > long_path->length)
        return FALSE;
    for (guint i = 0; i < short_path->length; i++) {
        const PathPart *a = &long_path->parts[i];
        const PathPart *b = &short_path->parts[i];
        if (!a->wildcard && !b->wildcard && (a->key != b->key || a->index != b->index))
            return FALSE;
    }
    return TRUE;
}

gboolean path_overlaps(const char *a, const char *b)
{
    return path_within(a, b) || path_within(b, a);
}

gboolean paths_overlap(const GPtrArray *paths, const char *path)
{
    FOR_EACH (const char, other, paths)
        if (path_overlaps(other, path))
            return TRUE;
    return FALSE;
}

const char *path_root(const char *text)
{
    PathPart part = {0};
    return parse_part(text, TRUE, &part) ? part.key : NULL;
}

void path_append_part(GString *text, const PathPart *part)
{
    if (part->key)
        path_append_key(text, part->key);
    else
        path_append_index(text, part->index);
}
