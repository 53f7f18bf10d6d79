#include "review/documents.h"

#include "base/error.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 65536,
    MARK_SIZE = 3,
    PATIENCE_MILLISECONDS = 50,
};

struct Documents {
    int fd;
    ValueBuilder builder;
    yajl_handle parser;
    GByteArray *raw;      /* Read, and not yet parsed. */
    const char *encoding; /* NULL until the first bytes have told. */
    gsize size;           /* Read so far. */
    gsize file_size;      /* 0 for a pipe. */
    gsize token_size;     /* Of the token that the parser is in the middle of, roughly. */
    guint line;
    gboolean ended;
};

Documents *documents_new(int fd, MemberFilter skips)
{
    Documents *documents = g_new0(Documents, 1);
    struct stat status;
    documents->fd = fd;
    documents->file_size = fstat(fd, &status) == 0 ? status.st_size : 0;
    documents->builder.max_depth = VALUE_MAX_DEPTH;
    documents->builder.skips = skips;
    documents->parser = value_builder_parser_new(&documents->builder);
    documents->raw = g_byte_array_sized_new(BLOCK_SIZE);
    documents->line = 1;
    yajl_config(documents->parser, yajl_allow_multiple_values, TRUE);
    return documents;
}

void documents_free(Documents *documents)
{
    close(documents->fd);
    yajl_free(documents->parser);
    value_builder_clear(&documents->builder);
    g_byte_array_unref(documents->raw);
    g_free(documents);
}

int documents_fd(const Documents *documents)
{
    return documents->fd;
}

Value *documents_pop(Documents *documents)
{
    return g_queue_pop_head(&documents->builder.finished);
}

gboolean documents_ended(const Documents *documents)
{
    return documents->ended;
}

static gboolean read_block(Documents *documents, GError **error)
{
    guint8 block[BLOCK_SIZE];
    ssize_t size = TEMP_FAILURE_RETRY(read(documents->fd, block, sizeof block));
    if (size < 0)
        return fail(error, "%s", g_strerror(errno));
    g_byte_array_append(documents->raw, block, size);
    documents->ended = size == 0;
    documents->size += size;
    return MAX(documents->size, documents->file_size) <= (gsize)DOCUMENTS_MAX_MEBIBYTES << 20 ||
           fail(error, "it is larger than %d MiB", DOCUMENTS_MAX_MEBIBYTES);
}

/* The parser goes over an unfinished token again with each piece, so the pieces must grow. */
static gboolean wants_more(const Documents *documents)
{
    GPollFD input = {documents->fd, G_IO_IN, 0};
    return !documents->ended && documents->raw->len < documents->token_size &&
           g_poll(&input, 1, PATIENCE_MILLISECONDS) > 0;
}

static gboolean starts_with(const GByteArray *raw, const char *mark)
{
    return !*mark || (raw->len >= strlen(mark) && memcmp(raw->data, mark, strlen(mark)) == 0);
}

static gboolean read_mark(Documents *documents, GError **error)
{
    static const struct {
        const char *mark, *encoding;
    } marks[] = {{"\xff\xfe", "UTF-16LE"},
                 {"\xfe\xff", "UTF-16BE"},
                 {"\xef\xbb\xbf", "UTF-8"},
                 {"", "UTF-8"}};
    GByteArray *raw = documents->raw;
    if (starts_with(raw, ZIP_MARK))
        return fail(error, "it is a zip archive, such as a Terraform plan, which belay cannot run; "
                           "to read one, name its file: belay review FILE");
    if (starts_with(raw, "\x1f\x8b"))
        return fail(error, "it is compressed with gzip; pipe it through zcat");
    guint i = 0;
    while (!starts_with(raw, marks[i].mark))
        i++;
    documents->encoding = marks[i].encoding;
    g_byte_array_remove_range(raw, 0, strlen(marks[i].mark));
    return *marks[i].mark || !raw->len || !memchr(raw->data, '\0', MIN(raw->len, MARK_SIZE)) ||
           fail(error, "it is binary, or UTF-16 with no byte order mark");
}

static gboolean parse(Documents *documents, const char *text, gsize size, GError **error)
{
    guint64 tokens = documents->builder.tokens;
    gboolean parsed = yajl_parse(documents->parser, (const guint8 *)text, size) == yajl_status_ok;
    const char *end =
        text + (parsed ? size : MIN(size, yajl_get_bytes_consumed(documents->parser)));
    for (const char *at = text; (at = memchr(at, '\n', end - at)); at++)
        documents->line++;
    documents->token_size = tokens == documents->builder.tokens ? documents->token_size + size : 0;
    if (documents->builder.refusal)
        return fail(error, "%s", documents->builder.refusal);
    if (!parsed && documents->builder.tokens == 0)
        return fail(
            error, "it is not JSON; `tofu show -json PLAN` and `pulumi preview --json` print that");
    return parsed || fail(error, "it is not JSON from line %u on", documents->line);
}

static gboolean parse_raw(Documents *documents, GError **error)
{
    GByteArray *raw = documents->raw;
    const char *text = (const char *)raw->data;
    gsize used = raw->len, size = raw->len;
    g_autofree char *converted = NULL;
    if (!g_str_equal(documents->encoding, "UTF-8"))
        text = converted =
            g_convert(text, raw->len, "UTF-8", documents->encoding, &used, &size, NULL);
    if (!text)
        return fail(error, "it is not valid UTF-16");
    gboolean parsed = parse(documents, text, size, error);
    g_byte_array_remove_range(raw, 0, used);
    return parsed;
}

gboolean documents_feed(Documents *documents, GError **error)
{
    do {
        if (!read_block(documents, error))
            return FALSE;
    } while (wants_more(documents));
    if (!documents->encoding && documents->size < MARK_SIZE && !documents->ended)
        return TRUE;
    if ((!documents->encoding && !read_mark(documents, error)) ||
        (documents->raw->len > 0 && !parse_raw(documents, error)))
        return FALSE;
    return !documents->ended || documents->builder.depth == 0 ||
           fail(error, "it is cut short: the JSON ends at line %u, unfinished", documents->line);
}

gboolean documents_next(Documents *documents, Value **out_document, GError **error)
{
    while (!(*out_document = documents_pop(documents)) && !documents->ended)
        if (!documents_feed(documents, error))
            return FALSE;
    return TRUE;
}
