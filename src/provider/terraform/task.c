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

gboolean tf_task_validate(const TfTask *task, TfMethod method, const Value *config, GError **error)
{
    g_autoptr(TfPacked) packed = tf_pack(task->shape, config, NULL);
    Pb__ConfigRequest request = PB__CONFIG_REQUEST__INIT;
    request.type = task->name;
    request.config = packed;
    request.capabilities = method == TF_VALIDATE_RESOURCE ? task->capabilities : NULL;
    auto_message Pb__DiagnosticsReply *reply = tf_task_call(task, method, &request.base, error);
    return tf_task_accepts(task, reply, error);
}
