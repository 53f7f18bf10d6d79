#include "provider/terraform/plugin.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/secrets.h"
#include "provider/terraform/output.h"
#include "provider/terraform/process.h"
#include "rpc/address.h"
#include "rpc/channel.h"

#include <string.h>
#include <unistd.h>

#define START_SECONDS 60
#define STOP_GRACE (5 * G_TIME_SPAN_SECOND)
#define EXIT_GRACE G_TIME_SPAN_SECOND

struct TfPlugin {
    const char *source;
    TfProcess *process;
    TfOutput *output;
    Channel *channel;
    guint protocol;
};

static const struct {
    const ProtobufCMessageDescriptor *reply;
    const char *name;
    const char *name_in_5; /* Where it differs. */
} methods[] = {
    [TF_GET_SCHEMA] = {&pb__schema_reply__descriptor, "GetProviderSchema", "GetSchema"},
    [TF_GET_IDENTITY_SCHEMAS] = {&pb__identity_schemas_reply__descriptor,
                                 "GetResourceIdentitySchemas", NULL},
    [TF_VALIDATE_PROVIDER] = {&pb__validate_provider_reply__descriptor, "ValidateProviderConfig",
                              "PrepareProviderConfig"},
    [TF_CONFIGURE] = {&pb__diagnostics_reply__descriptor, "ConfigureProvider", "Configure"},
    [TF_VALIDATE_RESOURCE] = {&pb__diagnostics_reply__descriptor, "ValidateResourceConfig",
                              "ValidateResourceTypeConfig"},
    [TF_VALIDATE_DATA_SOURCE] = {&pb__diagnostics_reply__descriptor, "ValidateDataResourceConfig",
                                 "ValidateDataSourceConfig"},
    [TF_UPGRADE_STATE] = {&pb__state_reply__descriptor, "UpgradeResourceState", NULL},
    [TF_UPGRADE_IDENTITY] = {&pb__identity_reply__descriptor, "UpgradeResourceIdentity", NULL},
    [TF_READ] = {&pb__read_reply__descriptor, "ReadResource", NULL},
    [TF_PLAN] = {&pb__plan_reply__descriptor, "PlanResourceChange", NULL},
    [TF_APPLY] = {&pb__apply_reply__descriptor, "ApplyResourceChange", NULL},
    [TF_IMPORT] = {&pb__import_reply__descriptor, "ImportResourceState", NULL},
    [TF_READ_DATA_SOURCE] = {&pb__state_reply__descriptor, "ReadDataSource", NULL},
    [TF_STOP] = {NULL, "StopProvider", "Stop"},
};

static const char *method_name(const TfPlugin *plugin, TfMethod method)
{
    const char *name_in_5 = methods[method].name_in_5;
    return plugin->protocol == 5 && name_in_5 ? name_in_5 : methods[method].name;
}

static char *method_path(const TfPlugin *plugin, TfMethod method)
{
    return g_strdup_printf("/tfplugin%u.Provider/%s", plugin->protocol,
                           method_name(plugin, method));
}

static void fail_as_exited(TfPlugin *plugin, BelayError code, const char *when, GError **error)
{
    tf_output_wait_for_end(plugin->output, g_get_monotonic_time() + EXIT_GRACE);
    g_autofree char *words = tf_output_last_words(plugin->output);
    fail_with(error, code, "the plugin %s exited %s%s%s", plugin->source, when, *words ? ":\n" : "",
              words);
}

/* The handshake is 1|PROTOCOL|NETWORK|ADDRESS|grpc|CERTIFICATE. */
static gboolean connect_as_told(TfPlugin *plugin, const char *handshake, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(handshake, "|", -1);
    if (g_strv_length(parts) < 4 || !g_str_equal(parts[0], "1"))
        return fail(error, "it printed \"%.200s\" in place of a handshake", handshake);
    plugin->protocol = g_ascii_strtoull(parts[1], NULL, 10);
    if ((plugin->protocol != 5 && plugin->protocol != 6) || g_strcmp0(parts[4], "grpc") != 0)
        return fail(error, "it speaks protocol %.20s, and belay speaks 5 and 6", parts[1]);

    gboolean is_unix = g_str_equal(parts[2], "unix");
    g_autofree char *address = g_strconcat(is_unix ? ADDRESS_UNIX_PREFIX : "", parts[3], NULL);
    plugin->channel = channel_new(address, error);
    if (!plugin->channel)
        return FALSE;
    /* Now nobody else can connect, and a plugin that is killed leaves nothing behind. */
    if (is_unix)
        unlink(parts[3]);
    /* What a plugin prints from here on comes by this stream, and blocks it if nobody reads. */
    channel_notify(plugin->channel, "/plugin.GRPCStdio/StreamStdio");
    return TRUE;
}

static gboolean shake_hands(TfPlugin *plugin, GCancellable *cancellable, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + START_SECONDS * G_TIME_SPAN_SECOND;
    g_autofree char *handshake = tf_output_first_line(plugin->output, cancellable, deadline);
    if (handshake && connect_as_told(plugin, handshake, error))
        return TRUE;
    if (handshake)
        g_prefix_error(error, "cannot use the plugin %s: ", plugin->source);
    else if (g_cancellable_is_cancelled(cancellable))
        fail(error, "cancelled");
    else if (g_get_monotonic_time() >= deadline)
        fail(error, "the plugin %s did not start within %d s", plugin->source, START_SECONDS);
    else
        fail_as_exited(plugin, BELAY_ERROR_FAILED, "as it started", error);
    return FALSE;
}

TfPlugin *tf_plugin_new(const char *program, const char *source, const char *directory,
                        GCancellable *cancellable, GError **error)
{
    TfProcess *process = tf_process_new(program, strrchr(source, '/') + 1, directory, error);
    if (!process)
        return NULL;
    g_autoptr(TfPlugin) plugin = g_new0(TfPlugin, 1);
    plugin->source = intern(source);
    plugin->process = process;
    plugin->output = tf_output_new(process->output, process->errors);
    return shake_hands(plugin, cancellable, error) ? g_steal_pointer(&plugin) : NULL;
}

void tf_plugin_free(TfPlugin *plugin)
{
    if (plugin->channel) {
        channel_notify(plugin->channel, "/plugin.GRPCController/Shutdown");
        tf_output_wait_for_end(plugin->output, g_get_monotonic_time() + EXIT_GRACE);
        channel_free(plugin->channel);
    }
    tf_output_free(plugin->output);
    tf_process_free(plugin->process);
    g_free(plugin);
}

guint tf_plugin_protocol(const TfPlugin *plugin)
{
    return plugin->protocol;
}

gboolean tf_plugin_is_dead(TfPlugin *plugin)
{
    return channel_is_closed(plugin->channel);
}

static gboolean await(TfPlugin *plugin, const Call *call, TfMethod method, Rpc *rpc, GError **error)
{
    if (rpc_wait(rpc, call->cancellable, call->deadline))
        return TRUE;
    if (!g_cancellable_is_cancelled(call->cancellable))
        return fail_with(error, BELAY_ERROR_UNCERTAIN, "timed out waiting for the plugin %s",
                         plugin->source);
    if (method == TF_APPLY) {
        g_autofree char *stop = method_path(plugin, TF_STOP);
        channel_notify(plugin->channel, stop);
        if (rpc_wait(rpc, NULL, g_get_monotonic_time() + STOP_GRACE))
            return TRUE;
    }
    return fail_with(error, BELAY_ERROR_UNCERTAIN, "cancelled");
}

static gpointer read_reply(TfPlugin *plugin, TfMethod method, Rpc *rpc, GError **error)
{
    g_autoptr(GError) cause = NULL;
    gpointer reply = rpc_reply(rpc, methods[method].reply, &cause);
    if (reply)
        return reply;
    if (cause->domain == BELAY_ERROR && tf_plugin_is_dead(plugin)) {
        fail_as_exited(plugin, cause->code, "unexpectedly", error);
        return NULL;
    }
    g_autofree char *masked = secrets_mask(cause->message);
    g_set_error(error, cause->domain, cause->code, "the plugin %s failed in %s: %s", plugin->source,
                method_name(plugin, method), masked);
    return NULL;
}

gpointer tf_plugin_call(TfPlugin *plugin, const Call *call, TfMethod method, const char *type,
                        const ProtobufCMessage *request, GError **error)
{
    if (g_cancellable_is_cancelled(call->cancellable)) {
        fail(error, "cancelled");
        return NULL;
    }
    TfListener listener = {call, method_name(plugin, method), type};
    g_autofree char *path = method_path(plugin, method);

    tf_output_listen(plugin->output, &listener);
    g_autoptr(Rpc) rpc = rpc_start(plugin->channel, path, request);
    gboolean ended = await(plugin, call, method, rpc, error);
    tf_output_unlisten(plugin->output, &listener);
    return ended ? read_reply(plugin, method, rpc, error) : NULL;
}
