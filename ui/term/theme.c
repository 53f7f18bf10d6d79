#include "ui/term/theme.h"

#include "base/text.h"
#include "config/yaml/document.h"

#include <gio/gio.h>

#define BUILT_IN "/belay/themes/"

/* In the order of the LOOK_ bits. */
static const char *const ATTRIBUTES[] = {"bold", "dim", "italic", "underline", "reverse"};
static const Look PLAIN = {COLOUR_DEFAULT, COLOUR_DEFAULT, 0};

static guint attribute_bit(const char *word)
{
    for (guint i = 0; i < G_N_ELEMENTS(ATTRIBUTES); i++)
        if (g_str_equal(word, ATTRIBUTES[i]))
            return 1U << i;
    return 0;
}

static Look read_look(const Node *node, Diagnostics *diagnostics)
{
    Look look = PLAIN;
    if (value_is_unset(node->scalar)) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, node->key_position,
                        "%s needs a style, such as \"bold #ff8700 on black\", in quotes",
                        node->key);
        return look;
    }
    g_auto(GStrv) words = g_strsplit(node->text, " ", -1);
    Colour *next = &look.foreground;
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "on") && word[1])
            next = &look.background;
        else if (attribute_bit(*word))
            look.attributes |= attribute_bit(*word);
        else if (**word && !colour_parse(*word, next))
            diagnostics_add(diagnostics, SEVERITY_ERROR, node->position,
                            "\"%s\" is neither a colour nor an attribute", *word);
    }
    return look;
}

static void read_styles(Theme *theme, const Node *styles, Diagnostics *diagnostics)
{
    const char *names[INK_COUNT + 1] = {0};
    for (Ink ink = 0; ink < INK_COUNT; ink++)
        names[ink] = ink_name(ink);
    if (!node_expect(styles, VALUE_MAP, diagnostics))
        return;
    node_check_keys(styles, names, diagnostics);
    for (Ink ink = 0; ink < INK_COUNT; ink++)
        if (node_get(styles, names[ink]))
            theme->looks[ink] = read_look(node_get(styles, names[ink]), diagnostics);
}

static void report_unknown(const char *name, Position position, Diagnostics *diagnostics)
{
    g_auto(GStrv) names = g_resources_enumerate_children(BUILT_IN, 0, NULL);
    guint count = g_strv_length(names);
    for (guint i = 0; i < count; i++)
        *strrchr(names[i], '.') = '\0';
    qsort(names, count, sizeof *names, text_compare_items);
    g_autofree char *list = g_strjoinv(", ", names);
    diagnostics_add(diagnostics, SEVERITY_ERROR, position,
                    "there is no theme \"%s\"; the built-in ones are %s", name, list);
}

static Document *open_built_in(const char *name, Position wanted_at, Diagnostics *diagnostics)
{
    g_autofree char *path = g_strconcat(BUILT_IN, name, ".yaml", NULL);
    g_autoptr(GBytes) content = g_resources_lookup_data(path, 0, NULL);
    if (content)
        return document_parse(content, name, diagnostics);
    report_unknown(name, wanted_at, diagnostics);
    return NULL;
}

/* Only built-in themes can be extended, so the recursion ends. */
static void read_theme(Theme *theme, const Document *document, Diagnostics *diagnostics)
{
    if (!document || !node_expect(document_root(document), VALUE_MAP, diagnostics))
        return;
    const Node *root = document_root(document);
    node_check_keys(root, (const char *const[]){"extends", "styles", NULL}, diagnostics);
    const Node *base = node_get(root, "extends");
    if (base && node_expect(base, VALUE_STRING, diagnostics)) {
        g_autoptr(Document) extended = open_built_in(base->text, base->position, diagnostics);
        read_theme(theme, extended, diagnostics);
    }
    if (node_get(root, "styles"))
        read_styles(theme, node_get(root, "styles"), diagnostics);
}

static gboolean theme_is_path(const char *name)
{
    return strchr(name, '/') || g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml");
}

static Document *open_theme(const char *name, const char *config_directory,
                            Diagnostics *diagnostics)
{
    if (theme_is_path(name))
        return document_load(name, name, diagnostics);
    g_autofree char *own = g_strdup_printf("%s/themes/%s.yaml", config_directory, name);
    if (g_file_test(own, G_FILE_TEST_EXISTS))
        return document_load(own, own, diagnostics);
    return open_built_in(name, NO_POSITION, diagnostics);
}

gboolean theme_load(Theme *theme, const char *name, const char *config_directory,
                    Diagnostics *diagnostics)
{
    for (Ink ink = 0; ink < INK_COUNT; ink++)
        theme->looks[ink] = PLAIN;
    g_autoptr(Document) fallback = open_built_in("default", NO_POSITION, diagnostics);
    read_theme(theme, fallback, diagnostics);
    g_autoptr(Document) document = open_theme(name, config_directory, diagnostics);
    read_theme(theme, document, diagnostics);
    return !diagnostics_have_error(diagnostics);
}

/* A background that the terminal lacks becomes reverse video, so that it still stands out. */
static Look reduce(Look look, int colours)
{
    Look reduced = {colour_reduce(look.foreground, colours),
                    colour_reduce(look.background, colours), look.attributes};
    if (look.background == COLOUR_DEFAULT || colours >= 256)
        return reduced;
    return (Look){reduced.background, COLOUR_DEFAULT, look.attributes | LOOK_REVERSE};
}

Look theme_look(const Theme *theme, Ink ink, Ink wash, int colours)
{
    Look look = reduce(theme->looks[ink], colours);
    if (wash == ROLE_TEXT)
        return look;
    Look over = reduce(theme->looks[wash], colours);
    if (over.attributes & LOOK_REVERSE)
        return over;
    if (over.foreground != COLOUR_DEFAULT)
        look.foreground = over.foreground;
    if (over.background != COLOUR_DEFAULT)
        look.background = over.background;
    look.attributes |= over.attributes;
    return look;
}
