#include "config/yaml/syntax.h"

Position position_of_mark(const char *file, yaml_mark_t mark)
{
    return (Position){file, mark.line + 1, mark.column + 1};
}

/* libyaml gives only a byte offset for text that it cannot decode. */
static Position position_of_offset(GBytes *content, const char *file, gsize offset)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    Position position = {file, 1, 1};
    for (gsize i = 0; i < MIN(offset, size); i++) {
        position.line += bytes[i] == '\n';
        position.column = bytes[i] == '\n' ? 1 : position.column + 1;
    }
    return position;
}

static const char *syntax_hint(const yaml_parser_t *parser, GBytes *content)
{
    static const char pasted_space[] = ":\xc2\xa0";
    gsize size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    if (memmem(bytes, size, pasted_space, strlen(pasted_space)))
        return "; the file has a no-break space after a colon, where YAML needs a plain one";
    char found = parser->unread ? (char)*parser->buffer.pointer : '\0';
    if (found == '\t')
        return "; YAML is indented with spaces, not tabs";
    if (parser->context && strstr(parser->context, "flow"))
        return "; between [ ] or { }, text with ${...} needs quotes";
    return "";
}

void syntax_report(const yaml_parser_t *parser, GBytes *content, const char *file,
                   Diagnostics *diagnostics)
{
    if (parser->error == YAML_READER_ERROR) {
        diagnostics_add(diagnostics, SEVERITY_ERROR,
                        position_of_offset(content, file, parser->problem_offset),
                        "%s; the file must be text in UTF-8, or UTF-16 with a byte order mark",
                        parser->problem);
        return;
    }
    g_autofree char *context =
        parser->context
            ? g_strdup_printf(", %s from line %zu", parser->context, parser->context_mark.line + 1)
            : g_strdup("");
    diagnostics_add(diagnostics, SEVERITY_ERROR, position_of_mark(file, parser->problem_mark),
                    "invalid YAML: %s%s%s", parser->problem, context, syntax_hint(parser, content));
}
