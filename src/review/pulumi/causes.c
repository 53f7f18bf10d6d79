/* What each resource depends on, and why it changes. A preview states dependencies. A stream does
 * not, so they are inferred where an input holds another resource's id or output. */
#include "review/pulumi/reader.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/path.h"
#include "resource/urn.h"
#include "review/causes.h"

static Group *group_at(const PulumiReader *reader, const char *urn)
{
    return g_hash_table_lookup(reader->by_urn, intern(urn));
}

static void index_text(PulumiReader *reader, const Value *value, Group *group)
{
    const char *text = value_is_secret(value) ? NULL : value_string(value);
    if (text && *text && !g_hash_table_contains(reader->by_text, text))
        g_hash_table_insert(reader->by_text, (gpointer)text, group);
}

/* Ids, and then what else providers computed: an input that is echoed is not the resource's own. */
static void index_texts(PulumiReader *reader)
{
    FOR_EACH (Group, group, reader->groups)
        if (!type_is_provider(group->item->row->type))
            index_text(reader, value_get(group->step->old, "id"), group);
    FOR_EACH (Group, group, reader->groups) {
        const Value *outputs = value_get(group->step->old, "outputs");
        if (group->item->row->action != ACTION_REPLACE || value_kind(outputs) != VALUE_MAP)
            continue;
        FOR_EACH_VALUE (output, outputs)
            if (!value_get(group->item->after, value_key_at(outputs, output_index)))
                index_text(reader, output, group);
    }
}

/* Adds the rows whose texts `value` holds. Pulumi registers a resource after what it depends on. */
static void add_holders(const PulumiReader *reader, const Group *group, const Value *value,
                        GPtrArray *rows)
{
    const Group *holder =
        value_string(value) ? g_hash_table_lookup(reader->by_text, value_string(value)) : NULL;
    if (holder && holder != group && !holder->item->row->superseded &&
        (holder->step->index < group->step->index || !row_has_new(holder->item->row)))
        g_ptr_array_add(rows, holder->item->row);
    FOR_EACH_VALUE (part, value)
        add_holders(reader, group, part, rows);
}

static void add_named(const PulumiReader *reader, const Value *urns, GPtrArray *rows)
{
    FOR_EACH_VALUE (urn, urns)
        if (group_at(reader, value_string(urn)))
            g_ptr_array_add(rows, group_at(reader, value_string(urn))->item->row);
}

static void add_uses(const PulumiReader *reader, const Group *group, const Value *state,
                     GPtrArray *rows)
{
    const Group *provider = group_at(reader, state_provider(state));
    add_named(reader, value_get(state, "dependencies"), rows);
    if (provider && !provider->item->row->implicit)
        g_ptr_array_add(rows, provider->item->row);
    if (reader->log->is_stream)
        add_holders(reader, group, value_get(state, "inputs"), rows);
}

static const char *attribute_with(const Group *upstream, const Change *change)
{
    const Value *value = change->live, *desired = change->desired;
    narrow_to_difference(&value, &desired);
    const Value *outputs = value_get(upstream->step->old, "outputs");
    if (!value_string(value) || value_is_secret(value))
        return NULL;
    if (value_equal(value_get(upstream->step->old, "id"), value))
        return intern("id");
    FOR_EACH_VALUE (output, outputs)
        if (value_equal(output, value))
            return value_key_at(outputs, output_index);
    return NULL;
}

static gboolean add_links(const PulumiReader *reader, const Group *group, const Change *change,
                          GPtrArray **causes)
{
    PlanResource *row = group->item->row;
    const char *key = path_root(change->path);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    if (reader->log->is_stream)
        add_holders(reader, group, change->live, sources);
    else if (key)
        add_named(reader, value_get(value_get(group->step->new, "propertyDependencies"), key),
                  sources);
    rows_tidy(sources, row);

    gboolean any = FALSE;
    FOR_EACH (const PlanResource, source, sources) {
        gboolean is_new = source->action == ACTION_REPLACE || source->action == ACTION_CREATE;
        if (!is_new && (source->action == ACTION_SAME || !row_has_new(source) ||
                        (reader->log->is_stream && !value_has_unknown(change->desired))))
            continue;
        const char *attribute = attribute_with(reader->groups->pdata[source->index], change);
        causes_add_link(causes, change->path, source, attribute)->inferred = reader->log->is_stream;
        any = TRUE;
    }
    return any;
}

static const char *config_key_with(const PulumiReader *reader, const Value *value)
{
    const Value *config = reader->log->config;
    g_autofree char *text = value_is_secret(value) ? NULL : value_scalar_text(value);
    FOR_EACH_VALUE (setting, text && value_kind(value) != VALUE_BOOL ? config : NULL)
        if (g_strcmp0(value_string(setting), text) == 0)
            return value_key_at(config, setting_index);
    return NULL;
}

static Cause *add_root(GPtrArray **causes, CauseKind kind, const Change *change, const char *where)
{
    if (change->hidden)
        return causes_add_change(causes, kind, change->path, where, NULL, NULL);
    const Value *after = kind == CAUSE_DRIFT && change->drifted ? change->live : change->desired;
    return causes_add_change(causes, kind, change->path, where, change->stored, after);
}

static void explain_change(const PulumiReader *reader, const Group *group, const Change *change,
                           GPtrArray **causes)
{
    const Value *old_input = path_lookup(group->item->before, change->path);
    gboolean input_changed = !value_equal(old_input, change->desired);
    const char *setting = config_key_with(reader, change->desired);
    if (group->step->is_refresh ||
        (change->drifted && value_equal(change->stored, change->desired))) {
        add_root(causes, CAUSE_DRIFT, change, "outside Pulumi")->needs_refresh = TRUE;
    } else if (add_links(reader, group, change, causes)) {
        return;
    } else if (value_has_unknown(change->desired)) {
        add_root(causes, CAUSE_UNKNOWN, change, "with something that the plan does not name")
            ->hint = "pulumi preview --json --show-sames gives each property's dependencies.";
    } else if (input_changed && setting) {
        g_autofree char *where = g_strconcat("with the config key ", setting, NULL);
        add_root(causes, CAUSE_CONFIG, change, where)->inferred = TRUE;
    } else if (input_changed) {
        add_root(causes, CAUSE_CODE, change, "in the program")->source = group->item->row->source;
    } else if (state_provider(group->step->old) != state_provider(group->step->new)) {
        add_root(causes, CAUSE_PROVIDER, change, "with its provider")->inferred = TRUE;
    } else {
        add_root(causes, CAUSE_UNKNOWN, change,
                 "by its provider's account, though its input did not")
            ->hint =
            "Preview with and without --refresh to tell drift from a change in the provider.";
    }
}

static void explain_keyless_replace(const PulumiReader *reader, const Group *group)
{
    PlanResource *row = group->item->row;
    const Group *provider = group_at(reader, state_provider(group->step->new));
    Cause *cause = causes_add(&row->causes, CAUSE_UNKNOWN, NULL);
    if (provider && provider->item->row->action == ACTION_REPLACE) {
        *cause = (Cause){.kind = CAUSE_UPSTREAM, .upstream = provider->step->urn};
    } else if (state_provider(group->step->old) != state_provider(group->step->new)) {
        *cause =
            (Cause){.kind = CAUSE_PROVIDER, .detail = g_strdup("it moves to another provider")};
    } else if (flag_in(group->step->old, "taint")) {
        *cause = (Cause){.kind = CAUSE_OPERATOR, .detail = g_strdup("it is tainted")};
    } else if (group->item->adopts_new) {
        *cause = (Cause){.kind = CAUSE_OPTION,
                         .detail = g_strdup("the program now names another existing object")};
    } else {
        cause->hint = "Look for --replace, or for its options replaceWith, replacementTrigger and "
                      "deletedWith.";
    }
}

/* Pulumi decides again in the run, once the unknowns are known. A delete-first cascade does not. */
static void settle_replace(const PulumiReader *reader, PlanResource *row)
{
    gboolean hangs_on_unknowns =
        row->changes && ((const Change *)row->changes->pdata[0])->forces_replace;
    FOR_EACH (const Change, change, row->changes)
        hangs_on_unknowns &= !change->forces_replace || value_has_unknown(change->desired);
    row->certain = !hangs_on_unknowns || row->strategy == STRATEGY_DELETE_FIRST;
    FOR_EACH (const Cause, cause, row->strategy == STRATEGY_DELETE_FIRST ? row->causes : NULL) {
        const Group *upstream = group_at(reader, cause->upstream);
        if (upstream && upstream->item->row->strategy == STRATEGY_DELETE_FIRST) {
            row->chosen_by = CHOSEN_BY_CASCADE;
            row->chosen_for = cause->upstream;
        }
    }
}

/* For a row that no changed property explains. */
static void explain_action(const PulumiReader *reader, const Group *group)
{
    PlanResource *row = group->item->row;
    if (row->drift == ACTION_DELETE || group->step->is_refresh)
        causes_add(&row->causes, CAUSE_DRIFT, NULL)->detail = g_strdup(
            row_has_new(row) && row->drift != ACTION_DELETE ? "it changed outside Pulumi"
                                                            : "it was deleted outside Pulumi");
    else if (row->action == ACTION_UPDATE)
        causes_add(&row->causes, CAUSE_UNKNOWN, NULL)->hint = "pulumi preview --diff may say more.";
    else if (row->action == ACTION_CREATE)
        causes_add(&row->causes, CAUSE_CODE, NULL)->detail = g_strdup("it is new in the program");
    else if (action_removes(row->action) && reader->foreign->plan->command == COMMAND_UP)
        causes_add(&row->causes, CAUSE_CODE, NULL)->detail =
            g_strdup("the program no longer registers it");
}

static void find_causes(const PulumiReader *reader, const Group *group)
{
    ForeignItem *item = group->item;
    PlanResource *row = item->row;
    FOR_EACH (const Change, change, row->changes)
        explain_change(reader, group, change,
                       row->action == ACTION_REPLACE && !change->forces_replace
                           ? &item->lesser_causes
                           : &row->causes);
    if (row->action == ACTION_REPLACE && !row->causes)
        explain_keyless_replace(reader, group);
    if (row->action == ACTION_REPLACE)
        settle_replace(reader, row);
    if (!row->causes && row->action != ACTION_SAME && !row->superseded)
        explain_action(reader, group);
}

static void add_upstream_rows(const PulumiReader *reader, const GPtrArray *causes, GPtrArray *rows)
{
    FOR_EACH (const Cause, cause, causes)
        if (cause->upstream)
            g_ptr_array_add(rows, group_at(reader, cause->upstream)->item->row);
}

void reader_link(PulumiReader *reader)
{
    if (reader->log->is_stream)
        index_texts(reader);
    FOR_EACH (const Group, group, reader->groups) {
        ForeignItem *item = group->item;
        PlanResource *row = item->row;
        find_causes(reader, group);
        add_uses(reader, group, group->step->old, item->held);
        add_uses(reader, group, row_has_new(row) ? group->step->new : group->step->old,
                 row->dependencies);
        add_upstream_rows(reader, row->causes, row->dependencies);
        add_upstream_rows(reader, item->lesser_causes, row->dependencies);
        const Group *parent = group_at(reader, text_in(group->step->old, "parent"));
        if (parent && !row_has_new(row) && !row_has_new(parent->item->row))
            g_ptr_array_add(item->held, parent->item->row);
        rows_tidy(item->held, row);
        rows_tidy(row->dependencies, row);
    }
}
