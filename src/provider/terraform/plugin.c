#include "provider/terraform/plugin.h"

#include "base/error.h"
#include "provider/plugin/environment.h"
#include "provider/terraform/log.h"
#include "rpc/address.h"

#include <string.h>
#include <unistd.h>

#define MAGIC_COOKIE "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"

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
    plugin->base.channel = channel_new(address, error);
    if (!plugin->base.channel)
        return FALSE;
    /* Now nobody else can connect, and a plugin that is killed leaves nothing behind. */
    if (is_unix)
        unlink(parts[3]);
    /* What a plugin prints from here on comes by this stream, and blocks it if nobody reads. */
    channel_notify(plugin->base.channel, "/plugin.GRPCStdio/StreamStdio");
    return TRUE;
}

static GStrv environment_for(const char *name)
{
    GStrv environment = plugin_environment();
    environment = g_environ_setenv(environment, "TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE, TRUE);
    environment = g_environ_setenv(environment, "PLUGIN_PROTOCOL_VERSIONS", "5,6", TRUE);

    /* By default a plugin spends half of its time on trace logs. */
    g_autofree char *upper = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
    g_autofree char *own_level = g_strconcat("TF_LOG_PROVIDER_", upper, NULL);
    environment = g_environ_setenv(environment, own_level, "info", FALSE);
    return g_environ_setenv(environment, "TF_LOG_SDK", "off", FALSE);
}

TfPlugin *tf_plugin_new(const char *program, const char *source, const char *directory,
                        GCancellable *cancellable, GError **error)
{
    g_autoptr(TfPlugin) plugin = g_new0(TfPlugin, 1);
    plugin_init(&plugin->base, source);
    g_auto(GStrv) environment = environment_for(strrchr(source, '/') + 1);
    PluginCommand command = {(char *[]){(char *)program, NULL}, environment, directory,
                             tf_log_line};
    g_autofree char *handshake = plugin_start(&plugin->base, &command, cancellable, error);
    if (handshake && connect_as_told(plugin, handshake, error))
        return g_steal_pointer(&plugin);
    if (handshake)
        g_prefix_error(error, "cannot use the plugin %s: ", source);
    return NULL;
}

void tf_plugin_free(TfPlugin *plugin)
{
    if (plugin->base.channel) {
        channel_notify(plugin->base.channel, "/plugin.GRPCController/Shutdown");
        plugin_wait_for_exit(&plugin->base);
    }
    plugin_clear(&plugin->base);
    g_free(plugin);
}

gpointer tf_plugin_call(TfPlugin *plugin, const Call *call, TfMethod method, const char *type,
                        const ProtobufCMessage *request, GError **error)
{
    g_autofree char *path = method_path(plugin, method);
    g_autofree char *stop_path = method == TF_APPLY ? method_path(plugin, TF_STOP) : NULL;
    Errand errand = {{call, method_name(plugin, method), type ? type : ""}, path, stop_path};
    g_autoptr(Rpc) rpc = plugin_send(&plugin->base, &errand, request, error);
    return rpc ? plugin_reply(&plugin->base, &errand, rpc, methods[method].reply, error) : NULL;
}
