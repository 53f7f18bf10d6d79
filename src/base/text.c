#include "base/text.h"

#define CONTROL_PICTURES 0x2400
#define DELETE_PICTURE 0x2421
#define REPLACEMENT_CHARACTER 0xFFFD
#define LONGEST_SUGGESTION 128

/* Characters that reorder or break the text around them. */
static gboolean steers_layout(gunichar character)
{
    return character == 0x061C || character == 0x200E || character == 0x200F ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static gunichar printable_form(gunichar character)
{
    if (character < ' ' && character != '\n')
        return CONTROL_PICTURES + character;
    if (character == 0x7F)
        return DELETE_PICTURE;
    if (character > 0x7F && (g_unichar_iscntrl(character) || steers_layout(character)))
        return REPLACEMENT_CHARACTER;
    return character;
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (g_ascii_isprint(*at))
            g_string_append_c(printable, *at);
        else if (*at == '\t')
            g_string_append(printable, "    ");
        else if (!g_str_has_prefix(at, "\r\n"))
            g_string_append_unichar(printable, printable_form(g_utf8_get_char(at)));
    }
    return g_string_free(printable, FALSE);
}

/* Edits from one word to the other, ignoring case; swapping two neighbours counts as one. */
static guint edit_distance(const char *a, gsize a_length, const char *b, gsize b_length)
{
    guint rows[3][LONGEST_SUGGESTION + 1] = {0};
    for (guint i = 0; i <= a_length; i++) {
        guint *row = rows[i % 3];
        const guint *above = rows[(i + 2) % 3];
        const guint *two_above = rows[(i + 1) % 3];
        for (guint j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            guint differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(row[j], above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

char *text_suggest(const char *word, const char *const *candidates)
{
    gsize length = strlen(word);
    gsize tolerance = CLAMP((length + 1) / 3, 1, 4);
    const char *nearest = NULL;
    for (; candidates && *candidates; candidates++) {
        gsize other = strlen(*candidates);
        if (MAX(length, other) > MIN(LONGEST_SUGGESTION, MIN(length, other) + tolerance))
            continue;
        guint distance = edit_distance(word, length, *candidates, other);
        if (distance < tolerance || (distance == tolerance && !nearest)) {
            nearest = *candidates;
            tolerance = distance;
        }
    }
    return nearest ? g_strdup_printf("; did you mean \"%s\"?", nearest) : g_strdup("");
}

char *text_duration(double seconds)
{
    guint tenths = (guint)(CLAMP(seconds, 0, G_MAXINT / 10) * 10 + 0.5);
    guint whole = (tenths + 5) / 10;
    if (seconds < 0.0995)
        return g_strdup_printf("%u ms", seconds > 0 ? MAX((guint)(seconds * 1000 + 0.5), 1U) : 0);
    if (tenths < 100)
        return g_strdup_printf("%u.%u s", tenths / 10, tenths % 10);
    if (whole < 60)
        return g_strdup_printf("%u s", whole);
    if (whole < 3600)
        return g_strdup_printf("%u min %u s", whole / 60, whole % 60);
    return g_strdup_printf("%u h %u min", whole / 3600, whole / 60 % 60);
}

const char *text_plural(guint count)
{
    return count == 1 ? "" : "s";
}

char *shell_word(const char *text)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.,:=/@+";
    return *text && !text[strspn(text, plain)] ? g_strdup(text) : g_shell_quote(text);
}

int text_compare_items(gconstpointer left, gconstpointer right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
