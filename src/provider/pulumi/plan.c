/* A plan is Check, then Diff, then a preview of the Create or the Update. */
#include "provider/pulumi/provider.h"

#include "base/each.h"
#include "provider/pulumi/diff.h"

#define SEED_BYTES 32

/* Plugins draw automatic names from this. */
static void make_seed(const Call *call, guint8 seed[SEED_BYTES])
{
    g_autofree char *text = g_strjoin(" ", call->urn, call->seed, NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    gsize size = SEED_BYTES;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, seed, &size);
}

static Value *check(PuPlugin *plugin, const Call *call, const PlanRequest *request, GError **error)
{
    guint8 seed[SEED_BYTES];
    make_seed(call, seed);
    auto_message Pu__Struct *olds =
        pu_plugin_encode(plugin, request->old ? request->old->inputs : NULL);
    auto_message Pu__Struct *news = pu_plugin_encode(plugin, request->inputs);
    Pu__CheckRequest message = PU__CHECK_REQUEST__INIT;
    PU_ADDRESS(message, call);
    message.olds = olds;
    message.news = news;
    message.random_seed = (ProtobufCBinaryData){sizeof seed, seed};
    auto_message Pu__Checked *reply = pu_plugin_call(
        plugin, call, &(PuRequest){"Check", &message.base, .reply = &pu__checked__descriptor},
        error);
    return reply ? pu_checked_properties(call, reply, request->inputs, error) : NULL;
}

/* Pulumi takes each input to be an output too. That is not claimed where it was untrue before. */
static Value *guess_outputs(const Object *old, const Value *inputs)
{
    Value *outputs = value_copy(inputs);
    for (guint i = 0; old && i < value_count(outputs); i++) {
        const char *name = value_key_at(outputs, i);
        const Value *old_input = value_get(old->inputs, name);
        if (old_input && !value_equal(old_input, value_get(old->outputs, name)))
            value_replace_at(outputs, i, value_new_unknown());
    }
    return outputs;
}

static gboolean predict(PuPlugin *plugin, const Call *call, const PlanRequest *request,
                        Proposal *proposal, GError **error)
{
    const Object *old = request->old;
    g_autoptr(Value) told = plugin->supports_preview && request->purpose == PLAN_TO_SHOW
                                ? pu_preview(plugin, call, old, proposal, error)
                                : guess_outputs(old, proposal->inputs);
    if (!told)
        return FALSE;
    proposal->outputs = value_copy(told);
    for (guint i = 0; old && i < value_count(old->outputs); i++)
        if (!value_get(told, value_key_at(old->outputs, i)))
            value_map_take(proposal->outputs, value_key_at(old->outputs, i), value_new_unknown());
    return TRUE;
}

static gboolean plan_create(PuPlugin *plugin, const Call *call, const PlanRequest *request,
                            Proposal *proposal, GError **error)
{
    g_autoptr(Value) shown = pu_presentable(proposal->inputs);
    proposal->changed = TRUE;
    proposal->after = value_copy(shown);
    value_map_take(proposal->after, DYNAMIC_CODE, NULL);
    return predict(plugin, call, request, proposal, error);
}

static gboolean plan_change(PuPlugin *plugin, const Call *call, const PlanRequest *request,
                            Proposal *proposal, GError **error)
{
    PlanRequest checked = *request;
    checked.inputs = proposal->inputs;
    if (!pu_diff(plugin, call, "Diff", &checked, proposal, error))
        return FALSE;

    /* An update must ignore the same paths. */
    proposal->private_state = value_new_list();
    FOR_EACH (const char, path, request->ignore_changes)
        value_list_take(proposal->private_state, value_new_string(path));
    if (proposal->changed && !proposal->replace_paths && request->purpose != PLAN_TO_PROBE)
        return predict(plugin, call, request, proposal, error);
    proposal->outputs = value_ref(request->old->outputs);
    return TRUE;
}

gboolean pu_plan(Provider *provider, const Call *call, const PlanRequest *request,
                 Proposal *out_proposal, GError **error)
{
    PuPlugin *plugin = ((PuProvider *)provider)->plugin;
    out_proposal->inputs = request->purpose == PLAN_TO_PROBE && request->old
                               ? value_ref(request->inputs)
                               : check(plugin, call, request, error);
    if (!out_proposal->inputs)
        return FALSE;
    return request->old ? plan_change(plugin, call, request, out_proposal, error)
                        : plan_create(plugin, call, request, out_proposal, error);
}
