#include "provider/terraform/operations.h"

#include "base/error.h"
#include "provider/terraform/value/change.h"
#include "provider/terraform/value/conform.h"
#include "provider/terraform/value/marks.h"
#include "provider/terraform/value/propose.h"

Pb__PlanReply *tf_request_plan(const TfTask *task, const TfInstance *prior, const Value *config,
                               GError **error)
{
    g_autoptr(Value) proposed = tf_propose(task->shape, prior->state, config);
    g_autoptr(TfPacked) packed_prior = tf_pack(task->shape, prior->state, prior->types);
    g_autoptr(TfPacked) packed_proposed = tf_pack(task->shape, proposed, prior->types);
    g_autoptr(TfPacked) packed_config = tf_pack(task->shape, config, NULL);
    Pb__PlanRequest request = PB__PLAN_REQUEST__INIT;
    request.type = task->name;
    request.prior = packed_prior;
    request.proposed = packed_proposed;
    request.config = packed_config;
    request.private_data = prior->private_data;
    request.capabilities = task->capabilities;
    request.identity = prior->identity;
    auto_message Pb__PlanReply *reply = tf_task_call(task, TF_PLAN, &request.base, error);
    return tf_task_accepts(task, reply, error) ? g_steal_pointer(&reply) : NULL;
}

static gboolean needs_validation(const TfTask *task, const PlanRequest *request)
{
    const Object *old = request->old;
    return request->purpose != PLAN_TO_PROBE &&
           !(old && tf_object_is_checked(old, task) && value_equal(old->inputs, request->inputs));
}

static gboolean ignores_changes(const PlanRequest *request)
{
    return request->old && request->ignore_changes && request->ignore_changes->len > 0;
}

static void hold_ignored(const TfTask *task, const PlanRequest *request, const Value *prior,
                         Value **value)
{
    g_autoptr(Value) held = tf_hold_paths(task->shape, *value, prior, request->ignore_changes);
    value_assign(value, tf_conform_state(task->shape, held));
}

static Value *make_config(const TfTask *task, const PlanRequest *request, const Value *inputs,
                          const Value *prior, GError **error)
{
    g_autoptr(Value) config = tf_conform(task->shape, inputs, task->call, error);
    if (!config || (needs_validation(task, request) &&
                    !tf_task_validate(task, TF_VALIDATE_RESOURCE, config, error)))
        return NULL;
    if (!ignores_changes(request))
        return g_steal_pointer(&config);
    hold_ignored(task, request, prior, &config);
    g_autoptr(Value) settable = tf_drop_computed(task->shape, config);
    return tf_conform_state(task->shape, settable);
}

gboolean tf_plan(Provider *provider, const Call *call, const PlanRequest *request,
                 Proposal *out_proposal, GError **error)
{
    TfTask task;
    g_auto(TfInstance) prior = {0};
    if (!tf_task_init(&task, provider, call, MEMBER_RESOURCE, error) ||
        !tf_instance_load(&prior, &task, request->old, error))
        return FALSE;
    g_autoptr(Value) inputs = tf_mark_sensitive(task.shape, request->inputs);
    g_autoptr(Value) config = make_config(&task, request, inputs, prior.state, error);
    auto_message Pb__PlanReply *reply =
        config ? tf_request_plan(&task, &prior, config, error) : NULL;
    g_auto(TfInstance) planned = {0};
    if (!reply || !tf_instance_receive(&planned, &task, reply->state, reply->private_data,
                                       reply->identity, config, error))
        return FALSE;
    if (value_kind(planned.state) != VALUE_MAP)
        return fail(error, "the provider planned no object");
    /* The old SDK may plan a change even where the configuration equals the state. */
    if (reply->legacy && ignores_changes(request))
        hold_ignored(&task, request, prior.state, &planned.state);

    GPtrArray *replace_paths = tf_replace_paths(task.shape, reply, prior.state, planned.state);
    *out_proposal = (Proposal){
        .inputs = tf_drop_write_only(task.shape, inputs),
        .outputs = value_ref(planned.state),
        .changed = replace_paths || !value_equal(prior.state, planned.state),
        .replace_paths = replace_paths,
        .private_state = tf_instance_extras(&planned, &task),
    };
    value_map_take(out_proposal->private_state, "config", value_ref(config));
    tf_describe_change(task.shape, prior.state, config, out_proposal);
    return TRUE;
}
