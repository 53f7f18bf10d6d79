#include "report/plan_json.h"

#include "base/each.h"
#include "plan/routes.h"
#include "report/chain.h"
#include "report/json/fields.h"
#include "report/masked_json.h"

typedef struct {
    FILE *stream;
    const Plan *plan;
    const char *newline;
    guint *place;  /* In `resources`, by a resource's index. */
    guint written; /* Items of the array that is open. */
} JsonWriter;

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

static void put_if(json_t *object, const char *key, gboolean truth)
{
    if (truth)
        put(object, key, json_true());
}

static void put_source(json_t *object, Position position)
{
    g_autofree char *source = position_format(position);
    if (source)
        put(object, "source", plain_text(source));
}

static json_t *texts_json(const GPtrArray *texts)
{
    json_t *array = json_array();
    FOR_EACH (const char, text, texts)
        json_array_append_new(array, plain_text(text));
    return array;
}

static void put_sides(json_t *json, const Change *change)
{
    static const char *const keys[] = {"old", "new", "live"};
    const Value *sides[] = {change->stored, change->desired, change->live};
    guint count = change->drifted ? 3 : 2;
    json_t *masked[G_N_ELEMENTS(sides)];
    masked_sides(sides, count, masked);

    g_autoptr(json_t) absent = json_array();
    for (guint i = 0; i < count; i++) {
        put(json, keys[i], masked[i]);
        if (!sides[i])
            json_array_append_new(absent, json_string(keys[i]));
    }
    if (json_array_size(absent) > 0)
        put(json, "absent", json_incref(absent));
}

static json_t *changes_json(const GPtrArray *changes)
{
    json_t *array = json_array();
    FOR_EACH (const Change, change, changes) {
        json_t *json = json_object();
        put(json, "path", masked_text(change->path));
        if (!change->hidden)
            put_sides(json, change);
        put(json, "forcesReplace", json_boolean(change->forces_replace));
        put_if(json, "hidden", change->hidden);
        json_array_append_new(array, json);
    }
    return array;
}

static json_t *link_json(const PlanResource *resource, const Cause *cause)
{
    json_t *json = json_object();
    put(json, "name", plain_text(resource->name));
    put(json, "path", masked_text(cause->path));
    put(json, "cause", plain_text(cause_name(cause->kind)));
    put_source(json, cause->source);
    if (cause->detail)
        put(json, "detail", masked_text(cause->detail));
    put_if(json, "needsRefresh", cause->needs_refresh);
    put_if(json, "inferred", cause->inferred);
    if (cause->hint)
        put(json, "hint", plain_text(cause->hint));
    return json;
}

static json_t *chain_json(const Plan *plan, const PlanResource *resource, const Route *route)
{
    json_t *array = json_array();
    g_auto(Chain) chain = chain_follow(plan, resource, route);
    for (guint i = 0; i < chain.links->len; i++) {
        const WhyLink *link = &g_array_index(chain.links, WhyLink, i);
        json_array_append_new(array, link_json(link->resource, link->cause));
    }
    if (chain.elided)
        put(json_array_get(array, 0), "elided", json_integer(chain.elided));
    return array;
}

static void put_whys(json_t *json, const Plan *plan, const PlanResource *resource)
{
    const Route *routes = resource->routes;
    put(json, "why", routes ? chain_json(plan, resource, routes) : json_array());
    json_t *others = json_array();
    for (guint i = 1; i < resource->route_count; i++)
        json_array_append_new(others, chain_json(plan, resource, &routes[i]));
    put(json, "otherWhys", others);
}

/* The resource's own links, from which a reader can derive every chain again. */
static json_t *causes_json(const PlanResource *resource)
{
    json_t *array = json_array();
    FOR_EACH (const Cause, cause, resource->causes) {
        json_t *json = link_json(resource, cause);
        json_object_del(json, "name");
        if (cause->upstream)
            put(json, "upstream", plain_text(cause->upstream));
        if (cause->upstream_path)
            put(json, "upstreamPath", masked_text(cause->upstream_path));
        json_array_append_new(array, json);
    }
    return array;
}

static gboolean is_shown(const PlanResource *resource)
{
    return !resource->implicit || resource->apply_step || resource->delete_step;
}

static void put_particulars(json_t *json, const Plan *plan, const PlanResource *resource)
{
    if (resource->causes)
        put(json, "causes", causes_json(resource));
    if (resource->strategy != STRATEGY_NONE)
        put(json, "chosenBy", plain_text(chosen_by_words[resource->chosen_by]));
    if (resource->id)
        put(json, "id", masked_text(resource->id));
    if (resource->drift != ACTION_SAME)
        put(json, "drift", plain_text(action_name(resource->drift)));
    if (resource->strange_verb)
        put(json, "toolAction", plain_text(resource->strange_verb));
    put_source(json, resource->source);
    put_if(json, "interrupted", resource->interrupted != NULL);
    for (const ResourceField *field = resource_marks; field->key; field++)
        put_if(json, field->key, G_STRUCT_MEMBER(gboolean, resource, field->offset));
    for (const ResourceField *field = resource_urns; field->key; field++) {
        const char *urn = G_STRUCT_MEMBER(const char *, resource, field->offset);
        const PlanResource *other = urn ? plan_find(plan, urn) : NULL;
        if (urn && (!other || is_shown(other)))
            put(json, field->key, plain_text(urn));
    }
}

json_t *plan_json_resource(const Plan *plan, const PlanResource *resource)
{
    json_t *json = json_object();
    put(json, "urn", plain_text(resource->urn));
    put(json, "name", plain_text(resource->name));
    put(json, "type", plain_text(resource->type));
    put(json, "action", plain_text(action_name(resource->action)));
    put(json, "certain", json_boolean(resource->certain));
    put(json, "strategy", plain_text(strategy_name(resource->strategy)));
    json_t *dependencies = json_array();
    FOR_EACH (const PlanResource, dependency, resource->dependencies) {
        if (is_shown(dependency))
            json_array_append_new(dependencies, plain_text(dependency->urn));
    }
    put(json, "dependencies", dependencies);
    put(json, "diff", changes_json(resource->changes));
    put_whys(json, plan, resource);
    put_particulars(json, plan, resource);
    return json;
}

json_t *plan_json_summary(const guint counts[ACTION_COUNT])
{
    static const Action always[] = {ACTION_CREATE, ACTION_UPDATE, ACTION_REPLACE,
                                    ACTION_DELETE, ACTION_SAME,   ACTION_UNDETERMINED};
    json_t *json = json_object();
    for (guint i = 0; i < G_N_ELEMENTS(always); i++)
        put(json, action_name(always[i]), json_integer(0));
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (counts[action] > 0)
            put(json, action_name(action), json_integer(counts[action]));
    }
    return json;
}

json_t *plan_json_diagnostic(const Diagnostic *diagnostic)
{
    g_autofree char *message = diagnostic_format(diagnostic);
    json_t *json = json_object();
    put(json, "severity", plain_text(severity_name(diagnostic->severity)));
    put(json, "message", masked_text(message));
    put_source(json, diagnostic->position);
    return json;
}

static json_t *step_json(const JsonWriter *writer, const PlanStep *step, GHashTable *listed_by)
{
    g_autoptr(GArray) waits = plan_waits(writer->plan, step, listed_by);
    json_t *after = json_array(), *reasons = json_array();
    for (guint i = 0; i < waits->len; i++) {
        const Wait *wait = &g_array_index(waits, Wait, i);
        json_array_append_new(after, json_integer(wait->step));
        json_array_append_new(reasons, plain_text(wait_reason_words[wait->reason]));
    }
    json_t *json = json_object();
    put(json, "id", json_integer(step->id));
    put(json, "op", plain_text(action_name(step->op)));
    put(json, "name", plain_text(step->resource->name));
    put(json, "urn", plain_text(step->resource->urn));
    put(json, "after", after);
    put(json, "reasons", reasons);
    put(json, "wave", json_integer(step->wave));
    put(json, "resource", json_integer(writer->place[step->resource->index]));
    put_if(json, "last", step->last);
    put_if(json, "stateOnly", step->no_call);
    if (step->expected_seconds > 0)
        put(json, "expectedSeconds", json_real(step->expected_seconds));
    return json;
}

static json_t *hazard_json(const JsonWriter *writer, const Hazard *hazard)
{
    json_t *names = json_array(), *places = json_array();
    FOR_EACH (const PlanResource, resource, hazard->resources) {
        json_array_append_new(names, plain_text(resource->name));
        if (is_shown(resource))
            json_array_append_new(places, json_integer(writer->place[resource->index]));
    }
    json_t *json = json_object();
    put(json, "kind", plain_text(hazard_name(hazard->kind)));
    put(json, "names", names);
    put(json, "blocking", json_boolean(hazard->blocking));
    put(json, "message", masked_text(hazard->message));
    put(json, "fixes", texts_json(hazard->fixes));
    put(json, "resources", places);
    return json;
}

static json_t *head_json(const Plan *plan, const PlanJsonStyle *style)
{
    json_t *decisions = json_array(), *diagnostics = json_array();
    for (guint i = 0; i < plan->decisions->len; i++) {
        g_autofree char *flag = decision_format(&g_array_index(plan->decisions, Decision, i));
        json_array_append_new(decisions, plain_text(flag));
    }
    FOR_EACH (const Diagnostic, diagnostic, plan->diagnostics)
        json_array_append_new(diagnostics, plan_json_diagnostic(diagnostic));

    json_t *json = json_object();
    put(json, "version", json_integer(PLAN_JSON_VERSION));
    put(json, "summary", plan_json_summary(plan->summary));
    put(json, "tool", plain_text(tool_command(plan->tool)));
    put(json, "command", plain_text(command_name(plan->command)));
    put(json, "project", plain_text(plan->project));
    put(json, "stack", plain_text(plan->stack));
    put(json, "backend", plain_text(plan->backend));
    put(json, "places", texts_json(plan->places));
    put(json, "refreshed", json_boolean(plan->refreshed));
    put(json, "decisions", decisions);
    put_if(json, "targetDependents", plan->target_dependents);
    if (style->seed)
        put(json, "seed", plain_text(style->seed));
    put(json, "fingerprint", plain_text(plan->program_fingerprint));
    put(json, "revision", plain_text(plan->state_revision));
    put_if(json, "updatesRecords", plan->updates_records);
    put(json, "outputs", changes_json(plan->output_changes));
    put(json, "diagnostics", diagnostics);
    return json;
}

static void begin_array(JsonWriter *writer, const char *key)
{
    fprintf(writer->stream, ",%s\"%s\": [", writer->newline, key);
    writer->written = 0;
}

static void write_item(JsonWriter *writer, json_t *item)
{
    fprintf(writer->stream, "%s%s", writer->written++ > 0 ? "," : "", writer->newline);
    g_autofree char *text = json_dumps(item, 0);
    fputs(text, writer->stream);
    json_decref(item);
}

static void write_resources(JsonWriter *writer, gboolean whole_values)
{
    begin_array(writer, "resources");
    FOR_EACH (const PlanResource, resource, writer->plan->resources) {
        if (!is_shown(resource))
            continue;
        json_t *json = plan_json_resource(writer->plan, resource);
        if (whole_values && resource->inputs)
            put(json, "inputs", masked_properties(resource, resource->inputs));
        if (whole_values && resource->outputs)
            put(json, "outputs", masked_properties(resource, resource->outputs));
        writer->place[resource->index] = writer->written;
        write_item(writer, json);
    }
    fputc(']', writer->stream);
}

void plan_json_write(FILE *stream, const Plan *plan, const PlanJsonStyle *style)
{
    g_autofree guint *place = g_new0(guint, plan->resources->len + 1);
    JsonWriter writer = {stream, plan, style->one_line ? " " : "\n ", place, 0};
    g_autoptr(json_t) head = head_json(plan, style);
    fputc('{', stream);
    json_dumpf(head, stream, JSON_EMBED);
    write_resources(&writer, style->whole_values);

    g_autoptr(GHashTable) listed_by = g_hash_table_new(NULL, NULL);
    begin_array(&writer, "steps");
    FOR_EACH (const PlanStep, step, plan->steps)
        write_item(&writer, step_json(&writer, step, listed_by));
    fputc(']', stream);

    begin_array(&writer, "hazards");
    FOR_EACH (const Hazard, hazard, plan->hazards)
        write_item(&writer, hazard_json(&writer, hazard));
    fputs("]}", stream);
}
