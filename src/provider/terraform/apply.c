#include "provider/terraform/operations.h"

#include "base/error.h"
#include "provider/terraform/value/change.h"

static Pb__ApplyReply *request_apply(const TfTask *task, const TfInstance *prior,
                                     const TfInstance *planned, const Value *config, GError **error)
{
    g_autoptr(TfPacked) packed_planned = tf_pack(task->shape, planned->state, planned->types);
    g_autoptr(TfPacked) packed_prior = tf_pack(task->shape, prior->state, prior->types);
    g_autoptr(TfPacked) packed_config = tf_pack(task->shape, config, NULL);
    Pb__ApplyRequest request = PB__APPLY_REQUEST__INIT;
    request.type = task->name;
    request.prior = packed_prior;
    request.planned = packed_planned;
    request.config = packed_config;
    request.private_data = planned->private_data;
    request.identity = planned->identity;
    return tf_task_call(task, TF_APPLY, &request.base, error);
}

static gboolean set_uncertain(GError **error)
{
    if (error && *error)
        (*error)->code = BELAY_ERROR_UNCERTAIN;
    return FALSE;
}

/* A provider that was told to stop may have given up on a request that then took effect. */
static gboolean check_reply(const TfTask *task, const Pb__ApplyReply *reply, GError **error)
{
    if (tf_task_accepts(task, reply, error))
        return TRUE;
    return g_cancellable_is_cancelled(task->call->cancellable) ? set_uncertain(error) : FALSE;
}

static Value *unknown_to_null(const Value *value, G_GNUC_UNUSED gpointer data)
{
    return value_kind(value) == VALUE_UNKNOWN ? value_new_null() : NULL;
}

static gboolean check_result(const TfTask *task, const Value *planned, const Value *result,
                             gboolean is_legacy, GError **error)
{
    Complaints complaints = {.call = task->call};
    if (value_is_unset(result))
        complaints_add(&complaints, SEVERITY_ERROR, NULL,
                       "the provider reported success but returned no object");
    else if (value_has_unknown(result))
        complaints_add(&complaints, SEVERITY_ERROR, NULL,
                       "the provider left a value unknown; this is a bug in the provider");
    else if (!is_legacy) /* The old SDK is not held to its plans. */
        tf_check_result(task->shape, planned, result, &complaints);
    return complaints_finish(&complaints, error);
}

gboolean tf_apply(Provider *provider, const Call *call, const Object *old, const Proposal *proposal,
                  Object *out_object, GError **error)
{
    TfTask task;
    g_auto(TfInstance) prior = {0};
    if (!tf_task_init(&task, provider, call, MEMBER_RESOURCE, error) ||
        !tf_instance_load(&prior, &task, old, error))
        return FALSE;
    const Value *config = value_get(proposal->private_state, "config");
    g_auto(TfInstance) planned = {.state = value_ref(proposal->outputs)};
    tf_instance_restore_extras(&planned, &task, proposal->private_state);
    auto_message Pb__ApplyReply *reply = request_apply(&task, &prior, &planned, config, error);
    if (!reply)
        return FALSE;

    g_auto(TfInstance) result = {0};
    if (!tf_instance_receive(&result, &task, reply->state, reply->private_data, reply->identity,
                             config, error))
        return set_uncertain(error);
    gboolean succeeded = check_reply(&task, reply, error) &&
                         check_result(&task, planned.state, result.state, reply->legacy, error);
    if (value_kind(result.state) != VALUE_MAP)
        return FALSE;
    value_assign(&result.state, value_rewrite(result.state, unknown_to_null, NULL));
    tf_instance_store(&result, &task, old, out_object);
    tf_object_set_checked(out_object, &task);
    out_object->inputs = value_ref(proposal->inputs);
    return succeeded;
}

static gboolean plan_delete(const TfTask *task, const TfInstance *prior, TfInstance *out_planned,
                            GError **error)
{
    if (!tf_schema_plans_deletes(task->provider->schema))
        return tf_instance_receive(out_planned, task, NULL, prior->private_data, prior->identity,
                                   NULL, error);
    auto_message Pb__PlanReply *reply = tf_request_plan(task, prior, NULL, error);
    return reply &&
           tf_instance_receive(out_planned, task, NULL, reply->private_data,
                               reply->identity ? reply->identity : prior->identity, NULL, error);
}

gboolean tf_apply_delete(Provider *provider, const Call *call, const Object *old, GError **error)
{
    TfTask task;
    g_auto(TfInstance) prior = {0};
    g_auto(TfInstance) planned = {0};
    if (!tf_task_init(&task, provider, call, MEMBER_RESOURCE, error) ||
        !tf_instance_load(&prior, &task, old, error) ||
        !plan_delete(&task, &prior, &planned, error))
        return FALSE;
    auto_message Pb__ApplyReply *reply = request_apply(&task, &prior, &planned, NULL, error);
    if (!reply || !check_reply(&task, reply, error))
        return FALSE;
    g_autoptr(Value) left = tf_unpack(task.shape, reply->state, NULL, error);
    if (!left)
        return set_uncertain(error);
    return value_is_unset(left) ||
           fail(error, "the provider reported success but says that the object still exists");
}
