/* From Pulumi's steps to rows: a replace is up to three steps, and one row. */
#include "review/pulumi/reader.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/secrets.h"
#include "resource/urn.h"

static const struct Op {
    const char *name;
    Action action;
    gboolean adopts; /* The new object is imported or read. */
} ops[] = {
    {"same", ACTION_SAME, FALSE},
    {"refresh", ACTION_SAME, FALSE},
    {"create", ACTION_CREATE, FALSE},
    {"update", ACTION_UPDATE, FALSE},
    {"replace", ACTION_REPLACE, FALSE},
    {"create-replacement", ACTION_REPLACE, FALSE},
    {"import-replacement", ACTION_REPLACE, TRUE},
    {"read-replacement", ACTION_REPLACE, TRUE},
    {"delete", ACTION_DELETE, FALSE},
    {"delete-replaced", ACTION_DELETE, FALSE},
    {"discard", ACTION_FORGET, FALSE},
    {"discard-replaced", ACTION_FORGET, FALSE},
    {"remove-pending-replace", ACTION_FORGET, FALSE},
    {"import", ACTION_IMPORT, FALSE},
    {"read", ACTION_READ, FALSE},
};

static struct Op op_of(const PulumiStep *step)
{
    for (guint i = 0; i < G_N_ELEMENTS(ops); i++)
        if (g_str_equal(ops[i].name, step->op))
            return ops[i];
    return (struct Op){step->op, ACTION_UNDETERMINED, FALSE};
}

static Group *add_group(PulumiReader *reader, const PulumiStep *step)
{
    Group *group = g_new0(Group, 1);
    group->step = step;
    g_ptr_array_add(reader->groups, group);
    return group;
}

static Group *current_group(PulumiReader *reader, const PulumiStep *step)
{
    Group *group = g_hash_table_lookup(reader->by_urn, step->urn);
    if (!group) {
        group = add_group(reader, step);
        g_hash_table_insert(reader->by_urn, (gpointer)step->urn, group);
    }
    return group;
}

/* Of two steps for one resource, the weightier says what happens to it. */
static int weight(const PulumiStep *step)
{
    static const int weights[ACTION_COUNT] = {
        [ACTION_SAME] = 1,   [ACTION_UNDETERMINED] = 2, [ACTION_READ] = 3,    [ACTION_IMPORT] = 4,
        [ACTION_UPDATE] = 5, [ACTION_CREATE] = 6,       [ACTION_REPLACE] = 7,
    };
    Action action = op_of(step).action;
    return step->is_refresh ? 0 : weights[action] + (action == ACTION_REPLACE && step->old);
}

static void group_step(PulumiReader *reader, const PulumiStep *step)
{
    Group *group = current_group(reader, step);
    if (step->is_refresh)
        group->refresh = step;
    /* Pulumi calls a create that it skips "same". */
    gboolean stays_gone = group->step->is_refresh && g_str_equal(group->step->op, "delete") &&
                          g_str_equal(step->op, "same");
    if (!stays_gone && weight(step) > weight(group->step))
        group->step = step;
    group->imports |= g_str_has_prefix(step->op, "import");
    group->adopts |= op_of(step).adopts;
    group->has_halves |= g_str_has_suffix(step->op, "-replacement");
    if (value_count(step->keys))
        group->keys = step->keys;
}

static void group_removal(PulumiReader *reader, const PulumiStep *step)
{
    Group *group = g_hash_table_lookup(reader->by_urn, step->urn);
    if (group && !group->removal && op_of(group->step).action == ACTION_REPLACE &&
        value_equal(value_get(step->old, "id"), value_get(group->step->old, "id")))
        group->removal = step;
    else if (flag_in(step->old, "delete") || (group && !group->step->is_refresh))
        add_group(reader, step);
    else
        current_group(reader, step)->step = step;
}

static void group_steps(PulumiReader *reader)
{
    FOR_EACH (const PulumiStep, step, reader->log->steps) {
        if (step->is_refresh && flag_in(step->old, "delete"))
            add_group(reader, step)->refresh = step;
        else if (step->is_refresh || !action_removes(op_of(step).action))
            group_step(reader, step);
    }
    FOR_EACH (const PulumiStep, step, reader->log->steps)
        if (!step->is_refresh && action_removes(op_of(step).action))
            group_removal(reader, step);
}

/* A default provider's name holds its version, and every version reaches the same account. */
static const char *scope_of(const Value *state)
{
    const char *urn = state_provider(state);
    return urn && urn_is_implicit(urn) ? urn_type(urn) : urn;
}

/* project:///index.ts#12,3 */
static Position position_of(const Value *state)
{
    static const char scheme[] = "project:///";
    const char *text = text_in(state, "sourcePosition");
    const char *line = text && g_str_has_prefix(text, scheme) ? strrchr(text, '#') : NULL;
    if (!line || strstr(text, "node_modules") || strstr(text, "/../"))
        return NO_POSITION;
    g_autofree char *file = g_strndup(text + strlen(scheme), line - text - strlen(scheme));
    return (Position){intern(file), g_ascii_strtoull(line + 1, NULL, 10), 0};
}

static void describe_replace(const Group *group)
{
    ForeignItem *item = group->item;
    gboolean delete_first = group->removal && group->removal->index < group->step->index;
    item->row->strategy = delete_first ? STRATEGY_DELETE_FIRST : STRATEGY_CREATE_FIRST;
    item->row->chosen_by = delete_first ? CHOSEN_BY_OPTION : CHOSEN_BY_DEFAULT;
    item->row->protect =
        flag_in(group->step->old, "protect") && flag_in(group->step->new, "protect");
    item->adopts_new = group->adopts;
    item->keeps_old =
        flag_in(group->step->old, "retainOnDelete") || flag_in(group->step->old, "external");
}

static Action action_of(const PulumiReader *reader, const Group *group)
{
    const PulumiStep *step = group->step;
    Action action = op_of(step).action;
    if (step->is_refresh && reader->foreign->plan->command != COMMAND_REFRESH)
        return ACTION_SAME;
    return action == ACTION_DELETE && flag_in(step->old, "retainOnDelete") ? ACTION_FORGET : action;
}

static void add_row(PulumiReader *reader, Group *group)
{
    const PulumiStep *step = group->step;
    const Value *state = step->new ? step->new : step->old;
    const char *type = urn_type(step->urn), *old_urn = text_in(step->old, "urn");
    Action action = action_of(reader, group);
    gboolean implicit =
        urn_is_implicit(step->urn) && (action != ACTION_REPLACE || !type_is_provider(type));
    ForeignItem *item = group->item = foreign_add(reader->foreign, step->urn, urn_name(step->urn),
                                                  type, implicit ? ACTION_SAME : action);
    PlanResource *row = item->row;
    row->implicit = implicit;
    row->superseded = g_hash_table_lookup(reader->by_urn, step->urn) != group;
    row->parent = urn_is_valid(text_in(state, "parent") ? text_in(state, "parent") : "")
                      ? intern(text_in(state, "parent"))
                      : NULL;
    row->renamed_from =
        old_urn && *old_urn && !g_str_equal(old_urn, step->urn) ? intern(old_urn) : NULL;
    row->source = position_of(step->new);
    row->component = state && !flag_in(state, "custom");
    row->protect = flag_in(step->old, "protect") && !row->superseded;
    row->imported = group->imports && !implicit;
    row->strange_verb = action == ACTION_UNDETERMINED ? step->op : NULL;
    row->id = secrets_mask(text_in(step->old, "id"));
    if (group->refresh && action_is_op(op_of(group->refresh).action))
        row->drift = op_of(group->refresh).action;
    item->unmanaged = flag_in(state, "external");
    item->old_provider = scope_of(step->old);
    item->new_provider = scope_of(step->new);
    if (row->action == ACTION_REPLACE)
        describe_replace(group);
}

/* urn:pulumi:STACK::PROJECT::… */
static Foreign *make_foreign(const PulumiLog *log)
{
    const PulumiStep *first = each_at(log->steps, 0);
    gboolean named = first && urn_is_valid(first->urn);
    g_auto(GStrv) fields =
        g_strsplit(named ? first->urn + strlen("urn:pulumi:") : "::Pulumi", "::", 3);
    Foreign *foreign = foreign_new(TOOL_PULUMI, fields[1], fields[0]);
    guint refreshes = 0, removals = 0, others = 0;
    FOR_EACH (const PulumiStep, step, log->steps) {
        gboolean is_stack = g_str_equal(urn_type(step->urn), STACK_TYPE);
        refreshes += step->is_refresh;
        removals += !step->is_refresh && is_stack && g_str_equal(step->op, "delete");
        /* A refresh that runs the program calls "same" all that it does not read. */
        others += !step->is_refresh && !is_stack &&
                  (step->follows_refresh || !g_str_equal(step->op, "same"));
    }
    if (removals || (refreshes && !others))
        foreign->plan->command = removals ? COMMAND_DESTROY : COMMAND_REFRESH;
    foreign->plan->refreshed = refreshes > 0;
    return foreign;
}

static void add_caveats(const PulumiReader *reader)
{
    const PulumiLog *log = reader->log;
    Plan *plan = reader->foreign->plan;
    /* A secret may have become known only after a message that holds it. */
    FOR_EACH (const Diagnostic, message, log->diagnostics)
        diagnostics_add(plan->diagnostics, message->severity, NO_POSITION, "%s", message->message);
    if (log->failed)
        plan_add_hazard(plan, HAZARD_INCOMPLETE, !log->is_run,
                        "Pulumi's %s failed, so this may be only a part of it",
                        log->is_run ? "run" : "preview");
    FOR_EACH (const Group, group, log->failed || plan->partial ? NULL : reader->groups) {
        if (group->item->row->action == ACTION_REPLACE && !group->has_halves) {
            diagnostics_add(
                plan->diagnostics, SEVERITY_WARNING, NO_POSITION,
                "this preview does not give the order of its replaces, so create-first is assumed; "
                "add --show-replacement-steps --show-sames");
            return;
        }
    }
}

Foreign *pulumi_read(const PulumiLog *log, gboolean is_last)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_urn = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    PulumiReader reader = {log, make_foreign(log), groups, by_urn, by_text};
    reader.foreign->plan->partial = !is_last;
    group_steps(&reader);
    FOR_EACH (Group, group, groups) {
        add_row(&reader, group);
        group_find_changes(group);
    }
    reader_find_outputs(&reader);
    reader_link(&reader);
    add_caveats(&reader);
    return reader.foreign;
}
