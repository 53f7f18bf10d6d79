#include "report/json/plan_json.h"

#include "base/each.h"
#include "base/error.h"
#include "base/input.h"
#include "base/intern.h"
#include "report/json/masked.h"
#include "report/json/words.h"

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

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static const char *interned_at(const json_t *object, const char *key)
{
    return intern(text_at(object, key));
}

static const char *required_text(Reader *reader, const json_t *json, const char *key)
{
    return expect(reader, json_is_string(json), key) ? json_string_value(json) : "";
}

static const char *required_at(Reader *reader, const json_t *object, const char *key)
{
    return required_text(reader, json_object_get(object, key), key);
}

static json_t *array_at(Reader *reader, const json_t *object, const char *key)
{
    json_t *array = json_object_get(object, key);
    expect(reader, json_is_array(array), key);
    return array;
}

static gboolean truth_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static guint word_index(Reader *reader, const char *const *words, const json_t *json,
                        const char *key)
{
    for (guint i = 0; words[i]; i++) {
        if (g_strcmp0(words[i], json_string_value(json)) == 0)
            return i;
    }
    expect(reader, FALSE, key);
    return 0;
}

static gboolean is_index(const json_t *json, guint limit)
{
    return json_is_integer(json) && json_integer_value(json) >= 0 &&
           json_integer_value(json) < limit;
}

static PlanResource *resource_at(Reader *reader, const json_t *place, const char *key)
{
    const GPtrArray *resources = reader->plan->resources;
    if (!expect(reader, is_index(place, resources->len), key))
        return NULL;
    return resources->pdata[json_integer_value(place)];
}

static Position source_of(const json_t *object)
{
    const char *source = text_at(object, "source");
    const char *colon = source ? strrchr(source, ':') : NULL;
    guint64 line = 0;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT, &line, NULL))
        return (Position){.file = intern(source)};
    g_autofree char *file = g_strndup(source, colon - source);
    return (Position){.file = intern(file), .line = line};
}

static gboolean is_absent(const json_t *object, const char *key)
{
    const json_t *absent = json_object_get(object, "absent");
    for (size_t i = 0; i < json_array_size(absent); i++) {
        if (g_strcmp0(json_string_value(json_array_get(absent, i)), key) == 0)
            return TRUE;
    }
    return !json_object_get(object, key);
}

/* The secrets of each side get their own `stand_in`, so that a change of one still shows. */
static Value *value_of(Reader *reader, const json_t *object, const char *key, int stand_in)
{
    if (is_absent(object, key))
        return NULL;
    Value *value = masked_read(json_object_get(object, key), stand_in, NULL);
    expect(reader, value != NULL, key);
    return value;
}

static void read_changes(Reader *reader, const json_t *array, GPtrArray **changes)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *json = json_array_get(array, i);
        g_autoptr(Value) stored = value_of(reader, json, "old", 0);
        g_autoptr(Value) desired = value_of(reader, json, "new", 1);
        Change *change = changes_add(changes, required_at(reader, json, "path"), stored, desired);
        change->forces_replace = truth_at(json, "forcesReplace");
        change->hidden = truth_at(json, "hidden");
        change->drifted = json_object_get(json, "live") != NULL;
        if (change->drifted)
            value_assign(&change->live, value_of(reader, json, "live", 2));
    }
}

static void read_cause(Reader *reader, const json_t *json, PlanResource *resource)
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

static void read_resource(Reader *reader, const json_t *json)
{
    Action action = ACTION_SAME;
    expect(reader, action_parse(required_at(reader, json, "action"), &action), "action");
    const char *urn = required_at(reader, json, "urn");
    const char *name = required_at(reader, json, "name");
    PlanResource *resource =
        plan_add_resource(reader->plan, urn, name, required_at(reader, json, "type"), action);
    resource->certain = truth_at(json, "certain");
    resource->strange_verb = interned_at(json, "toolAction");
    if (text_at(json, "drift"))
        expect(reader, action_parse(text_at(json, "drift"), &resource->drift), "drift");
    if (text_at(json, "strategy")) {
        expect(reader, strategy_parse(text_at(json, "strategy"), &resource->strategy), "strategy");
        resource->chosen_by =
            word_index(reader, chosen_by_words, json_object_get(json, "chosenBy"), "chosenBy");
    }
    resource->id = g_strdup(text_at(json, "id"));
    resource->source = source_of(json);
    resource->inputs = value_of(reader, json, "inputs", 0);
    resource->outputs = value_of(reader, json, "outputs", 0);
    for (const ResourceField *field = resource_marks; field->key; field++)
        G_STRUCT_MEMBER(gboolean, resource, field->offset) = truth_at(json, field->key);
    for (const ResourceField *field = resource_urns; field->key; field++)
        G_STRUCT_MEMBER(const char *, resource, field->offset) = interned_at(json, field->key);

    read_changes(reader, array_at(reader, json, "diff"), &resource->changes);
    const json_t *causes = json_object_get(json, "causes");
    for (size_t i = 0; i < json_array_size(causes); i++)
        read_cause(reader, json_array_get(causes, i), resource);
}

static void link_dependencies(Reader *reader, const json_t *array)
{
    g_autoptr(GHashTable) by_urn = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (PlanResource, resource, reader->plan->resources) {
        if (!resource->superseded || !g_hash_table_contains(by_urn, resource->urn))
            g_hash_table_insert(by_urn, (gpointer)resource->urn, resource);
    }
    FOR_EACH (PlanResource, resource, reader->plan->resources) {
        const json_t *urns =
            array_at(reader, json_array_get(array, resource->index), "dependencies");
        for (size_t i = 0; i < json_array_size(urns); i++) {
            const char *urn = required_text(reader, json_array_get(urns, i), "dependencies");
            PlanResource *dependency = g_hash_table_lookup(by_urn, urn);
            if (expect(reader, dependency != NULL, "dependencies"))
                g_ptr_array_add(resource->dependencies, dependency);
        }
    }
}

static void read_step(Reader *reader, const json_t *json)
{
    Action op = ACTION_SAME;
    expect(reader, action_parse(required_at(reader, json, "op"), &op) && action_is_op(op), "op");
    PlanResource *resource = resource_at(reader, json_object_get(json, "resource"), "resource");
    if (!resource)
        return;
    PlanStep *step = plan_add_step(reader->plan, op, resource);
    step->last = truth_at(json, "last");
    step->no_call = truth_at(json, "stateOnly");
    step->expected_seconds = json_number_value(json_object_get(json, "expectedSeconds"));
    const json_t *wave = json_object_get(json, "wave");
    if (expect(reader, is_index(wave, step->id + 2), "wave"))
        step->wave = json_integer_value(wave);

    const json_t *after = array_at(reader, json, "after");
    for (size_t i = 0; i < json_array_size(after); i++) {
        const json_t *reason = json_array_get(json_object_get(json, "reasons"), i);
        if (expect(reader, is_index(json_array_get(after, i), step->id), "after"))
            step_add_wait(step, json_integer_value(json_array_get(after, i)),
                          word_index(reader, wait_reason_words, reason, "reasons"));
    }
}

static void read_hazard(Reader *reader, const json_t *json)
{
    HazardKind kind = HAZARD_OUTAGE;
    expect(reader, hazard_parse(required_at(reader, json, "kind"), &kind), "kind");
    Hazard *hazard = plan_add_hazard(reader->plan, kind, truth_at(json, "blocking"), "%s",
                                     required_at(reader, json, "message"));
    const json_t *places = array_at(reader, json, "resources");
    for (size_t i = 0; i < json_array_size(places); i++)
        g_ptr_array_add(hazard->resources,
                        resource_at(reader, json_array_get(places, i), "resources"));
    const json_t *fixes = array_at(reader, json, "fixes");
    for (size_t i = 0; i < json_array_size(fixes); i++)
        g_ptr_array_add(hazard->fixes,
                        g_strdup(required_text(reader, json_array_get(fixes, i), "fixes")));
}

static void read_decision(Reader *reader, const json_t *json)
{
    Decision decision;
    const char *flag = required_text(reader, json, "decisions");
    if (expect(reader, decision_parse_flag(flag, &decision, NULL), "decisions"))
        g_array_append_val(reader->plan->decisions, decision);
}

static void read_place(Reader *reader, const json_t *json)
{
    const char *place = intern(required_text(reader, json, "places"));
    g_ptr_array_add(reader->plan->places, (gpointer)place);
}

static void read_diagnostic(Reader *reader, const json_t *json)
{
    Severity severity = SEVERITY_ERROR;
    const char *word = required_at(reader, json, "severity");
    while (severity > SEVERITY_INFO && !g_str_equal(severity_name(severity), word))
        severity--;
    diagnostics_add(reader->plan->diagnostics, severity, NO_POSITION, "%s",
                    required_at(reader, json, "message"));
}

static void read_each(Reader *reader, const json_t *root, const char *key,
                      void (*read)(Reader *reader, const json_t *json))
{
    const json_t *array = array_at(reader, root, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        read(reader, json_array_get(array, i));
}

static void read_plan(Reader *reader, const json_t *root)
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
    link_dependencies(reader, json_object_get(root, "resources"));
    read_each(reader, root, "steps", read_step);
    read_each(reader, root, "hazards", read_hazard);
    read_changes(reader, array_at(reader, root, "outputs"), &plan->output_changes);
}

static gboolean fail_to_parse(const char *text, gsize size, const json_error_t *problem,
                              GError **error)
{
    if (size == 0)
        return fail(error, "it is empty");
    if (size >= 2 && memcmp(text, "PK", 2) == 0)
        return fail(error,
                    "it is a zip archive, such as a Terraform plan; only belay's plans can be run");
    if (memchr(text, '\0', MIN(size, 4)))
        return fail(error, "it is binary, or UTF-16 with no byte order mark");
    if (json_error_code(problem) == json_error_premature_end_of_input)
        return fail(error, "it is cut short: the JSON ends at line %d, unfinished", problem->line);
    if (json_error_code(problem) == json_error_stack_overflow)
        return fail(error, "it is nested more than %d deep", JSON_PARSER_MAX_DEPTH);
    if (json_error_code(problem) == json_error_end_of_input_expected)
        return fail(error, "it goes on at line %d, after one JSON document", problem->line);
    return fail(error, "it is not JSON: see line %d, column %d", problem->line, problem->column);
}

static json_t *parse(GBytes *content, GError **error)
{
    g_autoptr(GBytes) decoded = input_decode(content, error);
    if (!decoded)
        return NULL;
    gsize size = 0;
    const char *text = g_bytes_get_data(decoded, &size);
    json_error_t problem;
    json_t *root = json_loadb(text, size, JSON_DECODE_ANY, &problem);
    if (!root)
        fail_to_parse(text, size, &problem, error);
    return root;
}

static gboolean check_format(const json_t *root, GError **error)
{
    const json_t *version = json_object_get(root, "version");
    if (json_object_get(root, "format_version"))
        return fail(error, "it is from Terraform or OpenTofu; only belay's plans can be run");
    if (json_object_get(root, "changeSummary") || json_object_get(root, "resourcePlans"))
        return fail(error, "it is from Pulumi; only belay's plans can be run");
    if (!json_is_integer(version) || !json_object_get(root, "summary"))
        return fail(error, "it is JSON, but not a plan; `belay preview --save-plan` makes one");
    if (json_integer_value(version) != PLAN_JSON_VERSION)
        return fail(error, "its format is not version %d, the one that this belay reads",
                    PLAN_JSON_VERSION);
    return TRUE;
}

Plan *plan_json_read(GBytes *content, PlanJsonStyle *out_style, GError **error)
{
    g_autoptr(json_t) root = parse(content, error);
    if (!root || !check_format(root, error))
        return NULL;
    Reader reader = {0};
    read_plan(&reader, root);
    g_autoptr(Plan) plan = reader.plan;
    if (reader.bad_key) {
        fail(error, "it is damaged: a field \"%s\" is missing or wrong", reader.bad_key);
        return NULL;
    }
    if (out_style)
        *out_style = (PlanJsonStyle){.target_dependents = truth_at(root, "targetDependents"),
                                     .seed = interned_at(root, "seed")};
    plan_seal(plan);
    return g_steal_pointer(&plan);
}
