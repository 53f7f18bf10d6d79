#include "base/secrets.h"

/* Secrets are indexed by their first bytes, so a search costs one lookup for each position. */
#define PREFIX_LENGTH sizeof(guint32)

typedef struct {
    GHashTable *texts;   /* A set; NULL until there is one. */
    GHashTable *lengths; /* From a prefix to a GArray of the lengths of the texts that have it. */
} Lexicon;

static struct {
    GRWLock lock;
    Lexicon secrets;
    Lexicon lines; /* Of the secrets that have several. */
} known;

static gpointer prefix_of(const char *text)
{
    guint32 prefix = 0;
    memcpy(&prefix, text, sizeof prefix);
    return GUINT_TO_POINTER(prefix);
}

static void add_length(Lexicon *lexicon, const char *text, gsize length)
{
    GArray *lengths = g_hash_table_lookup(lexicon->lengths, prefix_of(text));
    if (!lengths) {
        lengths = g_array_new(FALSE, FALSE, sizeof(gsize));
        g_hash_table_insert(lexicon->lengths, prefix_of(text), lengths);
    }
    for (guint i = 0; i < lengths->len; i++)
        if (g_array_index(lengths, gsize, i) == length)
            return;
    g_array_append_val(lengths, length);
}

static void lexicon_add(Lexicon *lexicon, const char *text)
{
    /* A copy often loses the white space around it, such as a file's last newline. */
    g_autofree char *core = g_strstrip(g_strdup(text));
    gsize length = strlen(core);
    if (length < PREFIX_LENGTH)
        return;

    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&known.lock);
    if (!lexicon->texts) {
        lexicon->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        lexicon->lengths = g_hash_table_new(NULL, NULL);
    }
    add_length(lexicon, core, length);
    g_hash_table_add(lexicon->texts, g_steal_pointer(&core));
}

static const char ESCAPED[] = "\\\"\n\r\t";

/* As it stands between quotes, which is how providers repeat a value in their errors. */
static void remember_quoted(const char *text)
{
    g_autofree char *core = g_strstrip(g_strdup(text));
    g_autoptr(GString) quoted = g_string_new(NULL);
    for (const char *at = core; *at; at++) {
        const char *special = strchr(ESCAPED, *at);
        if (special)
            g_string_append_c(quoted, '\\');
        g_string_append_c(quoted, special ? "\\\"nrt"[special - ESCAPED] : *at);
    }
    lexicon_add(&known.secrets, quoted->str);
}

void secrets_remember(const char *text)
{
    lexicon_add(&known.secrets, text);
    if (strpbrk(text, ESCAPED))
        remember_quoted(text);
    g_auto(GStrv) lines = strchr(text, '\n') ? g_strsplit_set(text, "\n", -1) : NULL;
    for (char **line = lines; line && *line; line++)
        lexicon_add(&known.lines, *line);
}

/* The length of the longest of its texts that `text` starts with, or 0. */
static gsize match_at(const Lexicon *lexicon, const char *text, gsize available)
{
    GArray *lengths = lexicon->lengths && available >= PREFIX_LENGTH
                          ? g_hash_table_lookup(lexicon->lengths, prefix_of(text))
                          : NULL;
    gsize longest = 0;
    for (guint i = 0; lengths && i < lengths->len; i++) {
        gsize length = g_array_index(lengths, gsize, i);
        if (length <= longest || length > available)
            continue;
        g_autofree char *candidate = g_strndup(text, length);
        if (g_hash_table_contains(lexicon->texts, candidate))
            longest = length;
    }
    return longest;
}

gboolean secrets_appear_in(const char *text)
{
    g_autoptr(GRWLockReaderLocker) locker = g_rw_lock_reader_locker_new(&known.lock);
    gsize length = known.secrets.texts && text ? strlen(text) : 0;
    for (gsize i = 0; i < length; i++)
        if (match_at(&known.secrets, text + i, length - i))
            return TRUE;
    return FALSE;
}

static char *mask(const char *text, gboolean lines_too)
{
    g_autoptr(GRWLockReaderLocker) locker = g_rw_lock_reader_locker_new(&known.lock);
    GString *masked = g_string_new(NULL);
    gsize length = strlen(text);
    gsize hidden_until = 0; /* Secrets may overlap. */
    for (gsize i = 0; i < length; i++) {
        gsize whole = match_at(&known.secrets, text + i, length - i);
        gsize line = lines_too ? match_at(&known.lines, text + i, length - i) : 0;
        gsize found = MAX(whole, line);
        if (i >= hidden_until && found)
            g_string_append(masked, SECRET_MASK);
        else if (i >= hidden_until)
            g_string_append_c(masked, text[i]);
        hidden_until = MAX(hidden_until, i + found);
    }
    return g_string_free(masked, FALSE);
}

char *secrets_mask(const char *text)
{
    return secrets_appear_in(text) ? mask(text, FALSE) : g_strdup(text);
}

char *secrets_mask_output(const char *text)
{
    return mask(text, TRUE);
}

static Value *mark_copy(const Value *value, G_GNUC_UNUSED gpointer data)
{
    if (value_is_secret(value) || secrets_appear_in(value_string(value)))
        return value_to_secret(value);
    return NULL;
}

Value *secrets_mark_copies(const Value *value)
{
    return value_rewrite(value, mark_copy, NULL);
}

static Value *hide(const Value *value, G_GNUC_UNUSED gpointer data)
{
    if (value_is_secret(value))
        return value_new_string(SECRET_MASK);
    g_autofree char *masked = value_string(value) ? secrets_mask(value_string(value)) : NULL;
    return masked ? value_new_string(masked) : NULL;
}

Value *secrets_hide(const Value *value)
{
    return value_rewrite(value, hide, NULL);
}

Value *secrets_mark_like(const Value *value, const Value *model)
{
    if (value_is_unset(value) || !value_has_secret(model))
        return value_ref(value);
    if (value_is_secret(model) || value_kind(value) != value_kind(model))
        return value_to_secret(value);

    Value *marked = value_copy(value);
    for (guint i = 0; i < value_count(value); i++) {
        const char *key = value_key_at(value, i);
        const Value *counterpart = key ? value_get(model, key) : value_at(model, i);
        value_replace_at(marked, i, secrets_mark_like(value_at(value, i), counterpart));
    }
    return marked;
}
