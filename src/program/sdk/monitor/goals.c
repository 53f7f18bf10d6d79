#include "program/sdk/monitor/goals.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "program/duration.h"
#include "resource/special.h"
#include "resource/urn.h"

Sdk__Options options_of_request(const Sdk__RegisterRequest *request)
{
    Sdk__Options options = SDK__OPTIONS__INIT;
    SHARE_LIST(options, request, dependencies);
    SHARE_LIST(options, request, ignore_changes);
    SHARE_LIST(options, request, replace_on_changes);
    SHARE_LIST(options, request, additional_secret_outputs);
    SHARE_LIST(options, request, hide_diffs);
    SHARE_LIST(options, request, replace_with);
    SHARE_LIST(options, request, aliases);
    SHARE_LIST(options, request, providers);
    options.version = request->version;
    options.provider = request->provider;
    options.timeouts = request->timeouts;
    options.deleted_with = request->deleted_with;
    options.import_id = request->import_id;
    options.replacement_trigger = request->replacement_trigger;
    options.hooks = request->hooks;

    options.protect = request->protect;
    options.retain_on_delete = request->retain_on_delete;
    options.delete_before_replace = request->delete_before_replace;
    if (request->has_protect_case)
        options.has_protect_case = SDK__OPTIONS__HAS_PROTECT_PROTECT;
    if (request->has_retain_case)
        options.has_retain_case = SDK__OPTIONS__HAS_RETAIN_RETAIN_ON_DELETE;
    if (request->delete_before_replace || request->delete_before_replace_defined)
        options.has_order_case = SDK__OPTIONS__HAS_ORDER_DELETE_BEFORE_REPLACE;
    return options;
}

const char *text_or_null(const char *text)
{
    return *text ? intern(text) : NULL;
}

static Choice choice_of(gboolean is_given, gboolean truth)
{
    if (!is_given)
        return CHOICE_UNSET;
    return truth ? CHOICE_YES : CHOICE_NO;
}

static GPtrArray *names_of(char *const *texts, gsize count)
{
    GPtrArray *names = NULL;
    for (gsize i = 0; i < count; i++)
        names_add(&names, texts[i]);
    return names;
}

static Alias alias_of(const Execution *execution, const Sdk__Alias *given)
{
    const Sdk__Alias__Spec *spec = given->spec;
    if (!spec)
        return (Alias){.urn = text_or_null(given->urn)};
    Alias alias = {.name = text_or_null(spec->name),
                   .type = text_or_null(spec->type),
                   .stack = text_or_null(spec->stack),
                   .project = text_or_null(spec->project)};
    if (spec->parent_case == SDK__ALIAS__SPEC__PARENT_NO_PARENT) {
        alias.no_parent = spec->no_parent;
    } else if (spec->parent_case == SDK__ALIAS__SPEC__PARENT_PARENT_URN && *spec->parent_urn) {
        alias.parent = execution_urn(execution, spec->parent_urn);
        alias.no_parent = !alias.parent;
    }
    return alias;
}

static void set_relations(Goal *goal, const Execution *execution, const Sdk__Options *given)
{
    goal->version = text_or_null(given->version);
    goal->provider = provider_reference_urn(given->provider);
    for (gsize i = 0; i < given->n_providers; i++) {
        const char *urn = provider_reference_urn(given->providers[i]->value);
        if (urn)
            names_add(&goal->providers, urn);
        if (goal->custom && !goal->provider &&
            g_str_equal(given->providers[i]->key, type_package(goal->type)))
            goal->provider = urn;
    }
    for (gsize i = 0; i < given->n_aliases; i++)
        goal_add_alias(goal, alias_of(execution, given->aliases[i]));
}

static gboolean read_timeouts(const Sdk__Timeouts *given, Timeouts *timeouts, GError **error)
{
    if (!given || (duration_parse(given->create, &timeouts->create, error) &&
                   duration_parse(given->update, &timeouts->update, error) &&
                   duration_parse(given->remove, &timeouts->delete, error)))
        return TRUE;
    g_prefix_error(error, "each of customTimeouts ");
    return FALSE;
}

static gboolean set_options(Goal *goal, const Execution *execution, const Sdk__Options *given,
                            GError **error)
{
    goal->protect = choice_of(given->has_protect_case, given->protect);
    goal->retain_on_delete = choice_of(given->has_retain_case, given->retain_on_delete);
    goal->delete_before_replace = choice_of(given->has_order_case, given->delete_before_replace);
    goal->options = (Options){
        .deleted_with = execution_urn(execution, given->deleted_with),
        .import_id = text_or_null(given->import_id),
        .replace_with = names_of(given->replace_with, given->n_replace_with),
        .ignore_changes = names_of(given->ignore_changes, given->n_ignore_changes),
        .replace_on_changes = names_of(given->replace_on_changes, given->n_replace_on_changes),
        .additional_secret_outputs =
            names_of(given->additional_secret_outputs, given->n_additional_secret_outputs),
        .hide_diffs = names_of(given->hide_diffs, given->n_hide_diffs),
    };
    if (given->hooks.len > 0)
        return fail(error, UNSUPPORTED("resource hooks"));
    g_autoptr(Value) trigger = property_decode(given->replacement_trigger, 0, error);
    goal->options.replacement_trigger = value_is_unset(trigger) ? NULL : value_ref(trigger);
    return trigger && read_timeouts(given->timeouts, &goal->options.timeouts, error);
}

/* The URN as execution_urn() gives it. The caller drops repeats. */
static const char *depend_on(Goal *goal, const Execution *execution, const char *given)
{
    const char *urn = execution_urn(execution, given);
    if (!urn)
        return NULL;
    if (!goal->dependencies)
        goal->dependencies = g_ptr_array_new();
    g_ptr_array_add(goal->dependencies, (gpointer)urn);
    return urn;
}

/* One input of a goal, whose sources are being found. */
typedef struct {
    const Execution *execution;
    Goal *goal;
    const Value *input;
    Origin *origin;
} Tracing;

/* An SDK names the resource, and not the output. Only an input that is a copy of one can tell. */
static const char *output_copied(const Known *known, const Value *input)
{
    if (!known || value_has_unknown(input) || value_is_unset(input))
        return NULL;
    const char *found = value_equal(known->id, input) ? intern("id") : NULL;
    for (guint i = 0; value_key_at(known->outputs, i); i++) {
        const char *key = value_key_at(known->outputs, i);
        if (!value_equal(value_at(known->outputs, i), input) || found == key)
            continue;
        if (found)
            return NULL;
        found = key;
    }
    g_autoptr(GString) path = g_string_new(NULL);
    if (found)
        path_append_key(path, found);
    return text_or_null(path->str);
}

static void add_source(const Tracing *tracing, const char *given)
{
    Source source = {.urn = depend_on(tracing->goal, tracing->execution, given)};
    if (!source.urn)
        return;
    source.output = output_copied(execution_find(tracing->execution, source.urn), tracing->input);
    source.any_output = !source.output && reference_urn(tracing->input) != source.urn;
    origin_add_source(tracing->origin, &source);
}

/* An output value, as a transform may return, carries its dependencies inside it. */
static void add_inner_sources(const Tracing *tracing, const Value *raw)
{
    const Value *urns = special_is(raw, SIGNATURE_OUTPUT) ? value_get(raw, "dependencies") : NULL;
    for (guint i = 0; i < value_count(urns); i++)
        add_source(tracing, value_string(value_at(urns, i)));
    for (guint i = 0; i < value_count(raw); i++)
        add_inner_sources(tracing, value_at(raw, i));
}

static const Pu__Urns *urns_used_by(PropertyUses uses, const char *key)
{
    for (gsize i = 0; i < uses.count; i++)
        if (g_str_equal(uses.entries[i]->key, key))
            return uses.entries[i]->value;
    return NULL;
}

static void trace_inputs(Goal *goal, const Exchange *exchange, PropertyUses uses)
{
    const Execution *execution = exchange->execution;
    Pu__Urns all = {.urns = exchange->options.dependencies,
                    .n_urns = exchange->options.n_dependencies};
    for (gsize i = 0; i < all.n_urns; i++)
        depend_on(goal, execution, all.urns[i]);

    g_autoptr(Value) raw = properties_decode(exchange->properties, ACCEPTS_OUTPUTS, NULL);
    for (guint i = 0; i < value_count(goal->inputs); i++) {
        const char *key = value_key_at(goal->inputs, i);
        const Value *input = value_at(goal->inputs, i);
        g_autoptr(GString) path = g_string_new(NULL);
        path_append_key(path, key);
        Origin *origin = goal_add_origin(goal, path->str, goal->position);
        Tracing tracing = {execution, goal, input, origin};

        const Pu__Urns *urns = uses.count > 0 ? urns_used_by(uses, key) : &all;
        for (gsize u = 0; urns && u < urns->n_urns; u++)
            add_source(&tracing, urns->urns[u]);
        add_inner_sources(&tracing, value_get(raw, key));
        /* An input from a resource may just repeat the config that the resource was given. */
        if (!origin->sources || uses.count == 0)
            sdk_config_trace(execution->launch->config, input, origin);
    }
    names_drop_repeats(goal->dependencies);
}

gboolean goal_fill(Goal *goal, Exchange *exchange, PropertyUses uses)
{
    goal->position = exchange->position;
    goal->inputs = exchange_decode(exchange, exchange->properties, &exchange->error);
    if (!goal->inputs ||
        !set_options(goal, exchange->execution, &exchange->options, &exchange->error))
        return FALSE;
    set_relations(goal, exchange->execution, &exchange->options);
    trace_inputs(goal, exchange, uses);
    return TRUE;
}
