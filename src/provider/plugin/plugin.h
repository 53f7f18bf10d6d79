/* A gRPC server in a child process: what Terraform's plugins and Pulumi's have in common. */
#pragma once

#include "base/child.h"
#include "provider/plugin/audience.h"
#include "provider/plugin/output.h"
#include "rpc/channel.h"

typedef struct {
    const char *name; /* For messages. Interned. */
    Audience *audience;
    Child process;
    PluginOutput *output; /* NULL for one that belay did not start. */
    Channel *channel;     /* For the owner to open, where the handshake says. */
} Plugin;

typedef struct {
    char **arguments;
    char **environment;
    const char *directory;
    LineFunc on_line; /* Its data is the plugin's audience. */
} PluginCommand;

/* One call. */
typedef struct {
    Hearer hearer;
    const char *path;
    /* The method that stops all that the plugin is doing, or NULL. Cancellation calls it, and
     * gives the plugin a few seconds to say how far it got. */
    const char *stop_path;
} Errand;

void plugin_init(Plugin *plugin, const char *name);
/* Kills it. */
void plugin_clear(Plugin *plugin);

/* Returns its handshake, the first line that it prints. */
char *plugin_start(Plugin *plugin, const PluginCommand *command, GCancellable *cancellable,
                   GError **error);
/* Whether its connection has ended. Does not block. */
gboolean plugin_is_dead(const Plugin *plugin);
/* For a second at most. */
void plugin_wait_for_exit(Plugin *plugin);

/* Both are safe on any thread. The first returns a call that has ended; the second, its reply, for
 * an auto_message variable. */
Rpc *plugin_send(Plugin *plugin, const Errand *errand, const ProtobufCMessage *request,
                 GError **error);
gpointer plugin_reply(Plugin *plugin, const Errand *errand, Rpc *rpc,
                      const ProtobufCMessageDescriptor *descriptor, GError **error);
