#include "report/diff/embedded.h"

#include "base/value_json.h"
#include "config/yaml/document.h"

static Value *parse_json(const char *text)
{
    g_autoptr(json_t) json = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    return json ? value_from_json(json, NULL, NULL, NULL) : NULL;
}

static Value *parse_yaml(const char *text)
{
    g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Document) document = document_parse(content, "", diagnostics);
    const Node *root = document ? document_root(document) : NULL;
    return root && !root->scalar ? node_to_value(root) : NULL;
}

Value *embedded_parse(const char *text, const char **out_format)
{
    char first = text[strspn(text, " \t\r\n")];
    if (first == '{' || first == '[') {
        *out_format = "JSON";
        return parse_json(text);
    }
    /* A sentence or a script with a colon in it is YAML only by accident. */
    const char *newline = strchr(text, '\n');
    if (!newline || newline[1] == '\0' || g_str_has_prefix(text, "#!"))
        return NULL;
    *out_format = "YAML";
    return parse_yaml(text);
}

static char *comments_of(const char *text)
{
    GString *comments = g_string_new(NULL);
    gboolean inside = FALSE;
    for (const char *at = text; *at; at++) {
        if (*at == '#' && (at == text || g_ascii_isspace(at[-1])))
            inside = TRUE;
        else if (*at == '\n' || *at == '\r')
            inside = FALSE;
        if (inside)
            g_string_append_c(comments, *at);
    }
    return g_string_free(comments, FALSE);
}

gboolean embedded_comments_equal(const char *a, const char *b)
{
    g_autofree char *a_comments = comments_of(a);
    g_autofree char *b_comments = comments_of(b);
    return g_str_equal(a_comments, b_comments);
}
