#include "provider/pulumi/provider.h"

#include "provider/plugin/place.h"
#include "provider/pulumi/diff.h"
#include "provider/pulumi/launch.h"
#include "resource/special.h"
#include "resource/urn.h"

static Value *provider_invoke(Provider *provider, const Call *call, const Value *arguments,
                              GError **error)
{
    PuPlugin *plugin = ((PuProvider *)provider)->plugin;
    auto_message Pu__Struct *args = pu_plugin_encode(plugin, arguments);
    Pu__InvokeRequest request = PU__INVOKE_REQUEST__INIT;
    request.token = (char *)call->type;
    request.args = args;
    auto_message Pu__Checked *reply = pu_plugin_call(
        plugin, call, &(PuRequest){"Invoke", &request.base, .reply = &pu__checked__descriptor},
        error);
    return reply ? pu_checked_properties(call, reply, arguments, error) : NULL;
}

static gpointer provider_forward(Provider *provider, const Call *call, const char *method,
                                 const ProtobufCMessage *request,
                                 const ProtobufCMessageDescriptor *reply, GError **error)
{
    return pu_plugin_call(((PuProvider *)provider)->plugin, call,
                          &(PuRequest){method, request, .reply = reply}, error);
}

static gboolean provider_is_dead(Provider *provider)
{
    return plugin_is_dead(&((PuProvider *)provider)->plugin->base);
}

static void provider_free(Provider *provider)
{
    pu_plugin_free(((PuProvider *)provider)->plugin);
    provider_clear(provider);
    g_free(provider);
}

static const ProviderClass provider_class = {
    .read = pu_read,
    .plan = pu_plan,
    .apply = pu_apply,
    .delete = pu_delete,
    .invoke = provider_invoke,
    .free = provider_free,
    .is_dead = provider_is_dead,
    .forward = provider_forward,
};

static Value *plugins_part(const Value *config)
{
    Value *part = value_merge(config, NULL);
    value_map_take(part, PROVIDER_INTERNAL_KEY, NULL);
    return part;
}

static Value *check_config(PuPlugin *plugin, const Call *call, const Value *config, GError **error)
{
    auto_message Pu__Struct *olds = pu_plugin_encode(plugin, NULL);
    auto_message Pu__Struct *news = pu_plugin_encode(plugin, config);
    Pu__CheckRequest request = PU__CHECK_REQUEST__INIT;
    PU_ADDRESS(request, call);
    request.olds = olds;
    request.news = news;
    GError *cause = NULL;
    auto_message Pu__Checked *reply = pu_plugin_call(
        plugin, call, &(PuRequest){"CheckConfig", &request.base, .reply = &pu__checked__descriptor},
        &cause);
    if (pu_forgive_missing(&cause))
        return value_ref(config);
    if (!reply) {
        g_propagate_error(error, cause);
        return NULL;
    }
    g_autoptr(Value) checked = pu_checked_properties(call, reply, config, error);
    if (!checked)
        return NULL;
    Value *whole = value_copy(checked);
    value_map_take(whole, "version", value_ref(value_get(config, "version")));
    return whole;
}

/* Older plugins read their configuration only from these. */
static void add_variables(Pu__ConfigureRequest *request, const char *package, const Value *config)
{
    request->variables = g_new(Pu__Pair *, value_count(config));
    for (guint i = 0; i < value_count(config); i++) {
        if (g_str_equal(value_key_at(config, i), "version"))
            continue;
        g_autoptr(Value) text = config_value_as_text(value_at(config, i));
        Pu__Pair *pair = request->variables[request->n_variables++] = g_new(Pu__Pair, 1);
        pu__pair__init(pair);
        pair->key = g_strconcat(package, ":config:", value_key_at(config, i), NULL);
        pair->value = g_strdup(value_string(text));
    }
}

static gboolean configure(PuPlugin *plugin, const Call *call, const Value *config, GError **error)
{
    auto_message Pu__ConfigureRequest *request = g_new(Pu__ConfigureRequest, 1);
    pu__configure_request__init(request);
    add_variables(request, plugin->base.name, config);
    request->args = properties_encode(config, ACCEPTS_SECRETS);
    request->accept_secrets = request->accept_resources = TRUE;
    request->sends_old_inputs = request->sends_old_inputs_to_delete = TRUE;
    auto_message Pu__ConfigureReply *reply = pu_plugin_call(
        plugin, call,
        &(PuRequest){"Configure", &request->base, .reply = &pu__configure_reply__descriptor},
        error);
    if (reply && !plugin->has_shaken_hands) {
        plugin->supports_preview = reply->supports_preview;
        plugin->accepts |= reply->accept_secrets ? ACCEPTS_SECRETS : 0;
    }
    return reply != NULL;
}

Provider *pu_provider_new(const PackageSpec *spec, PuPlugin *plugin, const Call *call,
                          const Value *config, GError **error)
{
    g_autoptr(Value) given = plugins_part(config);
    PuProvider *provider = g_new(PuProvider, 1);
    *provider = (PuProvider){
        .base.class = &provider_class,
        .base.version = spec->version,
        .base.is_plugin = TRUE,
        .base.config = check_config(plugin, call, given, error),
        .plugin = plugin,
    };
    if (!provider->base.config || !configure(plugin, call, provider->base.config, error)) {
        provider_free(&provider->base);
        return NULL;
    }
    provider->base.place = provider_place(spec->name, provider->base.config);
    return &provider->base;
}

gboolean pu_compare_configs(PuPlugin *plugin, const Call *call, const Value *before,
                            const Value *after, Proposal *out_proposal, GError **error)
{
    g_autoptr(Value) olds = plugins_part(before);
    g_autoptr(Value) news = plugins_part(after);
    /* Some plugins insist on an id, and none reads it. */
    Object old = {.id = "provider", .inputs = olds, .outputs = olds};
    GError *cause = NULL;
    if (pu_diff(plugin, call, "DiffConfig", &(PlanRequest){.old = &old, .inputs = news},
                out_proposal, &cause) ||
        pu_forgive_missing(&cause))
        return TRUE;
    g_propagate_error(error, cause);
    return FALSE;
}
