/* The decisions about another tool's plan, as the code and flags that make that tool keep them. */
#include "report/explain/foreign_code.h"

#include "base/each.h"
#include "plan/advice.h"
#include "plan/choices.h"

static void add_moved_block(Styled *out, const PlanResource *resource)
{
    styled_say(out, 2, ROLE_TEXT, "moved {");
    styled_say(out, 4, ROLE_TEXT, "from = ");
    styled_add(out, ROLE_TEXT, resource->renamed_from);
    styled_say(out, 4, ROLE_TEXT, "to   = ");
    styled_add(out, ROLE_TEXT, resource->urn);
    styled_say(out, 2, ROLE_TEXT, "}");
}

static void add_lifecycle_block(Styled *out, const Edit *edit, const char *block)
{
    styled_say(out, 2, ROLE_MUTED, "# In ");
    styled_addf(out, ROLE_MUTED, "%s%s:", block,
                g_str_equal(block, edit->resource->urn) ? "" : ", for all its instances");
    styled_say(out, 2, ROLE_TEXT, "lifecycle {");
    if (edit->strategy != STRATEGY_NONE) {
        styled_say(out, 4, ROLE_TEXT, "create_before_destroy = ");
        styled_add(out, ROLE_TEXT, edit->strategy == STRATEGY_CREATE_FIRST ? "true" : "false");
    }
    if (edit->ignored)
        styled_say(out, 4, ROLE_TEXT, "ignore_changes = [");
    FOR_EACH (const char, ignored, edit->ignored) {
        g_autofree char *path = tool_hcl_path(ignored);
        styled_addf(out, ROLE_TEXT, "%s%s", path,
                    ignored_index + 1 < edit->ignored->len ? ", " : "]");
    }
    styled_say(out, 2, ROLE_TEXT, "}");
}

void foreign_add_blocks(Styled *out, const GPtrArray *edits)
{
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const Edit, edit, edits) {
        if (edit->alias)
            add_moved_block(out, edit->resource);
        if (edit->strategy == STRATEGY_NONE && !edit->ignored)
            continue;
        g_autofree char *block = tool_hcl_block(edit->resource->urn);
        g_autoptr(Styled) lines = styled_new();
        add_lifecycle_block(lines, edit, block);
        if (g_hash_table_add(written, styled_text(lines)))
            styled_extend(out, lines, 0);
    }
}

static gboolean is_chosen(const Choices *choices, DecisionKind kind, const PlanResource *resource)
{
    return choices_find(choices, kind, resource->name, resource->urn) != NULL;
}

/* Terraform cannot exclude, and OpenTofu cannot both target and exclude; naming each change can. */
static gboolean must_name_all(const Plan *plan, const Choices *choices)
{
    gboolean targets = choices_have(choices, DECISION_TARGET);
    gboolean excludes = choices_have(choices, DECISION_EXCLUDE);
    return (targets && (excludes || plan->tool == TOOL_PULUMI)) ||
           (excludes && plan->tool == TOOL_TERRAFORM);
}

static gboolean needs_flag(const Plan *plan, const Choices *choices, DecisionKind kind,
                           const PlanResource *resource)
{
    if (kind == DECISION_REPLACE)
        return resource->action == ACTION_REPLACE && is_chosen(choices, kind, resource);
    if (must_name_all(plan, choices))
        return kind == DECISION_TARGET && resource->action != ACTION_SAME;
    return is_chosen(choices, kind, resource) ||
           (kind == DECISION_EXCLUDE && plan->tool == TOOL_PULUMI && resource->excluded);
}

static void add_others(Styled *out, const Plan *plan, const Choices *choices, DecisionKind kind)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FOR_EACH (PlanResource, resource, choices_have(choices, kind) ? plan->resources : NULL) {
        gboolean follows = kind == DECISION_TARGET
                               ? resource->action != ACTION_SAME
                               : resource->excluded && !choices_have(choices, DECISION_TARGET);
        if (follows && !is_chosen(choices, kind, resource))
            g_ptr_array_add(others, resource);
    }
    if (others->len > 0)
        styled_say(out, 0, ROLE_WARNING,
                   kind == DECISION_TARGET ? "That pulls in:" : "That also leaves out:");
    FOR_EACH (const PlanResource, other, others)
        styled_say(out, 2, ROLE_TEXT, other->name);
}

static void append_flag(GString *flags, const Plan *plan, DecisionKind kind, const char *urn)
{
    g_autofree char *flag = tool_flag(plan->tool, kind, urn);
    if (flag)
        g_string_append_printf(flags, " %s", flag);
}

static void append_flags(GString *flags, const Plan *plan, const Choices *choices,
                         DecisionKind kind)
{
    gboolean targeting = kind == DECISION_TARGET &&
                         (choices_have(choices, DECISION_TARGET) || must_name_all(plan, choices));
    FOR_EACH (const PlanResource, resource, plan->resources) {
        gboolean moved = targeting && !resource->excluded && advice_must_target(plan, resource);
        if (moved)
            append_flag(flags, plan, kind, resource->renamed_from);
        if (moved || (!resource->implicit && needs_flag(plan, choices, kind, resource)))
            append_flag(flags, plan, kind, resource->urn);
    }
}

void foreign_add_command(Styled *out, const Plan *plan)
{
    g_autoptr(Choices) choices = choices_new(plan->decisions);
    g_autoptr(GString) flags = g_string_new(NULL);
    append_flags(flags, plan, choices, DECISION_REPLACE);
    append_flags(flags, plan, choices, DECISION_TARGET);
    append_flags(flags, plan, choices, DECISION_EXCLUDE);
    gboolean any_left = FALSE;
    FOR_EACH (const PlanResource, resource, plan->resources)
        any_left |= resource->action != ACTION_SAME;
    if (flags->len == 0 || !any_left)
        return;
    g_autofree char *command = advice_command(plan);
    styled_say(out, 0, ROLE_STRONG, "To run it:");
    styled_say(out, 2, ROLE_ACCENT, command);
    styled_add(out, ROLE_ACCENT, flags->str);
    add_others(out, plan, choices, DECISION_TARGET);
    add_others(out, plan, choices, DECISION_EXCLUDE);
}
