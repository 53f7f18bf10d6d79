#include "plan/tool.h"

#include "base/path.h"
#include "base/text.h"

static const struct {
    const char *command, *title;
    const char *flags[DECISION_COUNT];
} tools[TOOL_COUNT] = {
    [TOOL_BELAY] = {"belay", "belay", {NULL}},
    [TOOL_OPENTOFU] = {"tofu",
                       "OpenTofu",
                       {[DECISION_TARGET] = "-target=",
                        [DECISION_EXCLUDE] = "-exclude=",
                        [DECISION_REPLACE] = "-replace="}},
    [TOOL_TERRAFORM] = {"terraform",
                        "Terraform",
                        {[DECISION_TARGET] = "-target=", [DECISION_REPLACE] = "-replace="}},
    [TOOL_PULUMI] = {"pulumi",
                     "Pulumi",
                     {[DECISION_TARGET] = "--target ",
                      [DECISION_EXCLUDE] = "--exclude ",
                      [DECISION_REPLACE] = "--replace "}},
};

const char *tool_command(Tool tool)
{
    return tools[tool].command;
}

const char *tool_title(Tool tool)
{
    return tools[tool].title;
}

gboolean tool_parse(const char *command, Tool *out_tool)
{
    for (Tool tool = 0; tool < TOOL_COUNT; tool++) {
        if (g_strcmp0(command, tools[tool].command) == 0) {
            *out_tool = tool;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean tool_reads_hcl(Tool tool)
{
    return tool == TOOL_OPENTOFU || tool == TOOL_TERRAFORM;
}

char *tool_flag(Tool tool, DecisionKind kind, const char *urn)
{
    g_autofree char *word = shell_word(urn);
    return tools[tool].flags[kind] ? g_strconcat(tools[tool].flags[kind], word, NULL) : NULL;
}

static void append_hcl_key(GString *text, const char *key)
{
    g_autoptr(GString) quoted = g_string_new(key);
    static const char *const escapes[][2] = {
        {"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"${", "$${"}, {"%{", "%%{"}};
    for (guint i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(quoted, escapes[i][0], escapes[i][1], 0);
    g_string_append_printf(text, "[\"%s\"]", quoted->str);
}

char *tool_hcl_path(const char *path)
{
    g_autoptr(Path) parsed = path_parse(path, NULL);
    GString *text = g_string_new(parsed ? "" : path);
    for (guint i = 0; parsed && i < parsed->length; i++) {
        const PathPart *part = &parsed->parts[i];
        if (part->wildcard)
            break;
        if (!part->key)
            g_string_append_printf(text, "[%u]", part->index);
        else if (i == 0 || !parsed->parts[i - 1].key)
            g_string_append_printf(text, "%s%s", i ? "." : "", part->key);
        else
            append_hcl_key(text, part->key);
    }
    return g_string_free(text, FALSE);
}

char *tool_hcl_block(const char *address)
{
    GString *block = g_string_new(NULL);
    gboolean in_key = FALSE, in_quotes = FALSE;
    for (const char *at = address; *at; at++) {
        if (in_quotes && at[0] == '\\' && at[1])
            at++;
        else if (in_key && *at == '"')
            in_quotes = !in_quotes;
        else if (!in_quotes && (*at == '[' || *at == ']'))
            in_key = *at == '[';
        else if (!in_key)
            g_string_append_c(block, *at);
    }
    return g_string_free(block, FALSE);
}
