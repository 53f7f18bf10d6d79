#include "provider/terraform/provider.h"

#include "provider/plugin/place.h"
#include "provider/terraform/operations.h"
#include "provider/terraform/value/conform.h"
#include "provider/terraform/value/marks.h"

/* Providers choose features by this; it is the first release with resource identities. */
#define TERRAFORM_VERSION "1.12.0"

static const char *const *provider_identity(Provider *provider, const char *token)
{
    const TfType *type =
        tf_schema_type(((TfProvider *)provider)->schema, MEMBER_RESOURCE, token, NULL);
    return type ? type->keys : NULL;
}

static gboolean provider_is_dead(Provider *provider)
{
    return plugin_is_dead(&((TfProvider *)provider)->plugin->base);
}

static void provider_free(Provider *provider)
{
    TfProvider *self = (TfProvider *)provider;
    tf_plugin_free(self->plugin);
    g_hash_table_unref(self->faultless);
    g_mutex_clear(&self->lock);
    provider_clear(provider);
    g_free(provider);
}

static const ProviderClass provider_class = {
    .read = tf_read,
    .plan = tf_plan,
    .apply = tf_apply,
    .delete = tf_apply_delete,
    .invoke = tf_read_data_source,
    .identity = provider_identity,
    .free = provider_free,
    .is_dead = provider_is_dead,
};

static gboolean send_config(const TfTask *task, const Value *config, GError **error)
{
    g_autoptr(TfPacked) packed = tf_pack(task->shape, config, NULL);
    Pb__ValidateProviderRequest validation = PB__VALIDATE_PROVIDER_REQUEST__INIT;
    validation.config = packed;
    auto_message Pb__ValidateProviderReply *verdict =
        tf_task_call(task, TF_VALIDATE_PROVIDER, &validation.base, error);
    if (!tf_task_accepts(task, verdict, error))
        return FALSE;

    Pb__ConfigureRequest request = PB__CONFIGURE_REQUEST__INIT;
    request.terraform_version = TERRAFORM_VERSION;
    request.config = packed;
    request.capabilities = task->capabilities;
    auto_message Pb__DiagnosticsReply *reply =
        tf_task_call(task, TF_CONFIGURE, &request.base, error);
    return tf_task_accepts(task, reply, error);
}

static gboolean configure(Provider *provider, const char *source, const Call *call,
                          const Value *given, GError **error)
{
    TfTask task;
    if (!tf_task_init(&task, provider, call, MEMBER_PROVIDER, error))
        return FALSE;
    provider->config = tf_mark_sensitive(task.shape, given);
    g_autoptr(Value) config = tf_conform_settings(task.shape, provider->config, call, error);
    if (!config)
        return FALSE;
    provider->place = provider_place(strrchr(source, '/') + 1, config);
    return send_config(&task, config, error);
}

Provider *tf_provider_new(const PackageSpec *spec, TfSchema *schema, TfPlugin *plugin,
                          const Call *call, const Value *config, GError **error)
{
    TfProvider *provider = g_new(TfProvider, 1);
    *provider = (TfProvider){
        .base.class = &provider_class,
        .base.version = spec->version,
        .base.is_plugin = TRUE,
        .base.deletes_first = TRUE,
        .base.taints_half_made = TRUE,
        .schema = schema,
        .plugin = plugin,
        .faultless = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_mutex_init(&provider->lock);
    if (configure(&provider->base, spec->source, call, config, error))
        return &provider->base;
    provider_free(&provider->base);
    return NULL;
}
