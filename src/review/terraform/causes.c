/* What an instance depends on, and why it changes. */
#include "review/terraform/reader.h"

#include "base/each.h"
#include "base/path.h"
#include "review/causes.h"

static const Inflow *inflow_at(const Lineage *lineage, guint index)
{
    return index < lineage->inflows->len ? &g_array_index(lineage->inflows, Inflow, index) : NULL;
}

static void add_rows(GPtrArray *rows, const Lineage *lineage,
                     gboolean (*wanted)(const PlanResource *))
{
    const Inflow *inflow = NULL;
    for (guint i = 0; (inflow = inflow_at(lineage, i)); i++)
        if (wanted(inflow->instance->row))
            g_ptr_array_add(rows, inflow->instance->row);
    rows_tidy(rows, lineage->instance->row);
}

void instance_find_dependencies(TerraformReader *reader, Instance *instance)
{
    PlanResource *row = instance->row;
    g_auto(Lineage) stored = lineage_make(reader, instance, NULL);
    lineage_stored(&stored, DEPENDENCIES_DIRECT);
    if (row_has_old(row) || instance->stored)
        add_rows(instance->item->held, &stored, row_has_old);
    if (!row_has_new(row)) {
        add_rows(row->dependencies, &stored, row_has_old);
        return;
    }
    g_auto(Lineage) written = lineage_make(reader, instance, NULL);
    lineage_block(&written);
    add_rows(row->dependencies, &written, row_has_new);
    if (written.opaque || row->dependencies->len == 0)
        add_rows(row->dependencies, &stored, row_has_new);
}

static gboolean is_changing(const Instance *instance)
{
    return instance->row->action != ACTION_SAME && row_has_new(instance->row);
}

/* One property that changes, and where its causes go. */
typedef struct {
    TerraformReader *reader;
    const Instance *instance;
    const char *path;
    const Value *before, *after;
    GPtrArray **causes;
} ChangedProperty;

static Cause *add_link(const ChangedProperty *property, const Instance *upstream,
                       const char *attribute)
{
    return causes_add_link(property->causes, property->path, upstream->row, attribute);
}

static const Value *attribute_of(const Value *properties, const char *attribute)
{
    return attribute ? value_get(properties, attribute) : properties;
}

/* An unknown can only come from an unknown, and a known value from one that is known. */
static gboolean can_cause(const ChangedProperty *property, const Instance *upstream,
                          const char *attribute)
{
    if (!is_changing(upstream) || upstream == property->instance)
        return FALSE;
    const Value *after = attribute_of(upstream->item->after, attribute);
    if (value_has_unknown(property->after) && (!after || value_has_unknown(after)))
        return TRUE;
    return !value_has_unknown(property->after) && value_kind(after) != VALUE_UNKNOWN &&
           !value_equal(attribute_of(upstream->item->before, attribute), after);
}

static gboolean is_relevant(const TerraformReader *reader, const Instance *instance,
                            const char *attribute)
{
    g_autofree char *name = g_strconcat(instance->row->urn, ".", attribute, NULL);
    return g_hash_table_contains(reader->relevant, name);
}

/* The upstream attribute that had the property's old value, and gets its new one. */
static const char *matching_attribute(const ChangedProperty *property, const Instance *upstream)
{
    const Value *before = property->before, *after = property->after;
    const Value *properties = upstream->item->before;
    const char *match = NULL;
    narrow_to_difference(&before, &after);
    FOR_EACH_VALUE (value, value_string(before) && *value_string(before) ? properties : NULL) {
        const char *key = value_key_at(properties, value_index);
        if (key && value_equal(value, before) && can_cause(property, upstream, key) &&
            value_fulfils(after, value_get(upstream->item->after, key)))
            match = !match || is_relevant(property->reader, upstream, key) ? key : match;
    }
    return match;
}

static gboolean add_stated_links(const ChangedProperty *property, const Lineage *lineage)
{
    g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);
    const Inflow *inflow = NULL;
    for (guint i = 0; (inflow = inflow_at(lineage, i)); i++) {
        const Instance *upstream = inflow->instance;
        const char *attribute =
            inflow->attribute ? inflow->attribute : matching_attribute(property, upstream);
        if (can_cause(property, upstream, attribute) &&
            g_hash_table_add(linked, (gpointer)upstream))
            add_link(property, upstream, attribute);
    }
    return g_hash_table_size(linked) > 0;
}

static gboolean link_by_value(const ChangedProperty *property, const Lineage *lineage)
{
    const Inflow *inflow = NULL;
    for (guint i = 0; (inflow = inflow_at(lineage, i)); i++) {
        const char *attribute = matching_attribute(property, inflow->instance);
        if (attribute) {
            add_link(property, inflow->instance, attribute)->inferred = TRUE;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean link_to_possible(const ChangedProperty *property, const Lineage *lineage)
{
    gboolean any = FALSE;
    const Inflow *inflow = NULL;
    for (guint i = 0; (inflow = inflow_at(lineage, i)); i++) {
        if (can_cause(property, inflow->instance, NULL)) {
            add_link(property, inflow->instance, NULL)->inferred = TRUE;
            any = TRUE;
        }
    }
    return any;
}

/* By the state: the nearest that had the same value; or for an unknown, all that could give it. */
static gboolean infer_links(const ChangedProperty *property)
{
    g_auto(Lineage) all =
        lineage_make(property->reader, property->instance, path_root(property->path));
    lineage_stored(&all, DEPENDENCIES_ALL);
    if (link_by_value(property, &all))
        return TRUE;
    if (!value_has_unknown(property->after))
        return FALSE;
    g_auto(Lineage) direct =
        lineage_make(property->reader, property->instance, path_root(property->path));
    lineage_stored(&direct, DEPENDENCIES_DIRECT);
    return link_to_possible(property, &direct) || link_to_possible(property, &all);
}

static Cause *add_root(const ChangedProperty *property, CauseKind kind, const char *where)
{
    return causes_add_change(property->causes, kind, property->path, where, property->before,
                             property->after);
}

static gboolean add_drift(const ChangedProperty *property)
{
    const Value *stored = path_lookup(property->instance->undrifted, property->path);
    if (!property->instance->undrifted || value_equal(stored, property->before) ||
        !(value_equal(stored, property->after) ||
          values_differ_in_spelling(stored, property->after)))
        return FALSE;
    g_autofree char *where =
        g_strconcat("outside ", tool_title(property->reader->foreign->plan->tool), NULL);
    Cause *cause = causes_add_change(property->causes, CAUSE_DRIFT, property->path, where, stored,
                                     property->before);
    cause->needs_refresh = TRUE;
    return TRUE;
}

static void add_own_cause(const ChangedProperty *property, const Lineage *lineage,
                          gboolean is_written)
{
    if (lineage->opaque) {
        g_autofree char *where = g_strconcat("by way of ", lineage->opaque, NULL);
        add_root(property, CAUSE_UNKNOWN, where)->hint =
            "The plan does not say how that is computed: read its definition, or ask the tool's "
            "console.";
    } else if (lineage->variable) {
        g_autofree char *where = g_strconcat("with var.", lineage->variable, NULL);
        add_root(property, CAUSE_CONFIG, where);
    } else if (!property->instance->config) {
        add_root(property, CAUSE_UNKNOWN, "for a reason that the plan does not give")->hint =
            "This plan has no configuration; the whole output of `show -json` does.";
    } else if (is_written && !value_has_unknown(property->after)) {
        add_root(property, CAUSE_CODE, "in the code");
    } else {
        add_root(property, CAUSE_UNKNOWN, "though no expression in the plan gives its value")
            ->hint =
            "It left the code, is in a dynamic block, or comes from the provider: compare the code "
            "and the provider's version with those of the last run.";
    }
}

static void explain_path(TerraformReader *reader, const Instance *instance, const char *path,
                         GPtrArray **causes)
{
    const ForeignItem *item = instance->item;
    ChangedProperty property = {
        reader, instance, path, path_lookup(item->before, path), path_lookup(item->after, path),
        causes};
    const char *attribute = path_root(path);
    if (!attribute || add_drift(&property))
        return;
    const Value *expression = value_get(value_get(instance->config, "expressions"), attribute);
    g_auto(Lineage) lineage = lineage_make(reader, instance, attribute);
    lineage_expression(&lineage, expression);
    gboolean is_hidden = lineage.opaque || !expression;
    if (!add_stated_links(&property, &lineage) && !(is_hidden && infer_links(&property)))
        add_own_cause(&property, &lineage, expression != NULL);
}

/* What the provider computes follows from the other changes: an id, a version, tags_all, or a
 * block that a new object does not have yet. */
static gboolean is_consequence(const Instance *instance, const Change *change)
{
    const char *attribute = path_root(change->path);
    gboolean starts_empty = instance->row->action == ACTION_REPLACE &&
                            value_kind(change->desired) == VALUE_LIST &&
                            value_count(change->desired) == 0;
    return attribute && !instance_configures(instance, attribute) &&
           (value_kind(change->desired) == VALUE_UNKNOWN || starts_empty ||
            g_str_has_suffix(attribute, "_all"));
}

static void explain_changes(TerraformReader *reader, const Instance *instance, GPtrArray **causes)
{
    FOR_EACH (const Change, change, instance->row->changes)
        if (!change->forces_replace && !is_consequence(instance, change))
            explain_path(reader, instance, change->path, causes);
    if (*causes || instance->row->action != ACTION_UPDATE)
        return;
    FOR_EACH (const Change, change, instance->row->changes)
        explain_path(reader, instance, change->path, causes);
}

/* For a trigger or a deferred read, where any change of the other is cause enough. */
static void link_to_changing(const Instance *instance, const Lineage *lineage, const char *how,
                             gboolean inferred)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    add_rows(rows, lineage, row_has_new);
    FOR_EACH (const PlanResource, row, rows) {
        if (row->action == ACTION_SAME)
            continue;
        Cause *cause = causes_add_link(&instance->row->causes, NULL, row, NULL);
        cause->detail = g_strdup_printf("%s %s", how, row->name);
        cause->inferred = inferred;
    }
}

static void explain_by_state(TerraformReader *reader, const Instance *instance, const char *how)
{
    static const Dependencies tiers[] = {DEPENDENCIES_DIRECT, DEPENDENCIES_ALL};
    for (guint i = 0; i < G_N_ELEMENTS(tiers) && !instance->row->causes; i++) {
        g_auto(Lineage) stored = lineage_make(reader, instance, NULL);
        lineage_stored(&stored, tiers[i]);
        link_to_changing(instance, &stored, how, TRUE);
    }
}

static void explain_read(TerraformReader *reader, const Instance *instance)
{
    static const char how[] = "it cannot be read before the change to";
    g_auto(Lineage) written = lineage_make(reader, instance, NULL);
    lineage_block(&written);
    link_to_changing(instance, &written, how, FALSE);
    explain_by_state(reader, instance, how);
}

static const struct Reason {
    const char *name;
    CauseKind kind;
    const char *detail, *hint;
} reasons[] = {
    {"replace_because_tainted", CAUSE_OPERATOR, "it is tainted, by hand or by a create that failed",
     "If the object is sound, the untaint command keeps it."},
    {"replace_by_request", CAUSE_OPERATOR, "-replace asks for it", NULL},
    {"replace_by_triggers", CAUSE_OPTION, "its replace_triggered_by asks for it",
     "The plan leaves out triggers: see the lifecycle block in its code."},
    {"delete_because_no_resource_config", CAUSE_CODE, "its block has left the code", NULL},
    {"delete_because_no_module", CAUSE_CODE, "its module instance has left the code", NULL},
    {"delete_because_wrong_repetition", CAUSE_CODE,
     "its block has gained or lost count or for_each", NULL},
    {"delete_because_count_index", CAUSE_CODE, "count no longer reaches its index", NULL},
    {"delete_because_each_key", CAUSE_CODE, "for_each no longer has its key", NULL},
    {"delete_because_enabled_false", CAUSE_CODE, "its block is no longer enabled", NULL},
    {"delete_because_no_move_target", CAUSE_CODE,
     "it is moved to an address that is not in the code", NULL},
    {"forgot_because_lifecycle_destroy_in_state", CAUSE_OPTION,
     "it had destroy = false when it was last applied", NULL},
    {"forgot_because_lifecycle_destroy_in_config", CAUSE_OPTION, "it has destroy = false", NULL},
    {"read_because_config_unknown", CAUSE_UNKNOWN, "its arguments are not known before the run",
     "The plan leaves out locals: see which of its arguments read one."},
    {"read_because_dependency_pending", CAUSE_UNKNOWN, "something that it depends on changes",
     "See its depends_on, and that of the modules around it."},
    {"read_because_check_nested", CAUSE_OPTION,
     "it is in a check block, which reads it in every run", NULL},
};

static void add_reason(PlanResource *row, const char *name)
{
    struct Reason reason = {name, CAUSE_UNKNOWN, NULL,
                            "The tool's own plan output says it in words."};
    for (guint i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (g_strcmp0(reasons[i].name, name) == 0)
            reason = reasons[i];
    Cause *cause = causes_add(&row->causes, reason.kind, NULL);
    cause->hint = reason.hint;
    if (reason.detail || name)
        cause->detail = reason.detail ? g_strdup(reason.detail)
                                      : g_strdup_printf("the plan gives the reason %s", name);
}

static void explain_existence(const TerraformReader *reader, PlanResource *row)
{
    gboolean drifted = row->drift != ACTION_SAME;
    Cause *cause = causes_add(&row->causes, drifted ? CAUSE_DRIFT : CAUSE_CODE, NULL);
    cause->needs_refresh = drifted;
    cause->detail = drifted ? g_strdup_printf("it was %sd outside %s", action_name(row->drift),
                                              tool_title(reader->foreign->plan->tool))
                            : g_strdup("it is new in the code");
}

static void explain_replace(TerraformReader *reader, Instance *instance)
{
    if (text_is(instance->entry, "action_reason", "replace_by_triggers"))
        explain_by_state(reader, instance, "replace_triggered_by names");
    const char *reason = text_in(instance->entry, "action_reason");
    g_autoptr(GPtrArray) paths = instance_forcing_paths(instance);
    gboolean paths_say_why =
        paths->len > 0 && (!reason || g_str_equal(reason, "replace_because_cannot_update"));
    if (!instance->row->causes && !paths_say_why)
        add_reason(instance->row, reason);
    FOR_EACH (const char, path, paths)
        explain_path(reader, instance, path, &instance->row->causes);
    explain_changes(reader, instance, &instance->item->lesser_causes);
}

void instance_find_causes(TerraformReader *reader, Instance *instance)
{
    PlanResource *row = instance->row;
    const char *reason = text_in(instance->entry, "action_reason");
    if (row->action == ACTION_CREATE || instance->only_drift)
        explain_existence(reader, row);
    else if (row->action == ACTION_REPLACE)
        explain_replace(reader, instance);
    else if (row->action == ACTION_UPDATE)
        explain_changes(reader, instance, &row->causes);
    else if (row->action == ACTION_READ)
        explain_read(reader, instance);
    if (!row->causes && reason)
        add_reason(row, reason);
}
