#include "net/aws/xml.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

typedef struct {
    GPtrArray *elements;
    GString *text;
} Reader;

static void element_free(gpointer data)
{
    XmlElement *element = data;
    g_free(element->name);
    g_free(element->text);
    g_free(element);
}

static void on_start(G_GNUC_UNUSED GMarkupParseContext *context, G_GNUC_UNUSED const char *name,
                     G_GNUC_UNUSED const char **attributes, G_GNUC_UNUSED const char **values,
                     gpointer reader, G_GNUC_UNUSED GError **error)
{
    g_string_truncate(((Reader *)reader)->text, 0);
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize size,
                    gpointer reader, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(((Reader *)reader)->text, text, (gssize)size);
}

static void on_end(G_GNUC_UNUSED GMarkupParseContext *context, const char *name, gpointer data,
                   G_GNUC_UNUSED GError **error)
{
    Reader *reader = data;
    XmlElement element = {g_strdup(name), g_strdup(reader->text->str)};
    g_ptr_array_add(reader->elements, g_memdup2(&element, sizeof element));
    g_string_truncate(reader->text, 0);
}

GPtrArray *xml_elements(const GString *xml)
{
    static const GMarkupParser parser = {
        .start_element = on_start, .text = on_text, .end_element = on_end};
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {g_ptr_array_new_with_free_func(element_free), text};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &reader, NULL);
    if (!g_markup_parse_context_parse(context, xml->str, (gssize)xml->len, NULL) ||
        !g_markup_parse_context_end_parse(context, NULL))
        g_ptr_array_set_size(reader.elements, 0);
    return reader.elements;
}

const char *xml_find(const GPtrArray *elements, const char *name)
{
    FOR_EACH (const XmlElement, element, elements) {
        if (g_str_equal(element->name, name))
            return element->text;
    }
    return NULL;
}

gboolean xml_fail(const GPtrArray *elements, guint status, GError **error)
{
    const char *code = xml_find(elements, "Code");
    if (!code)
        return fail(error, "the server's answer, of status %u, is not one of AWS's", status);
    g_autofree char *words = g_strjoin(": ", code, xml_find(elements, "Message"), NULL);
    /* After its first line, a message may quote the request, session token and all. */
    words[strcspn(words, "\n")] = '\0';
    g_autofree char *printable = text_printable(words);
    return fail(error, "%s", printable);
}
