/* One running Pulumi provider plugin, and calls to it. Safe on any thread once it is configured. */
#pragma once

#include "provider/plugin/plugin.h"
#include "provider/pulumi/installation.h"
#include "resource/urn.h"
#include "rpc/pulumi/engine_service.h"
#include "rpc/pulumi/properties.h"
#include "rpc/pulumi/provider.pb-c.h"

typedef struct {
    Plugin base;
    EngineService service;
    Server *engine; /* Where it sends its log. */

    /* Settled by the handshake, or else by Configure. */
    gboolean has_shaken_hands;
    gboolean supports_preview; /* Otherwise Create and Update act, even when asked to preview. */
    Accepts accepts;
} PuPlugin;

/* `config` is what a dynamic provider will be configured with, or NULL. */
PuPlugin *pu_plugin_new(const Installation *installation, const Project *project,
                        const Value *config, GCancellable *cancellable, GError **error);
void pu_plugin_free(PuPlugin *plugin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PuPlugin, pu_plugin_free)

typedef struct {
    const char *method; /* "Check" */
    const ProtobufCMessage *request;
    const ProtobufCMessageDescriptor *reply;
    gboolean acts; /* It changes an object, so cancellation asks the plugin to stop and report. */
    Pu__InitFailed **out_leftover; /* If set, gets what a failure says that it has left behind. */
} PuRequest;

/* The reply, for an auto_message variable. A method that the plugin lacks fails with
 * G_IO_ERROR_NOT_SUPPORTED. */
gpointer pu_plugin_call(PuPlugin *plugin, const Call *call, const PuRequest *request,
                        GError **error);
/* Whether `*error` only says that the method is missing, in which case this clears it. */
gboolean pu_forgive_missing(GError **error);

/* For an auto_message variable. */
Pu__Struct *pu_plugin_encode(const PuPlugin *plugin, const Value *map);
/* Secret wherever `sent` is, since a plugin may not have been shown the marks. */
Value *pu_decode(const Pu__Struct *properties, const Value *sent, GError **error);
/* The properties of a reply that has no failures; those become complaints. */
Value *pu_checked_properties(const Call *call, const Pu__Checked *reply, const Value *sent,
                             GError **error);

/* Says in a request which resource it is about. */
#define PU_ADDRESS(request, call)                                                         \
    ((request).urn = (char *)(call)->urn, (request).name = (char *)urn_name((call)->urn), \
     (request).type = (char *)(call)->type)
