#include "provider/plugin/plugin.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/secrets.h"

#include <signal.h>

#define START_SECONDS 60
#define STOP_GRACE (5 * G_TIME_SPAN_SECOND)
#define EXIT_GRACE G_TIME_SPAN_SECOND

void plugin_init(Plugin *plugin, const char *name)
{
    *plugin = (Plugin){.name = intern(name), .audience = audience_new()};
}

void plugin_clear(Plugin *plugin)
{
    g_clear_pointer(&plugin->channel, channel_free);
    if (plugin->output) {
        g_clear_pointer(&plugin->output, plugin_output_free);
        child_signal_group(&plugin->process, SIGKILL);
        child_finish(&plugin->process);
    }
    g_clear_pointer(&plugin->audience, audience_free);
}

gboolean plugin_is_dead(const Plugin *plugin)
{
    return channel_is_closed(plugin->channel);
}

void plugin_wait_for_exit(Plugin *plugin)
{
    plugin_output_wait_for_end(plugin->output, g_get_monotonic_time() + EXIT_GRACE);
}

static void fail_as_exited(Plugin *plugin, BelayError code, const char *when, GError **error)
{
    plugin_wait_for_exit(plugin);
    g_autofree char *words = plugin_output_last_words(plugin->output);
    fail_with(error, code, "the plugin %s exited %s%s%s", plugin->name, when, *words ? ":\n" : "",
              words);
}

char *plugin_start(Plugin *plugin, const PluginCommand *command, GCancellable *cancellable,
                   GError **error)
{
    Child *process = &plugin->process;
    if (!child_start(process, command->arguments, command->directory, command->environment, error))
        return NULL;
    plugin->output = plugin_output_new(process->output_fd, process->error_fd, command->on_line,
                                       plugin->audience);

    gint64 deadline = deadline_after(START_SECONDS);
    char *handshake = plugin_output_first_line(plugin->output, cancellable, deadline);
    if (handshake)
        return handshake;
    if (g_cancellable_is_cancelled(cancellable))
        fail(error, "cancelled");
    else if (g_get_monotonic_time() >= deadline)
        fail(error, "the plugin %s did not start within %d s", plugin->name, START_SECONDS);
    else
        fail_as_exited(plugin, BELAY_ERROR_FAILED, "as it started", error);
    return NULL;
}

static gboolean await(Plugin *plugin, const Errand *errand, Rpc *rpc, GError **error)
{
    const Call *call = errand->hearer.call;
    if (rpc_wait(rpc, call->cancellable, call->deadline))
        return TRUE;
    if (!g_cancellable_is_cancelled(call->cancellable))
        return fail_with(error, BELAY_ERROR_UNCERTAIN, "timed out waiting for the plugin %s",
                         plugin->name);
    if (errand->stop_path) {
        channel_notify(plugin->channel, errand->stop_path);
        if (rpc_wait(rpc, NULL, g_get_monotonic_time() + STOP_GRACE))
            return TRUE;
    }
    return fail_with(error, BELAY_ERROR_UNCERTAIN, "cancelled");
}

Rpc *plugin_send(Plugin *plugin, const Errand *errand, const ProtobufCMessage *request,
                 GError **error)
{
    if (g_cancellable_is_cancelled(errand->hearer.call->cancellable)) {
        fail(error, "cancelled");
        return NULL;
    }
    audience_join(plugin->audience, &errand->hearer);
    g_autoptr(Rpc) rpc = rpc_start(plugin->channel, errand->path, request);
    gboolean ended = await(plugin, errand, rpc, error);
    if (plugin->output)
        plugin_output_flush(plugin->output);
    audience_leave(plugin->audience, &errand->hearer);
    return ended ? g_steal_pointer(&rpc) : NULL;
}

gpointer plugin_reply(Plugin *plugin, const Errand *errand, Rpc *rpc,
                      const ProtobufCMessageDescriptor *descriptor, GError **error)
{
    g_autoptr(GError) cause = NULL;
    gpointer reply = rpc_reply(rpc, descriptor, &cause);
    if (reply)
        return reply;
    if (cause->domain == BELAY_ERROR && plugin->output && plugin_is_dead(plugin)) {
        fail_as_exited(plugin, cause->code, "unexpectedly", error);
        return NULL;
    }
    g_autofree char *masked = secrets_mask(cause->message);
    g_set_error(error, cause->domain, cause->code, "the plugin %s failed in %s: %s", plugin->name,
                errand->hearer.method, masked);
    return NULL;
}
