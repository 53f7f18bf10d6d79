#include "provider/terraform/operations.h"

#include "base/error.h"
#include "provider/terraform/value/conform.h"
#include "provider/terraform/value/marks.h"

static gboolean import(const TfTask *task, const char *id, const Value *hints, TfInstance *out_stub,
                       GError **error)
{
    Pb__ImportRequest request = PB__IMPORT_REQUEST__INIT;
    request.type = task->name;
    request.id = (char *)id;
    request.capabilities = task->capabilities;
    auto_message Pb__ImportReply *reply = tf_task_call(task, TF_IMPORT, &request.base, error);
    if (!tf_task_accepts(task, reply, error))
        return FALSE;

    /* An import may bring related resources along. */
    const Pb__Imported *found = NULL;
    for (gsize i = 0; i < reply->n_imported; i++) {
        if (!g_str_equal(reply->imported[i]->type, task->name))
            continue;
        if (found)
            return fail(error, "the id \"%s\" names more than one %s", id, task->name);
        found = reply->imported[i];
    }
    g_autoptr(Value) marked = tf_conform_state(task->shape, hints);
    return !found || tf_instance_receive(out_stub, task, found->state, found->private_data,
                                         found->identity, marked, error);
}

static gboolean refresh(const TfTask *task, const TfInstance *known, TfInstance *out_live,
                        GError **error)
{
    g_autoptr(TfPacked) state = tf_pack(task->shape, known->state, known->types);
    Pb__ReadRequest request = PB__READ_REQUEST__INIT;
    request.type = task->name;
    request.state = state;
    request.private_data = known->private_data;
    request.capabilities = task->capabilities;
    request.identity = known->identity;
    auto_message Pb__ReadReply *reply = tf_task_call(task, TF_READ, &request.base, error);
    if (!tf_task_accepts(task, reply, error) ||
        !tf_instance_receive(out_live, task, reply->state, reply->private_data, reply->identity,
                             known->state, error))
        return FALSE;
    return !value_has_unknown(out_live->state) || fail(error, "the provider read an unknown value");
}

gboolean tf_read(Provider *provider, const Call *call, const Object *old, Object *out_live,
                 GError **error)
{
    TfTask task;
    if (!tf_task_init(&task, provider, call, MEMBER_RESOURCE, error))
        return FALSE;
    g_autoptr(Value) inputs =
        old->inputs ? tf_mark_sensitive(task.shape, old->inputs) : value_new_map();
    g_auto(TfInstance) known = {0};
    g_auto(TfInstance) live = {0};
    gboolean is_loaded = value_count(old->outputs) ? tf_instance_load(&known, &task, old, error)
                                                   : import(&task, old->id, inputs, &known, error);
    if (!is_loaded || (!value_is_unset(known.state) && !refresh(&task, &known, &live, error)))
        return FALSE;
    if (value_is_unset(live.state))
        return TRUE;
    tf_instance_store(&live, &task, old, out_live);
    out_live->inputs = tf_drop_write_only(task.shape, inputs);
    return TRUE;
}

Value *tf_read_data_source(Provider *provider, const Call *call, const Value *arguments,
                           GError **error)
{
    TfTask task;
    if (!tf_task_init(&task, provider, call, MEMBER_FUNCTION, error))
        return NULL;
    g_autoptr(Value) marked = tf_mark_sensitive(task.shape, arguments);
    g_autoptr(Value) config = tf_conform(task.shape, marked, call, error);
    if (!config || !tf_task_validate(&task, TF_VALIDATE_DATA_SOURCE, config, error))
        return NULL;

    g_autoptr(TfPacked) packed = tf_pack(task.shape, config, NULL);
    Pb__ConfigRequest request = PB__CONFIG_REQUEST__INIT;
    request.type = task.name;
    request.config = packed;
    auto_message Pb__StateReply *reply =
        tf_task_call(&task, TF_READ_DATA_SOURCE, &request.base, error);
    g_autoptr(Value) state = tf_task_accepts(&task, reply, error)
                                 ? tf_unpack(task.shape, reply->state, NULL, error)
                                 : NULL;
    if (!state)
        return NULL;
    if (value_is_unset(state) || value_has_unknown(state)) {
        fail(error, "the provider gave no complete result");
        return NULL;
    }
    return tf_mark_state(task.shape, state, config);
}
