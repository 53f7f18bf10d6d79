#include "report/diff/words.h"

#include "report/diff/match.h"

enum {
    LONG_STRETCH = 160, /* Characters. */
    STRETCH_CONTEXT = 40,
};

static gboolean is_invisible(gunichar character)
{
    return character != ' ' && (g_unichar_isspace(character) || !g_unichar_isprint(character));
}

static void spell_character(GString *out, gunichar character, TextForm form)
{
    static const char SPECIAL[] = "\n\r\t\"\\";
    const char *special = character < 0x80 ? strchr(SPECIAL, (int)character) : NULL;
    if (special && (form == TEXT_QUOTED || is_invisible(character)))
        g_string_append_printf(out, "\\%c", "nrt\"\\"[special - SPECIAL]);
    else if (is_invisible(character))
        g_string_append_printf(out, "\\u%04x", character);
    else
        g_string_append_unichar(out, character);
}

/* With `exposed`, every kind of space is visible; otherwise a line looks as in an editor. */
static void spell(GString *out, const char *text, TextForm form, gboolean exposed)
{
    gboolean natural = form == TEXT_LINE && !exposed;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (*at == ' ' && exposed)
            g_string_append(out, "·");
        else if (*at == '\t' && natural)
            g_string_append(out, "    ");
        else if (*at != '\r' || at[1] != '\0' || !natural)
            spell_character(out, g_utf8_get_char(at), form);
    }
}

static const char *quote_of(TextForm form)
{
    return form == TEXT_QUOTED ? "\"" : "";
}

char *words_spell(const char *text, TextForm form)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(quote_of(form));
    spell(out, valid, form, FALSE);
    return g_string_free(g_string_append(out, quote_of(form)), FALSE);
}

static gboolean is_word_part(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isalnum(character) && !g_unichar_iswide(character);
}

/* A word is a run of letters and digits, or any other one character, with its combining marks. */
static GPtrArray *split_words(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const char *start = valid; *start;) {
        const char *end = g_utf8_next_char(start);
        while (g_unichar_ismark(g_utf8_get_char(end)) || (is_word_part(start) && is_word_part(end)))
            end = g_utf8_next_char(end);
        g_ptr_array_add(words, g_strndup(start, end - start));
        start = end;
    }
    return words;
}

typedef struct {
    Styled *out;
    const GPtrArray *words;
    const guint *matching;
    Role role, changed_role;
} WordedText;

static void add_shared(const WordedText *version, const char *text, WordStyle style)
{
    glong length = g_utf8_strlen(text, -1);
    if (style.unfolded || length <= LONG_STRETCH) {
        styled_add(version->out, version->role, text);
        return;
    }
    g_autofree char *head = g_utf8_substring(text, 0, STRETCH_CONTEXT);
    styled_add(version->out, version->role, head);
    styled_addf(version->out, ROLE_MUTED, " … %ld unchanged … ", length - 2L * STRETCH_CONTEXT);
    styled_add(version->out, version->role,
               g_utf8_offset_to_pointer(text, length - STRETCH_CONTEXT));
}

static gboolean is_blank(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '\0';
}

static void add_version(const WordedText *version, WordStyle style)
{
    styled_add(version->out, version->role, quote_of(style.form));
    for (guint i = 0; i < version->words->len;) {
        gboolean changed = version->matching[i] == NO_MATCH;
        g_autoptr(GString) run = g_string_new(NULL);
        while (i < version->words->len && (version->matching[i] == NO_MATCH) == changed)
            g_string_append(run, version->words->pdata[i++]);

        g_autoptr(GString) spelt = g_string_new(NULL);
        spell(spelt, run->str, style.form, changed && is_blank(run->str));
        if (changed)
            styled_add(version->out, version->changed_role, spelt->str);
        else
            add_shared(version, spelt->str, style);
    }
    styled_add(version->out, version->role, quote_of(style.form));
}

/* A lone space or dash that both versions have between changed words is chance, and clutter. */
static void drop_stray_matches(const GPtrArray *words, guint *matching)
{
    for (guint i = 1; i + 1 < words->len; i++) {
        if (matching[i - 1] == NO_MATCH && matching[i + 1] == NO_MATCH &&
            !is_word_part(words->pdata[i]) && is_word_part(words->pdata[i - 1]))
            matching[i] = NO_MATCH;
    }
}

void words_render(Styled *before_out, Styled *after_out, const char *before, const char *after,
                  WordStyle style)
{
    g_autoptr(GPtrArray) old_words = split_words(before);
    g_autoptr(GPtrArray) new_words = split_words(after);
    g_autofree guint *sources =
        match_in_order(&(Sequences){old_words, new_words, g_str_hash, g_str_equal});
    drop_stray_matches(new_words, sources);
    g_autofree guint *targets = match_reverse(sources, new_words->len, old_words->len);
    add_version(&(WordedText){before_out, old_words, targets, ROLE_REMOVED, ROLE_REMOVED_WORD},
                style);
    add_version(&(WordedText){after_out, new_words, sources, ROLE_ADDED, ROLE_ADDED_WORD}, style);
}

gboolean words_differ_only_in_space(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (g_ascii_isspace(*a))
            a++;
        while (g_ascii_isspace(*b))
            b++;
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}
