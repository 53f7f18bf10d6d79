#include "provider/pulumi/plugin.h"

#include "base/error.h"
#include "base/secrets.h"
#include "provider/complaints.h"
#include "provider/pulumi/launch.h"

#define SERVICE "/pulumirpc.ResourceProvider/"
#define HANDSHAKE_SECONDS 60

static void on_log(const LogEntry *entry, gpointer audience)
{
    if (!audience_tell(audience, NULL, entry->urn, entry->severity, entry->message))
        audience_tell(audience, "Construct", NULL, entry->severity, entry->message);
}

static gboolean on_line(const char *line, gpointer audience)
{
    audience_tell(audience, NULL, NULL, SEVERITY_INFO, line);
    return TRUE;
}

static gboolean connect_to_port(PuPlugin *plugin, guint port, GError **error)
{
    g_autofree char *address = g_strdup_printf("127.0.0.1:%u", port);
    plugin->base.channel = channel_new(address, error);
    if (!plugin->base.channel)
        g_prefix_error(error, "cannot reach the plugin %s: ", plugin->base.name);
    return plugin->base.channel != NULL;
}

static gboolean launch(PuPlugin *plugin, const Installation *installation, const Project *project,
                       const Value *config, GCancellable *cancellable, GError **error)
{
    g_auto(GStrv) arguments = pu_arguments(installation, project, server_address(plugin->engine));
    g_auto(GStrv) environment = pu_environment(installation, project, config);
    g_autofree char *directory = project_program_directory(project);
    g_autofree char *line =
        plugin_start(&plugin->base, &(PluginCommand){arguments, environment, directory, on_line},
                     cancellable, error);
    guint64 port = 0;
    if (!line)
        return FALSE;
    if (g_ascii_string_to_unsigned(g_strstrip(line), 10, 1, G_MAXUINT16, &port, NULL))
        return connect_to_port(plugin, port, error);
    g_autofree char *masked = secrets_mask(line);
    return fail(error, "the plugin %s printed \"%.200s\" in place of its port", plugin->base.name,
                masked);
}

static gboolean shake_hands(PuPlugin *plugin, const Call *call, const char *program, GError **error)
{
    g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;
    Pu__HandshakeRequest request = PU__HANDSHAKE_REQUEST__INIT;
    request.engine_address = (char *)server_address(plugin->engine);
    request.root_directory = request.program_directory = folder;
    GError *cause = NULL;
    auto_message Pu__HandshakeReply *reply = pu_plugin_call(
        plugin, call,
        &(PuRequest){"Handshake", &request.base, .reply = &pu__handshake_reply__descriptor},
        &cause);
    if (reply) {
        plugin->has_shaken_hands = plugin->supports_preview = TRUE;
        plugin->accepts |= reply->accept_secrets ? ACCEPTS_SECRETS : 0;
    } else if (!pu_forgive_missing(&cause)) {
        g_propagate_error(error, cause);
        return FALSE;
    }
    return TRUE;
}

/* A plugin that was started by hand has yet to learn where to log. */
static void attach(PuPlugin *plugin, const Call *call)
{
    Pu__AttachRequest request = PU__ATTACH_REQUEST__INIT;
    request.address = (char *)server_address(plugin->engine);
    G_GNUC_UNUSED auto_message Pu__Empty *reply = pu_plugin_call(
        plugin, call, &(PuRequest){"Attach", &request.base, .reply = &pu__empty__descriptor}, NULL);
}

PuPlugin *pu_plugin_new(const Installation *installation, const Project *project,
                        const Value *config, GCancellable *cancellable, GError **error)
{
    g_autoptr(PuPlugin) plugin = g_new0(PuPlugin, 1);
    plugin_init(&plugin->base, installation->spec.name);
    plugin->accepts = ACCEPTS_UNKNOWNS;
    plugin->service = (EngineService){.on_log = on_log, .data = plugin->base.audience};
    plugin->engine = server_new(REACH_LOOPBACK, engine_service_handle, &plugin->service, error);
    if (!plugin->engine)
        return NULL;
    if (installation->port ? !connect_to_port(plugin, installation->port, error)
                           : !launch(plugin, installation, project, config, cancellable, error))
        return NULL;

    Call call = {.cancellable = cancellable, .deadline = deadline_after(HANDSHAKE_SECONDS)};
    if (!shake_hands(plugin, &call, installation->program, error))
        return NULL;
    if (installation->port)
        attach(plugin, &call);
    return g_steal_pointer(&plugin);
}

void pu_plugin_free(PuPlugin *plugin)
{
    g_clear_pointer(&plugin->engine, server_free);
    plugin_clear(&plugin->base);
    g_free(plugin);
}

static gpointer find_detail(const Refusal *refusal, const char *name,
                            const ProtobufCMessageDescriptor *descriptor)
{
    gsize size = 0;
    const guint8 *data = refusal->details ? g_bytes_get_data(refusal->details, &size) : NULL;
    auto_message Pu__Status *status = pu__status__unpack(NULL, size, data);
    for (gsize i = 0; status && i < status->n_details; i++) {
        const Pu__Detail *detail = status->details[i];
        if (g_str_has_suffix(detail->type_url, name))
            return protobuf_c_message_unpack(descriptor, NULL, detail->value.len,
                                             detail->value.data);
    }
    return NULL;
}

static void explain_refusal(const Refusal *refusal, const PuRequest *request, GError **error)
{
    auto_message Pu__InitFailed *leftover =
        find_detail(refusal, "pulumirpc.ErrorResourceInitFailed", &pu__init_failed__descriptor);
    auto_message Pu__MissingKeys *missing =
        find_detail(refusal, "pulumirpc.ConfigureErrorMissingKeys", &pu__missing_keys__descriptor);

    g_autoptr(GString) text = g_string_new(refusal->message);
    for (gsize i = 0; leftover && i < leftover->n_reasons; i++)
        if (!strstr(text->str, leftover->reasons[i]))
            g_string_append_printf(text, "\n%s", leftover->reasons[i]);
    for (gsize i = 0; missing && i < missing->n_keys; i++)
        g_string_append_printf(text, "\nset %s: %s", missing->keys[i]->property,
                               missing->keys[i]->reason);
    g_autofree char *masked = g_strstrip(secrets_mask(text->str));
    fail(error, "%s", *masked ? masked : "the provider failed, and gave no reason");
    if (request->out_leftover)
        *request->out_leftover = g_steal_pointer(&leftover);
}

/* These plugins report a failed change by the call's status, so most statuses are no mishap. */
static gboolean is_providers_verdict(Status status)
{
    return status > STATUS_OK && status != STATUS_CANCELLED && status != STATUS_DEADLINE_EXCEEDED &&
           status != STATUS_UNIMPLEMENTED;
}

gpointer pu_plugin_call(PuPlugin *plugin, const Call *call, const PuRequest *request,
                        GError **error)
{
    g_autofree char *path = g_strconcat(SERVICE, request->method, NULL);
    Errand errand = {
        {call, request->method, call->urn}, path, request->acts ? SERVICE "Cancel" : NULL};
    g_autoptr(Rpc) rpc = plugin_send(&plugin->base, &errand, request->request, error);
    if (!rpc)
        return NULL;
    Refusal refusal = rpc_refusal(rpc);
    if (!is_providers_verdict(refusal.status))
        return plugin_reply(&plugin->base, &errand, rpc, request->reply, error);
    explain_refusal(&refusal, request, error);
    /* A change that was told to stop may have got anywhere. */
    if (error && request->acts && g_cancellable_is_cancelled(call->cancellable))
        (*error)->code = BELAY_ERROR_UNCERTAIN;
    return NULL;
}

gboolean pu_forgive_missing(GError **error)
{
    if (!g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED))
        return FALSE;
    g_clear_error(error);
    return TRUE;
}

Pu__Struct *pu_plugin_encode(const PuPlugin *plugin, const Value *map)
{
    return properties_encode(map, plugin->accepts);
}

Value *pu_decode(const Pu__Struct *properties, const Value *sent, GError **error)
{
    g_autoptr(Value) map = properties_decode(properties, 0, error);
    return map ? secrets_mark_like(map, sent) : NULL;
}

Value *pu_checked_properties(const Call *call, const Pu__Checked *reply, const Value *sent,
                             GError **error)
{
    Complaints complaints = {.call = call};
    for (gsize i = 0; i < reply->n_failures; i++)
        complaints_add(&complaints, SEVERITY_ERROR, reply->failures[i]->property,
                       reply->failures[i]->reason);
    return complaints_finish(&complaints, error) ? pu_decode(reply->properties, sent, error) : NULL;
}
