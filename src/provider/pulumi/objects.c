/* Create, Read, Update and Delete. */
#include "provider/pulumi/provider.h"

#include "base/error.h"

/* A plugin that is given a timeout needs a moment beyond it to say how far it got. */
#define REPORT_GRACE (5 * G_TIME_SPAN_SECOND)

typedef struct {
    PuPlugin *plugin;
    Call call;
    gboolean is_preview;
    const Value *inputs;
    Object *result;
} Deed;

static Deed deed_for(Provider *provider, const Call *call, const Value *inputs, Object *result)
{
    Deed deed = {((PuProvider *)provider)->plugin, *call, FALSE, inputs, result};
    if (call->timeout > 0 && call->deadline)
        deed.call.deadline += REPORT_GRACE;
    return deed;
}

/* The id is kept even if the outputs cannot be read, so that the object is not lost. */
static gboolean take_result(const Deed *deed, const char *id, const Pu__Struct *properties,
                            GError **error)
{
    Value *outputs = pu_decode(properties, deed->inputs, error);
    *deed->result = (Object){
        .id = g_strdup(id),
        .inputs = value_ref(deed->inputs),
        .outputs = outputs ? outputs : value_ref(deed->inputs),
    };
    if (!outputs || deed->is_preview || !value_has_unknown(outputs))
        return outputs != NULL;
    value_assign(&deed->result->outputs, value_ref(deed->inputs));
    return fail(error, "the provider left an output unknown");
}

static gpointer send_deed(const Deed *deed, PuRequest request, GError **error)
{
    auto_message Pu__InitFailed *leftover = NULL;
    request.acts = !deed->is_preview;
    request.out_leftover = &leftover;
    gpointer reply = pu_plugin_call(deed->plugin, &deed->call, &request, error);
    if (leftover && *leftover->id && deed->result)
        take_result(deed, leftover->id, leftover->properties, NULL);
    return reply;
}

static gboolean create(const Deed *deed, GError **error)
{
    auto_message Pu__Struct *properties = pu_plugin_encode(deed->plugin, deed->inputs);
    Pu__CreateRequest request = PU__CREATE_REQUEST__INIT;
    PU_ADDRESS(request, &deed->call);
    request.properties = properties;
    request.timeout = deed->call.timeout;
    request.preview = deed->is_preview;
    auto_message Pu__CreateReply *reply = send_deed(
        deed, (PuRequest){"Create", &request.base, .reply = &pu__create_reply__descriptor}, error);
    if (reply && !*reply->id && !deed->is_preview)
        return fail_with(error, BELAY_ERROR_UNCERTAIN, "the provider returned no id");
    return reply && take_result(deed, reply->id, reply->properties, error);
}

static gboolean update(const Deed *deed, const Object *old, const Value *ignored, GError **error)
{
    auto_message Pu__Struct *olds = pu_plugin_encode(deed->plugin, old->outputs);
    auto_message Pu__Struct *old_inputs = pu_plugin_encode(deed->plugin, old->inputs);
    auto_message Pu__Struct *news = pu_plugin_encode(deed->plugin, deed->inputs);
    g_autofree char **paths = g_new(char *, value_count(ignored));
    for (guint i = 0; i < value_count(ignored); i++)
        paths[i] = (char *)value_string(value_at(ignored, i));

    Pu__UpdateRequest request = PU__UPDATE_REQUEST__INIT;
    PU_ADDRESS(request, &deed->call);
    request.id = old->id;
    request.olds = olds;
    request.old_inputs = old_inputs;
    request.news = news;
    request.n_ignore_changes = value_count(ignored);
    request.ignore_changes = paths;
    request.timeout = deed->call.timeout;
    request.preview = deed->is_preview;
    auto_message Pu__UpdateReply *reply = send_deed(
        deed, (PuRequest){"Update", &request.base, .reply = &pu__update_reply__descriptor}, error);
    return reply && take_result(deed, old->id, reply->properties, error);
}

static gboolean change(const Deed *deed, const Object *old, const Proposal *proposal,
                       GError **error)
{
    return old ? update(deed, old, proposal->private_state, error) : create(deed, error);
}

gboolean pu_apply(Provider *provider, const Call *call, const Object *old, const Proposal *proposal,
                  Object *out_object, GError **error)
{
    Deed deed = deed_for(provider, call, proposal->inputs, out_object);
    return change(&deed, old, proposal, error);
}

Value *pu_preview(PuPlugin *plugin, const Call *call, const Object *old, const Proposal *proposal,
                  GError **error)
{
    g_assert(plugin->supports_preview);
    g_auto(Object) result = {0};
    Deed deed = {plugin, *call, TRUE, proposal->inputs, &result};
    return change(&deed, old, proposal, error) ? value_ref(result.outputs) : NULL;
}

gboolean pu_delete(Provider *provider, const Call *call, const Object *old, GError **error)
{
    Deed deed = deed_for(provider, call, NULL, NULL);
    auto_message Pu__Struct *properties = pu_plugin_encode(deed.plugin, old->outputs);
    auto_message Pu__Struct *old_inputs = pu_plugin_encode(deed.plugin, old->inputs);
    Pu__DeleteRequest request = PU__DELETE_REQUEST__INIT;
    PU_ADDRESS(request, call);
    request.id = old->id;
    request.properties = properties;
    request.old_inputs = old_inputs;
    request.timeout = call->timeout;
    auto_message Pu__Empty *reply = send_deed(
        &deed, (PuRequest){"Delete", &request.base, .reply = &pu__empty__descriptor}, error);
    return reply != NULL;
}

/* Plugins take a Read with no state for an import. A dynamic provider still needs its code. */
static Value *state_to_read_from(const Call *call, const Object *old)
{
    if (old->outputs || call->is_external)
        return value_ref(old->outputs ? old->outputs : old->inputs);
    Value *state = value_new_map();
    value_map_take(state, DYNAMIC_CODE, value_ref(value_get(old->inputs, DYNAMIC_CODE)));
    return state;
}

/* For a plugin that reads no inputs. An import must then be compared with the outputs. */
static Value *assumed_inputs(const Call *call, const Object *old, const Value *outputs)
{
    Value *inputs = value_merge(old->inputs, NULL);
    for (guint i = 0; !old->outputs && !call->is_external && i < value_count(old->inputs); i++) {
        const char *name = value_key_at(old->inputs, i);
        value_map_take(inputs, name, value_ref(value_get(outputs, name)));
    }
    return inputs;
}

static gboolean take_live(const Call *call, const Object *old, const Pu__ReadReply *reply,
                          Object *live, GError **error)
{
    if (!*reply->id)
        return TRUE;
    live->outputs = pu_decode(reply->properties, old->inputs, error);
    if (!live->outputs)
        return FALSE;
    live->inputs = reply->inputs && !call->is_external
                       ? pu_decode(reply->inputs, old->inputs, error)
                       : assumed_inputs(call, old, live->outputs);
    live->id = g_strdup(reply->id);
    return live->inputs != NULL;
}

gboolean pu_read(Provider *provider, const Call *call, const Object *old, Object *out_live,
                 GError **error)
{
    PuPlugin *plugin = ((PuProvider *)provider)->plugin;
    g_autoptr(Value) state = state_to_read_from(call, old);
    auto_message Pu__Struct *properties = pu_plugin_encode(plugin, state);
    auto_message Pu__Struct *inputs = old->outputs ? pu_plugin_encode(plugin, old->inputs) : NULL;
    Pu__ReadRequest request = PU__READ_REQUEST__INIT;
    PU_ADDRESS(request, call);
    request.id = old->id;
    request.properties = properties;
    request.inputs = inputs;

    GError *cause = NULL;
    auto_message Pu__InitFailed *unhealthy = NULL;
    auto_message Pu__ReadReply *reply = pu_plugin_call(
        plugin, call,
        &(PuRequest){"Read", &request.base, &pu__read_reply__descriptor, FALSE, &unhealthy},
        &cause);
    if (reply)
        return take_live(call, old, reply, out_live, error);
    /* An object that exists but is unwell must not stop the plan that would mend it. */
    if (unhealthy && *unhealthy->id && old->outputs) {
        g_error_free(cause);
        Pu__ReadReply partial = {
            .id = unhealthy->id, .properties = unhealthy->properties, .inputs = unhealthy->inputs};
        return take_live(call, old, &partial, out_live, error);
    }
    if (old->outputs && pu_forgive_missing(&cause)) {
        object_assign(out_live, old);
        return TRUE;
    }
    g_propagate_error(error, cause);
    return FALSE;
}
