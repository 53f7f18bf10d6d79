#include "program/sdk/monitor/resources.h"

#include "base/error.h"
#include "base/intern.h"
#include "program/sdk/monitor/goals.h"
#include "program/sdk/monitor/remote.h"
#include "program/sdk/monitor/transforms.h"
#include "program/sdk/position.h"
#include "resource/special.h"
#include "resource/urn.h"

#define FILE_TYPE "belay:local:File"

static const char *urn_for(const Execution *execution, const char *parent, const char *type,
                           const char *name)
{
    const Setting *setting = execution->launch->setting;
    return urn_make(setting->stack, setting->project->name, execution_urn(execution, parent), type,
                    name);
}

static const char *urn_of_request(const Exchange *exchange)
{
    const Sdk__RegisterRequest *request = exchange->message;
    return urn_for(exchange->execution, request->parent, request->type, request->name);
}

/* A remote component is registered twice: by the program, and then by its plugin. */
static Known *remember(const Exchange *exchange, const char *urn, const char *parent)
{
    Known *known = execution_find(exchange->execution, urn);
    if (known)
        return known;
    known = g_new(Known, 1);
    *known = (Known){execution_find(exchange->execution, parent), .position = exchange->position};
    g_hash_table_insert(exchange->execution->known, (gpointer)urn, known);
    return known;
}

static Known *record(const Exchange *exchange, const Answer *answer)
{
    Known *known = execution_find(exchange->execution, answer->urn);
    known->failed = !answer->ok;
    value_assign(&known->id, value_ref(answer->id));
    value_assign(&known->outputs, value_ref(answer->outputs));
    return known;
}

static Accepts accepts_of(gboolean secrets, gboolean references)
{
    return ACCEPTS_UNKNOWNS | (secrets ? ACCEPTS_SECRETS : 0) |
           (references ? ACCEPTS_REFERENCES : 0);
}

/* In a preview, an SDK takes each output that is absent as unknown. */
static Pu__Struct *encode_outputs(const Value *outputs, gboolean partly_known, Accepts accepts)
{
    g_autoptr(Value) told = value_new_map();
    for (guint i = 0; value_key_at(outputs, i); i++) {
        const Value *output = value_at(outputs, i);
        if (partly_known ? value_kind(output) != VALUE_UNKNOWN : !value_has_unknown(output))
            value_map_take(told, value_key_at(outputs, i), value_ref(output));
    }
    return properties_encode(told, accepts);
}

static void reply_unmade(Exchange *exchange, Sdk__RegisterReply__Result result)
{
    const Sdk__RegisterRequest *request = exchange->message;
    exchange->execution->evidence.left_out = TRUE;
    Sdk__RegisterReply reply = SDK__REGISTER_REPLY__INIT;
    reply.urn = (char *)urn_of_request(exchange);
    reply.result = result;
    reply.unknown = TRUE;
    execution_find(exchange->execution, reply.urn)->failed = TRUE;
    if (request->supports_result_reporting)
        exchange_reply(exchange, &reply.base);
    else
        exchange_fail(exchange);
}

void resource_fail(Exchange *exchange)
{
    if (exchange->error)
        exchange_report(exchange);
    reply_unmade(exchange, SDK__REGISTER_REPLY__RESULT__FAIL);
}

static void on_registered(const Answer *answer, gpointer data)
{
    Exchange *exchange = data;
    const Sdk__RegisterRequest *request = exchange->message;
    if (record(exchange, answer)->failed) {
        resource_fail(exchange);
        return;
    }
    auto_message Pu__Struct *outputs =
        encode_outputs(answer->outputs, request->supports_partial_values,
                       accepts_of(request->accept_secrets, request->accept_resources));
    Sdk__RegisterReply reply = SDK__REGISTER_REPLY__INIT;
    reply.urn = (char *)answer->urn;
    reply.id = value_string(answer->id) ? (char *)value_string(answer->id) : "";
    reply.properties = outputs;
    reply.unknown = value_kind(answer->outputs) == VALUE_UNKNOWN;
    exchange_reply(exchange, &reply.base);
}

static gboolean has_failed(const Execution *execution, const char *urn)
{
    const Known *known = execution_find(execution, urn);
    return known && known->failed;
}

/* An SDK goes on to register what depends on a failure, with unknown inputs. */
static gboolean needs_failure(const Execution *execution, const Goal *goal)
{
    for (guint i = 0; goal->dependencies && i < goal->dependencies->len; i++)
        if (has_failed(execution, goal->dependencies->pdata[i]))
            return TRUE;
    return has_failed(execution, goal->parent) || has_failed(execution, goal->provider);
}

/* A file that the deployment writes is no source of the program, whatever its name. */
static void disown_output_file(const Execution *execution, const Goal *goal)
{
    const Setting *setting = execution->launch->setting;
    const char *name = value_string(value_get(goal->inputs, "path"));
    if (!name || !g_str_equal(goal->type, FILE_TYPE))
        return;
    g_autofree char *path = g_canonicalize_filename(name, setting->project->directory);
    source_files_remove(setting->files, path);
}

static Goal *goal_of_registration(Exchange *exchange)
{
    const Sdk__RegisterRequest *request = exchange->message;
    g_autoptr(Goal) goal = goal_new(request->type, request->name);
    goal->custom = request->custom;
    goal->in_callback = trace_is_in_callback(request->trace);
    goal->parent = execution_urn(exchange->execution, request->parent);
    for (gsize i = 0; i < request->n_alias_urns; i++)
        goal_add_alias(goal, (Alias){.urn = text_or_null(request->alias_urns[i])});

    if (request->n_env_var_mappings > 0)
        fail(&exchange->error, UNSUPPORTED("the option envVarMappings"));
    else if (request->n_state_migrations > 0)
        fail(&exchange->error, UNSUPPORTED("state migrations"));
    else
        goal_fill(goal, exchange,
                  (PropertyUses){request->property_dependencies, request->n_property_dependencies});
    return exchange->error ? NULL : g_steal_pointer(&goal);
}

static void submit(gpointer data)
{
    Exchange *exchange = data;
    const Sdk__RegisterRequest *request = exchange->message;
    Execution *execution = exchange->execution;
    g_autoptr(Goal) goal = exchange->error ? NULL : goal_of_registration(exchange);
    if (!goal) {
        resource_fail(exchange);
    } else if (needs_failure(execution, goal)) {
        reply_unmade(exchange, SDK__REGISTER_REPLY__RESULT__SKIP);
    } else if (request->remote) {
        remote_construct(exchange, goal);
    } else {
        disown_output_file(execution, goal);
        execution->monitor->class->register_resource(execution->monitor, g_steal_pointer(&goal),
                                                     on_registered, exchange);
    }
}

void resource_submit_hollow(Exchange *exchange)
{
    ((Sdk__RegisterRequest *)exchange->message)->remote = FALSE;
    submit(exchange);
}

/* The engine keeps the stack's own entry, so it is not told of this one. */
static void register_root(Exchange *exchange)
{
    Sdk__RegisterReply reply = SDK__REGISTER_REPLY__INIT;
    exchange->execution->root_urn = urn_of_request(exchange);
    reply.urn = (char *)exchange->execution->root_urn;
    exchange_reply(exchange, &reply.base);
}

void resource_register(Exchange *exchange)
{
    const Sdk__RegisterRequest *request = exchange->message;
    if (g_str_equal(request->type, STACK_TYPE) && !*request->parent) {
        register_root(exchange);
        return;
    }
    exchange->subject = request->name;
    exchange->position =
        position_of_call(exchange->execution->launch, request->place, request->trace);
    exchange->properties = request->properties;
    exchange->options = options_of_request(request);
    installer_set_url(exchange->execution->launch->installer, type_package(request->type),
                      request->download_url);

    Known *known = remember(exchange, urn_of_request(exchange), request->parent);
    if (!known->position.file && known->parent)
        known->position = known->parent->position;
    if (!exchange->position.file)
        exchange->position = known->position;
    if (!known->transforms)
        known->transforms = transforms_new(request->transforms, request->n_transforms);
    transforms_apply_to_resource(exchange, known->transforms, submit);
}

void resource_register_outputs(Exchange *exchange)
{
    const Sdk__OutputsRequest *request = exchange->message;
    Execution *execution = exchange->execution;
    const char *urn = execution_urn(execution, request->urn);
    Known *known = execution_find(execution, urn);
    exchange->subject = urn ? urn_name(urn) : "the stack's outputs";
    g_autoptr(Value) outputs = exchange_decode(exchange, request->outputs, &exchange->error);
    if (!outputs) {
        exchange_refuse(exchange);
        return;
    }

    execution->evidence.has_outputs |= !urn;
    if (known)
        value_assign(&known->outputs, value_ref(outputs));
    if (!urn || (known && !known->failed))
        execution->monitor->class->register_outputs(execution->monitor, urn, outputs);
    exchange_reply(exchange, NULL);
}

static void on_read(const Answer *answer, gpointer data)
{
    Exchange *exchange = data;
    const Sdk__ReadRequest *request = exchange->message;
    if (record(exchange, answer)->failed) {
        exchange_fail(exchange);
        return;
    }
    auto_message Pu__Struct *outputs = encode_outputs(
        answer->outputs, FALSE, accepts_of(request->accept_secrets, request->accept_resources));
    Sdk__ReadReply reply = SDK__READ_REPLY__INIT;
    reply.urn = (char *)answer->urn;
    reply.properties = outputs;
    exchange_reply(exchange, &reply.base);
}

void resource_read(Exchange *exchange)
{
    const Sdk__ReadRequest *request = exchange->message;
    Execution *execution = exchange->execution;
    exchange->subject = request->name;
    exchange->position = position_of_call(execution->launch, request->place, request->trace);
    exchange->properties = request->properties;
    exchange->options.provider = request->provider;
    exchange->options.version = request->version;
    installer_set_url(execution->launch->installer, type_package(request->type),
                      request->download_url);
    SHARE_LIST(exchange->options, request, dependencies);
    SHARE_LIST(exchange->options, request, additional_secret_outputs);
    remember(exchange, urn_for(execution, request->parent, request->type, request->name),
             request->parent);

    g_autoptr(Goal) goal = goal_new(request->type, request->name);
    goal->parent = execution_urn(execution, request->parent);
    goal->in_callback = trace_is_in_callback(request->trace);
    goal->read_id = *request->id && !g_str_equal(request->id, UNKNOWN_SENTINEL)
                        ? value_new_string(request->id)
                        : value_new_unknown();
    if (!goal_fill(goal, exchange, (PropertyUses){0}))
        exchange_refuse(exchange);
    else if (needs_failure(execution, goal))
        exchange_fail(exchange);
    else
        execution->monitor->class->register_resource(execution->monitor, g_steal_pointer(&goal),
                                                     on_read, exchange);
}
