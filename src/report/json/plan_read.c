#include "report/plan_json.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "report/json/fields.h"
#include "report/masked_json.h"

/* Reading goes on past a bad field with a harmless value, and fails once at the end. */
typedef struct {
    Plan *plan;
    const char *bad_key; /* The first one. */
} Reader;

static gboolean expect(Reader *reader, gboolean good, const char *key)
{
    if (!good && !reader->bad_key)
        reader->bad_key = key;
    return good;
}

static const char *text_at(const Value *object, const char *key)
{
    return value_string(value_get(object, key));
}

static const char *interned_at(const Value *object, const char *key)
{
    return intern(text_at(object, key));
}

static const char *required_text(Reader *reader, const Value *json, const char *key)
{
    return expect(reader, value_string(json) != NULL, key) ? value_string(json) : "";
}

static const char *required_at(Reader *reader, const Value *object, const char *key)
{
    return required_text(reader, value_get(object, key), key);
}

static const Value *array_at(Reader *reader, const Value *object, const char *key)
{
    const Value *array = value_get(object, key);
    return expect(reader, value_kind(array) == VALUE_LIST, key) ? array : NULL;
}

static gboolean truth_at(const Value *object, const char *key)
{
    return value_bool(value_get(object, key));
}

static guint word_index(Reader *reader, const char *const *words, const Value *json,
                        const char *key)
{
    for (guint i = 0; words[i]; i++) {
        if (g_strcmp0(words[i], value_string(json)) == 0)
            return i;
    }
    expect(reader, FALSE, key);
    return 0;
}

static gboolean is_index(const Value *json, guint limit)
{
    return value_is_int(json) && value_int(json) >= 0 && value_int(json) < limit;
}

static PlanResource *resource_at(Reader *reader, const Value *place, const char *key)
{
    const GPtrArray *resources = reader->plan->resources;
    if (!expect(reader, is_index(place, resources->len), key))
        return NULL;
    return resources->pdata[value_int(place)];
}

static Position source_of(const Value *object)
{
    const char *source = text_at(object, "source");
    const char *colon = source ? strrchr(source, ':') : NULL;
    guint64 line = 0;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT, &line, NULL))
        return (Position){.file = intern(source)};
    g_autofree char *file = g_strndup(source, colon - source);
    return (Position){.file = intern(file), .line = line};
}

static gboolean is_absent(const Value *object, const char *key)
{
    const Value *absent = value_get(object, "absent");
    for (guint i = 0; i < value_count(absent); i++) {
        if (g_strcmp0(value_string(value_at(absent, i)), key) == 0)
            return TRUE;
    }
    return !value_get(object, key);
}

/* The secrets of each side get their own `stand_in`, so that a change of one still shows. */
static Value *value_of(const Value *object, const char *key, int stand_in)
{
    return is_absent(object, key) ? NULL : masked_read(value_get(object, key), stand_in);
}

static void read_changes(Reader *reader, const Value *array, GPtrArray **changes)
{
    for (guint i = 0; i < value_count(array); i++) {
        const Value *json = value_at(array, i);
        g_autoptr(Value) stored = value_of(json, "old", 0);
        g_autoptr(Value) desired = value_of(json, "new", 1);
        Change *change = changes_add(changes, required_at(reader, json, "path"), stored, desired);
        change->forces_replace = truth_at(json, "forcesReplace");
        change->hidden = truth_at(json, "hidden");
        change->drifted = value_get(json, "live") != NULL;
        if (change->drifted)
            value_assign(&change->live, value_of(json, "live", 2));
    }
}

static void read_cause(Reader *reader, const Value *json, PlanResource *resource)
{
    CauseKind kind = CAUSE_UNKNOWN;
    expect(reader, cause_parse(required_at(reader, json, "cause"), &kind), "cause");
    Cause *cause = causes_add(&resource->causes, kind, text_at(json, "path"));
    cause->upstream = interned_at(json, "upstream");
    cause->upstream_path = interned_at(json, "upstreamPath");
    cause->detail = g_strdup(text_at(json, "detail"));
    cause->source = source_of(json);
    cause->needs_refresh = truth_at(json, "needsRefresh");
    cause->inferred = truth_at(json, "inferred");
    cause->hint = interned_at(json, "hint");
}

static void read_resource(Reader *reader, const Value *json)
{
    Action action = ACTION_SAME;
    expect(reader, action_parse(required_at(reader, json, "action"), &action), "action");
    const char *urn = required_at(reader, json, "urn");
    const char *name = required_at(reader, json, "name");
    PlanResource *resource =
        plan_add_resource(reader->plan, urn, name, required_at(reader, json, "type"), action);
    resource->certain = truth_at(json, "certain");
    /* The JSON does not say which operation is open. */
    resource->interrupted = truth_at(json, "interrupted") ? intern("changing") : NULL;
    resource->strange_verb = interned_at(json, "toolAction");
    if (text_at(json, "drift"))
        expect(reader, action_parse(text_at(json, "drift"), &resource->drift), "drift");
    if (text_at(json, "strategy")) {
        expect(reader, strategy_parse(text_at(json, "strategy"), &resource->strategy), "strategy");
        resource->chosen_by =
            word_index(reader, chosen_by_words, value_get(json, "chosenBy"), "chosenBy");
    }
    resource->id = g_strdup(text_at(json, "id"));
    resource->source = source_of(json);
    resource->inputs = value_of(json, "inputs", 0);
    resource->outputs = value_of(json, "outputs", 0);
    for (const ResourceField *field = resource_marks; field->key; field++)
        G_STRUCT_MEMBER(gboolean, resource, field->offset) = truth_at(json, field->key);
    for (const ResourceField *field = resource_urns; field->key; field++)
        G_STRUCT_MEMBER(const char *, resource, field->offset) = interned_at(json, field->key);

    read_changes(reader, array_at(reader, json, "diff"), &resource->changes);
    const Value *causes = value_get(json, "causes");
    for (guint i = 0; i < value_count(causes); i++)
        read_cause(reader, value_at(causes, i), resource);
}

static void link_dependencies(Reader *reader, const Value *array)
{
    g_autoptr(GHashTable) by_urn = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (PlanResource, resource, reader->plan->resources) {
        if (!resource->superseded || !g_hash_table_contains(by_urn, resource->urn))
            g_hash_table_insert(by_urn, (gpointer)resource->urn, resource);
    }
    FOR_EACH (PlanResource, resource, reader->plan->resources) {
        const Value *urns = array_at(reader, value_at(array, resource->index), "dependencies");
        for (guint i = 0; i < value_count(urns); i++) {
            const char *urn = required_text(reader, value_at(urns, i), "dependencies");
            PlanResource *dependency = g_hash_table_lookup(by_urn, urn);
            if (expect(reader, dependency != NULL, "dependencies"))
                g_ptr_array_add(resource->dependencies, dependency);
        }
    }
}

static void read_step(Reader *reader, const Value *json)
{
    Action op = ACTION_SAME;
    expect(reader, action_parse(required_at(reader, json, "op"), &op) && action_is_op(op), "op");
    PlanResource *resource = resource_at(reader, value_get(json, "resource"), "resource");
    if (!resource)
        return;
    PlanStep *step = plan_add_step(reader->plan, op, resource);
    step->last = truth_at(json, "last");
    step->no_call = truth_at(json, "stateOnly");
    step->expected_seconds = value_number(value_get(json, "expectedSeconds"));
    const Value *wave = value_get(json, "wave");
    if (expect(reader, is_index(wave, step->id + 2), "wave"))
        step->wave = value_int(wave);

    const Value *after = array_at(reader, json, "after");
    for (guint i = 0; i < value_count(after); i++) {
        const Value *reason = value_at(value_get(json, "reasons"), i);
        if (expect(reader, is_index(value_at(after, i), step->id), "after"))
            step_add_wait(step, value_int(value_at(after, i)),
                          word_index(reader, wait_reason_words, reason, "reasons"));
    }
}

static void read_hazard(Reader *reader, const Value *json)
{
    HazardKind kind = HAZARD_OUTAGE;
    expect(reader, hazard_parse(required_at(reader, json, "kind"), &kind), "kind");
    Hazard *hazard = plan_add_hazard(reader->plan, kind, truth_at(json, "blocking"), "%s",
                                     required_at(reader, json, "message"));
    const Value *places = array_at(reader, json, "resources");
    for (guint i = 0; i < value_count(places); i++)
        g_ptr_array_add(hazard->resources, resource_at(reader, value_at(places, i), "resources"));
    const Value *fixes = array_at(reader, json, "fixes");
    for (guint i = 0; i < value_count(fixes); i++)
        g_ptr_array_add(hazard->fixes,
                        g_strdup(required_text(reader, value_at(fixes, i), "fixes")));
}

static void read_decision(Reader *reader, const Value *json)
{
    Decision decision;
    const char *flag = required_text(reader, json, "decisions");
    if (expect(reader, decision_parse_flag(flag, &decision, NULL), "decisions"))
        g_array_append_val(reader->plan->decisions, decision);
}

static void read_place(Reader *reader, const Value *json)
{
    const char *place = intern(required_text(reader, json, "places"));
    g_ptr_array_add(reader->plan->places, (gpointer)place);
}

static void read_diagnostic(Reader *reader, const Value *json)
{
    Severity severity = SEVERITY_ERROR;
    const char *word = required_at(reader, json, "severity");
    while (severity > SEVERITY_INFO && !g_str_equal(severity_name(severity), word))
        severity--;
    diagnostics_add(reader->plan->diagnostics, severity, NO_POSITION, "%s",
                    required_at(reader, json, "message"));
}

static void read_each(Reader *reader, const Value *root, const char *key,
                      void (*read)(Reader *reader, const Value *json))
{
    const Value *array = array_at(reader, root, key);
    for (guint i = 0; i < value_count(array); i++)
        read(reader, value_at(array, i));
}

static void read_plan(Reader *reader, const Value *root)
{
    Command command = COMMAND_REFRESH;
    const char *word = required_at(reader, root, "command");
    while (command > COMMAND_UP && !g_str_equal(command_name(command), word))
        command--;
    expect(reader, g_str_equal(command_name(command), word), "command");

    const char *project = required_at(reader, root, "project");
    Plan *plan = reader->plan = plan_new(command, project, required_at(reader, root, "stack"));
    plan->backend = intern(required_at(reader, root, "backend"));
    if (text_at(root, "tool"))
        expect(reader, tool_parse(text_at(root, "tool"), &plan->tool), "tool");
    plan->refreshed = truth_at(root, "refreshed");
    plan->updates_records = truth_at(root, "updatesRecords");
    plan->program_fingerprint = g_strdup(text_at(root, "fingerprint"));
    plan->state_revision = g_strdup(text_at(root, "revision"));
    read_each(reader, root, "places", read_place);
    read_each(reader, root, "decisions", read_decision);
    read_each(reader, root, "diagnostics", read_diagnostic);
    read_each(reader, root, "resources", read_resource);
    link_dependencies(reader, value_get(root, "resources"));
    read_each(reader, root, "steps", read_step);
    read_each(reader, root, "hazards", read_hazard);
    read_changes(reader, array_at(reader, root, "outputs"), &plan->output_changes);
}

static gboolean check_format(const Value *root, GError **error)
{
    const Value *version = value_get(root, "version");
    if (value_get(root, "format_version"))
        return fail(error, "it is from Terraform or OpenTofu; only belay's plans can be run");
    if (value_get(root, "changeSummary") || value_get(root, "resourcePlans"))
        return fail(error, "it is from Pulumi; only belay's plans can be run");
    if (!value_is_int(version) || !value_get(root, "summary"))
        return fail(error, "it is JSON, but not a plan; `belay preview --save-plan` makes one");
    if (value_int(version) != PLAN_JSON_VERSION)
        return fail(error, "its format is not version %d, the one that this belay reads",
                    PLAN_JSON_VERSION);
    return TRUE;
}

gboolean plan_json_repeats(const char *section, const Value *object, const char *key)
{
    return (g_str_equal(key, "why") || g_str_equal(key, "otherWhys")) &&
           g_str_equal(section, "resources") && value_get(object, "urn") &&
           value_get(object, "certain") && value_get(object, "diff");
}

Plan *plan_json_read(const Value *root, const char **out_seed, GError **error)
{
    if (!check_format(root, error))
        return NULL;
    Reader reader = {0};
    read_plan(&reader, root);
    g_autoptr(Plan) plan = reader.plan;
    if (reader.bad_key) {
        fail(error, "it is damaged: a field \"%s\" is missing or wrong", reader.bad_key);
        return NULL;
    }
    plan->target_dependents = truth_at(root, "targetDependents");
    if (out_seed)
        *out_seed = interned_at(root, "seed");
    plan_seal(plan);
    return g_steal_pointer(&plan);
}
