#include "provider/terraform/operations.h"

#include "base/each.h"
#include "base/error.h"
#include "provider/terraform/value/change.h"
#include "provider/terraform/value/conform.h"
#include "provider/terraform/value/marks.h"
#include "provider/terraform/value/propose.h"
#include "resource/names.h"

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

/* The paths to ignore. Each array is NULL if it would be empty. */
typedef struct {
    GPtrArray *held, *unheld;
} Ignored;

static void ignored_clear(Ignored *ignored)
{
    names_unref(ignored->held);
    names_unref(ignored->unheld);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ignored, ignored_clear)

static Ignored sort_ignored(const TfShape *shape, const PlanRequest *request, const Value *prior)
{
    Ignored ignored = {0};
    if (!request->ignore_changes)
        return ignored;
    g_autoptr(Value) before = request->old ? tf_conform_state(shape, request->old->inputs) : NULL;
    g_autoptr(Value) after = tf_conform_state(shape, request->inputs);
    FOR_EACH (const char, path, request->ignore_changes) {
        gboolean is_ambiguous = tf_path_is_ambiguous(shape, prior, path) ||
                                tf_path_is_ambiguous(shape, before, path) ||
                                tf_path_is_ambiguous(shape, after, path);
        if (is_ambiguous)
            names_add(&ignored.unheld, path);
        else if (request->old)
            names_add(&ignored.held, path);
    }
    return ignored;
}

static void hold_ignored(const TfTask *task, const GPtrArray *paths, const Value *prior,
                         Value **value)
{
    g_autoptr(Value) held = tf_hold_paths(task->shape, *value, prior, paths);
    value_assign(value, tf_conform_state(task->shape, held));
}

static Value *make_config(const TfTask *task, const PlanRequest *request, const Value *inputs,
                          const Value *prior, const GPtrArray *held, GError **error)
{
    g_autoptr(Value) config = tf_conform(task->shape, inputs, task->call, error);
    if (!config || (needs_validation(task, request) &&
                    !tf_task_validate(task, TF_VALIDATE_RESOURCE, config, error)))
        return NULL;
    if (!held)
        return g_steal_pointer(&config);
    hold_ignored(task, held, prior, &config);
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
    g_auto(Ignored) ignored = sort_ignored(task.shape, request, prior.state);
    g_autoptr(Value) config = make_config(&task, request, inputs, prior.state, ignored.held, error);
    auto_message Pb__PlanReply *reply =
        config ? tf_request_plan(&task, &prior, config, error) : NULL;
    g_auto(TfInstance) planned = {0};
    if (!reply || !tf_instance_receive(&planned, &task, reply->state, reply->private_data,
                                       reply->identity, config, error))
        return FALSE;
    if (value_kind(planned.state) != VALUE_MAP)
        return fail(error, "the provider planned no object");
    /* The old SDK may plan a change even where the configuration equals the state. */
    if (reply->legacy && ignored.held)
        hold_ignored(&task, ignored.held, prior.state, &planned.state);

    GPtrArray *replace_paths = tf_replace_paths(task.shape, reply, prior.state, planned.state);
    *out_proposal = (Proposal){
        .inputs = tf_drop_write_only(task.shape, inputs),
        .outputs = value_ref(planned.state),
        .changed = replace_paths || !value_equal(prior.state, planned.state),
        .replace_paths = replace_paths,
        .unheld_paths = g_steal_pointer(&ignored.unheld),
        .private_state = tf_instance_extras(&planned, &task),
    };
    value_map_take(out_proposal->private_state, "config", value_ref(config));
    tf_describe_change(task.shape, prior.state, config, out_proposal);
    return TRUE;
}
