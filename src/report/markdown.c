#include "report/markdown.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/trace.h"
#include "report/explain.h"
#include "report/plan_text.h"

enum {
    DIFF_WIDTH = 100,
    LONGEST_LINE = 1000, /* In bytes. */
    LONGEST_BLOCK = 8000,
    /* How long the text may be at the end of each section. */
    HAZARDS_END = MARKDOWN_MAX_BYTES / 4,
    ROOTS_END = MARKDOWN_MAX_BYTES / 2,
};

static char *cut(const char *text, gsize size)
{
    if (strlen(text) <= size)
        return g_strdup(text);
    return g_strdup_printf("%.*s…", (int)(g_utf8_find_prev_char(text, text + size) - text), text);
}

/* Within <code>, nothing is linked or mentioned; and an entity is never markup. */
static void add_code(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char *shown = cut(g_strchomp(printable), LONGEST_LINE);
    /* Addresses are full of brackets, which alone make no link. */
    const char *markup = strstr(shown, "](") ? "&<>`*_\\|~$!@#\n[]" : "&<>`*_\\|~$!@#\n";
    g_string_append(out, "<code>");
    for (const char *at = shown; *at; at++) {
        gboolean joins_words =
            *at == '_' && at > shown && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr(markup, *at) && !joins_words)
            g_string_append_printf(out, "&#%d;", *at);
        else
            g_string_append_c(out, *at);
    }
    g_string_append(out, "</code>");
}

static void add_styled_code(GString *out, const Styled *styled)
{
    g_autofree char *text = styled_text(styled);
    add_code(out, text);
}

/* The fence is longer than any run of backticks within. */
static void add_block(GString *out, const char *language, const char *text)
{
    g_autofree char *shown = g_strchomp(cut(text, LONGEST_BLOCK));
    gsize longest = 2;
    for (const char *at = shown; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_string_append_printf(out, "\n%s%s\n%s\n%s\n", fence, language, shown, fence);
}

typedef void (*ItemWriter)(GString *out, const Plan *plan, gconstpointer item);

static void add_section(GString *out, const Plan *plan, const char *heading, const GPtrArray *items,
                        ItemWriter write, gsize end)
{
    if (items->len > 0)
        g_string_append_printf(out, "\n### %s\n\n", heading);
    FOR_EACH (const void, item, items) {
        gsize length = out->len;
        write(out, plan, item);
        if (out->len <= end)
            continue;
        g_string_append_printf(g_string_truncate(out, length),
                               "\n… and %u more, which `--plain` lists.\n",
                               items->len - item_index);
        return;
    }
}

static void write_hazard(GString *out, G_GNUC_UNUSED const Plan *plan, gconstpointer item)
{
    const Hazard *hazard = item;
    g_string_append_printf(out, "- **%s%s**: ", hazard_name(hazard->kind),
                           hazard->blocking ? ", blocking" : "");
    add_code(out, hazard->message);
    FOR_EACH (const char, fix, hazard->fixes) {
        g_string_append(out, explain_fix_goes_on(hazard, fix_index) ? " " : "\n  - fix: ");
        add_code(out, fix);
    }
    g_string_append_c(out, '\n');
}

static void write_root(GString *out, G_GNUC_UNUSED const Plan *plan, gconstpointer item)
{
    const GPtrArray *group = item;
    g_autoptr(Styled) root = styled_new();
    explain_root(root, trace_route(group->pdata[0]));
    g_string_append_printf(out, "- **%u replace%s**: ", group->len, text_plural(group->len));
    add_styled_code(out, root);
    g_string_append_c(out, '\n');
}

/* A diff block colours a line by its first character, so the sign goes there. */
static void add_diff(GString *out, const Styled *lines)
{
    g_autofree char *text = styled_text(lines);
    g_autoptr(GRegex) sign = g_regex_new("^( +)([-+]) ", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *moved = g_regex_replace(sign, text, -1, 0, "\\2\\1 ", 0, NULL);
    add_block(out, "diff", moved ? moved : text);
}

static void write_resource(GString *out, const Plan *plan, gconstpointer item)
{
    const PlanResource *resource = item;
    g_autoptr(Styled) title = styled_new();
    g_autoptr(Styled) body = styled_new();
    styled_line(title, 0);
    explain_resource(title, resource);
    explain_why(body, plan, resource);
    styled_line(body, 0);
    plan_text_properties(body, resource, &(DiffStyle){.width = DIFF_WIDTH}, 0);
    g_string_append(out, "<details><summary>");
    add_styled_code(out, title);
    g_string_append(out, "</summary>\n");
    add_diff(out, body);
    g_string_append(out, "\n</details>\n");
}

static int destructive_first(gconstpointer left, gconstpointer right)
{
    return action_destroys((*(const PlanResource *const *)right)->action) -
           action_destroys((*(const PlanResource *const *)left)->action);
}

static void add_head(GString *out, const Plan *plan)
{
    g_autoptr(Styled) title = styled_new();
    g_autoptr(Styled) summary = styled_new();
    styled_line(title, 0);
    styled_line(summary, 0);
    explain_title(title, plan);
    explain_summary(summary, plan);
    g_string_append(out, "## ");
    add_styled_code(out, title);
    g_autofree char *counts = styled_text(summary);
    g_string_append_printf(out, "\n\n**%s** ",
                           plan_is_blocked(plan)    ? "Blocked:"
                           : plan_has_changes(plan) ? "Changes:"
                                                    : "No changes:");
    g_string_append_printf(out, "`%s`\n", g_strchomp(counts));
}

static void add_notes(GString *out, const char *heading, const Styled *lines)
{
    if (lines->len == 0)
        return;
    g_string_append_printf(out, "\n### %s\n", heading);
    add_diff(out, lines);
}

char *plan_markdown(const Plan *plan)
{
    g_autoptr(GPtrArray) roots = plan_text_groups(plan);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    FOR_EACH (PlanResource, resource, plan->resources)
        if (plan_text_lists(plan, resource))
            g_ptr_array_add(changed, resource);
    g_ptr_array_sort(changed, destructive_first);
    g_autoptr(Styled) outputs = styled_new();
    g_autoptr(Styled) notes = styled_new();
    diff_render(outputs, plan->output_changes, &(DiffStyle){.width = DIFF_WIDTH});
    explain_decisions(notes, plan);
    FOR_EACH (const Diagnostic, diagnostic, plan->diagnostics)
        if (diagnostic->severity != SEVERITY_INFO)
            explain_diagnostic(notes, diagnostic);

    GString *out = g_string_new(NULL);
    add_head(out, plan);
    add_section(out, plan, "Hazards", plan->hazards, write_hazard, HAZARDS_END);
    add_section(out, plan, "Root causes", roots, write_root, ROOTS_END);
    add_notes(out, "Notes", notes);
    add_notes(out, "Outputs", outputs);
    add_section(out, plan, "Resources", changed, write_resource, MARKDOWN_MAX_BYTES);
    return g_string_free(out, FALSE);
}
