/* How to keep a plan's decisions: as flags, and as resource options in the program. */
#include "report/explain.h"

#include "base/each.h"
#include "plan/advice.h"
#include "plan/choices.h"
#include "report/explain/foreign_code.h"
#include "resource/options.h"
#include "resource/urn.h"

#include <jansson.h>

static void edit_free(gpointer data)
{
    Edit *edit = data;
    g_clear_pointer(&edit->ignored, g_ptr_array_unref);
    g_free(edit);
}

/* FALSE if no option does to the edit's resource what the decision does. */
static gboolean record_decision(Edit *edit, const Decision *decision)
{
    switch (decision->kind) {
    case DECISION_DELETE_FIRST:
    case DECISION_CREATE_FIRST:
        if (edit->resource->action != ACTION_REPLACE)
            return FALSE;
        edit->strategy =
            decision->kind == DECISION_DELETE_FIRST ? STRATEGY_DELETE_FIRST : STRATEGY_CREATE_FIRST;
        return TRUE;
    case DECISION_RENAME:
        edit->alias = edit->resource->renamed_from != NULL;
        return edit->alias;
    case DECISION_IGNORE:
        names_add(&edit->ignored, decision->path);
        return TRUE;
    default:
        return FALSE;
    }
}

/* The Edits that stand for `decisions`. Each decision that has a part in one is added to `coded`.
 */
static GPtrArray *collect_edits(const Plan *plan, const Decisions *decisions, GHashTable *coded)
{
    g_autoptr(Choices) choices = choices_new(decisions);
    GPtrArray *edits = g_ptr_array_new_with_free_func(edit_free);
    FOR_EACH (const PlanResource, resource, plan->resources) {
        if (resource->implicit || resource->superseded)
            continue;
        g_autoptr(GPtrArray) about = choices_about(choices, resource->name, resource->urn);
        Edit edit = {.resource = resource};
        FOR_EACH (Decision, decision, about)
            if (record_decision(&edit, decision))
                g_hash_table_add(coded, decision);
        if (edit.strategy != STRATEGY_NONE || edit.alias || edit.ignored)
            g_ptr_array_add(edits, g_memdup2(&edit, sizeof edit));
    }
    return edits;
}

static gboolean needs_no_quotes(const char *text)
{
    return (g_ascii_isalpha(*text) || *text == '_') &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./-")];
}

/* A JSON string is a YAML string too. */
static void add_yaml_line(Styled *out, guint indent, const char *before, const char *text,
                          const char *after)
{
    styled_line(out, indent);
    if (needs_no_quotes(text)) {
        styled_addf(out, ROLE_TEXT, "%s%s%s", before, text, after);
        return;
    }
    json_t *string = json_string(text);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    styled_addf(out, ROLE_TEXT, "%s%s%s", before, quoted, after);
}

static void add_order_option(Styled *out, Tool tool, const Edit *edit)
{
    gboolean delete_first = edit->strategy == STRATEGY_DELETE_FIRST;
    add_yaml_line(out, 6, "", "deleteBeforeReplace", delete_first ? ": true" : ": false");
    if (tool == TOOL_BELAY && !delete_first && (edit->resource->hazards & (1U << HAZARD_COLLISION)))
        styled_add(out, ROLE_MUTED, "  # A unique key outranks this: see belay.types.yaml.");
}

/* A bare name also serves the project's other stacks, which a URN would not. */
static void add_alias_option(Styled *out, const PlanResource *resource)
{
    const char *old_name = urn_name(resource->renamed_from);
    add_yaml_line(out, 6, "", "aliases", ":");
    if (urn_with_name(resource->urn, old_name) == resource->renamed_from)
        add_yaml_line(out, 8, "- name: ", old_name, "");
    else
        add_yaml_line(out, 8, "- ", resource->renamed_from, "");
}

static void add_edit(Styled *out, Tool tool, const Edit *edit)
{
    const PlanResource *resource = edit->resource;
    g_autofree char *declared =
        g_strndup(resource->name, strcspn(resource->name, tool == TOOL_BELAY ? "[" : ""));
    g_autofree char *source = position_format(resource->source);
    add_yaml_line(out, 2, "", declared, ":");
    if (source)
        styled_addf(out, ROLE_SOURCE, "  # %s", source);
    if (!g_str_equal(declared, resource->name))
        styled_addf(out, ROLE_MUTED, "  # for all its instances, not only %s", resource->name);
    add_yaml_line(out, 4, "", "options", ":");
    if (edit->strategy != STRATEGY_NONE)
        add_order_option(out, tool, edit);
    if (edit->alias)
        add_alias_option(out, resource);
    if (edit->ignored)
        add_yaml_line(out, 6, "", "ignoreChanges", ":");
    FOR_EACH (const char, path, edit->ignored)
        add_yaml_line(out, 8, "- ", path, "");
}

static void add_passing(Styled *out, const Decision *decision)
{
    gboolean like_depends_on = decision->kind == DECISION_ORDER && decision->op != ACTION_DELETE &&
                               decision->other_op != ACTION_DELETE;
    g_autofree char *flag = decision_format(decision);
    styled_line(out, 0)->hang = 2;
    styled_add(out, ROLE_ACCENT, flag);
    if (like_depends_on)
        styled_addf(out, ROLE_TEXT, " is for one run; to keep it, add %s to the dependsOn of %s.",
                    urn_name(decision->name), urn_name(decision->other));
    else
        styled_add(out, ROLE_TEXT, " is for one run, and has no form in code.");
}

/* Those that are flags of the other tool are all in one command. */
static void add_foreign_passing(Styled *out, const Plan *plan, const Decision *decision)
{
    if (decision->kind == DECISION_REPLACE || decision->kind == DECISION_TARGET ||
        decision->kind == DECISION_EXCLUDE)
        return;
    g_autofree char *flag = decision_format(decision);
    g_autofree char *advice = advice_for(plan, decision);
    styled_line(out, 0)->hang = 2;
    styled_addf(out, ROLE_STRONG, "For %s: ", flag);
    styled_add(out, ROLE_TEXT, advice);
}

static void add_edits(Styled *out, Tool tool, const GPtrArray *edits)
{
    if (edits->len == 0)
        return;
    styled_line(out, 0);
    if (tool == TOOL_BELAY)
        styled_add(out, ROLE_STRONG, "To make them permanent, in the program's resources:");
    else
        styled_addf(out, ROLE_STRONG, "To have %s do so, add to the code:", tool_title(tool));
    if (tool_reads_hcl(tool))
        foreign_add_blocks(out, edits);
    else
        FOR_EACH (const Edit, edit, edits)
            add_edit(out, tool, edit);
}

void explain_decisions(Styled *out, const Plan *plan)
{
    explain_first_decisions(out, plan, G_MAXUINT);
}

void explain_first_decisions(Styled *out, const Plan *plan, guint most)
{
    if (!plan->decisions || plan->decisions->len == 0)
        return;
    g_autoptr(Decisions) decisions = decisions_new();
    g_array_append_vals(decisions, plan->decisions->data, MIN(plan->decisions->len, most));
    g_autofree char *flags = plan_format_decisions(plan, decisions);
    styled_say(out, 0, ROLE_STRONG,
               plan->tool == TOOL_BELAY ? "To repeat these decisions:"
                                        : "To see this again, with belay review:");
    styled_say(out, 2, ROLE_ACCENT, flags);

    g_autoptr(GHashTable) coded = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) edits = collect_edits(plan, decisions, coded);
    g_autoptr(Styled) passing = styled_new();
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        if (g_hash_table_contains(coded, decision))
            continue;
        if (plan->tool == TOOL_BELAY)
            add_passing(passing, decision);
        else
            add_foreign_passing(passing, plan, decision);
    }
    add_edits(out, plan->tool, edits);
    styled_extend(out, passing, 0);
    if (plan->tool != TOOL_BELAY)
        foreign_add_command(out, plan);
}
