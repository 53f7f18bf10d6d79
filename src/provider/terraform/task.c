#include "provider/terraform/task.h"

static const Pb__ClientCapabilities capabilities = {
    PROTOBUF_C_MESSAGE_INIT(&pb__client_capabilities__descriptor),
    .write_only_allowed = TRUE,
};

gboolean tf_task_init(TfTask *task, Provider *provider, const Call *call, MemberKind kind,
                      GError **error)
{
    TfProvider *self = (TfProvider *)provider;
    const TfType *type = tf_schema_type(self->schema, kind, call->type, error);
    if (!type)
        return FALSE;
    *task = (TfTask){
        .provider = self,
        .call = call,
        .type = type,
        .shape = type->shape,
        .name = (char *)type->name,
        .capabilities = (Pb__ClientCapabilities *)&capabilities,
    };
    return TRUE;
}

gpointer tf_task_call(const TfTask *task, TfMethod method, const ProtobufCMessage *request,
                      GError **error)
{
    return tf_plugin_call(task->provider->plugin, task->call, method,
                          *task->name ? task->name : NULL, request, error);
}

static gboolean is_known_faultless(const TfTask *task, const Value *config)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&task->provider->lock);
    return g_hash_table_lookup(task->provider->faultless, config) == task->type;
}

static void remember_faultless(const TfTask *task, const Value *config)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&task->provider->lock);
    g_hash_table_insert(task->provider->faultless, value_ref(config), (gpointer)task->type);
}

gboolean tf_task_validate(const TfTask *task, TfMethod method, const Value *config, GError **error)
{
    if (is_known_faultless(task, config))
        return TRUE;
    g_autoptr(TfPacked) packed = tf_pack(task->shape, config, NULL);
    Pb__ConfigRequest request = PB__CONFIG_REQUEST__INIT;
    request.type = task->name;
    request.config = packed;
    request.capabilities = method == TF_VALIDATE_RESOURCE ? task->capabilities : NULL;
    auto_message Pb__DiagnosticsReply *reply = tf_task_call(task, method, &request.base, error);
    if (reply && reply->n_diagnostics == 0)
        remember_faultless(task, config);
    return tf_task_accepts(task, reply, error);
}
