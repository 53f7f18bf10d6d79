#include "provider/terraform/task.h"

#include "base/sha256.h"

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

/* Stands for all that the plugin is told, in a few bytes that hold no secret. */
static char *request_key(TfMethod method, const ProtobufCMessage *request)
{
    g_autoptr(GBytes) bytes = frame_pack(request);
    g_autofree char *digest = sha256_of(bytes);
    return g_strdup_printf("%d %s", method, digest);
}

static gboolean is_faultless(TfProvider *provider, const char *key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provider->lock);
    return g_hash_table_contains(provider->faultless, key);
}

static void remember_faultless(TfProvider *provider, const char *key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provider->lock);
    g_hash_table_add(provider->faultless, g_strdup(key));
}

gboolean tf_task_validate(const TfTask *task, TfMethod method, const Value *config, GError **error)
{
    g_autoptr(TfPacked) packed = tf_pack(task->shape, config, NULL);
    Pb__ConfigRequest request = PB__CONFIG_REQUEST__INIT;
    request.type = task->name;
    request.config = packed;
    request.capabilities = method == TF_VALIDATE_RESOURCE ? task->capabilities : NULL;
    g_autofree char *key = request_key(method, &request.base);
    if (is_faultless(task->provider, key))
        return TRUE;

    auto_message Pb__DiagnosticsReply *reply = tf_task_call(task, method, &request.base, error);
    if (reply && reply->n_diagnostics == 0)
        remember_faultless(task->provider, key);
    return tf_task_accepts(task, reply, error);
}
