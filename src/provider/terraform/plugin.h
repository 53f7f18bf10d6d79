/* One running plugin, and calls to it in whichever protocol it speaks. Safe on any thread. */
#pragma once

#include "provider/plugin/plugin.h"
#include "provider/terraform/plugin.pb-c.h"

typedef struct {
    Plugin base;
    guint protocol; /* 5 or 6. */
} TfPlugin;

typedef enum {
    TF_GET_SCHEMA,
    TF_GET_IDENTITY_SCHEMAS,
    TF_VALIDATE_PROVIDER,
    TF_CONFIGURE,
    TF_VALIDATE_RESOURCE,
    TF_VALIDATE_DATA_SOURCE,
    TF_UPGRADE_STATE,
    TF_UPGRADE_IDENTITY,
    TF_READ,
    TF_PLAN,
    TF_APPLY,
    TF_IMPORT,
    TF_READ_DATA_SOURCE,
    TF_STOP,
} TfMethod;

/* `source` is the provider's, such as "hashicorp/aws". */
TfPlugin *tf_plugin_new(const char *program, const char *source, const char *directory,
                        GCancellable *cancellable, GError **error);
void tf_plugin_free(TfPlugin *plugin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TfPlugin, tf_plugin_free)

/* The reply, for an auto_message variable; its diagnostics are for the caller to read. `type` is
 * the resource or data source concerned, or NULL.
 *
 * Cancelling TF_APPLY asks the plugin to stop all that it is doing, and gives it a few seconds to
 * say how far it got. */
gpointer tf_plugin_call(TfPlugin *plugin, const Call *call, TfMethod method, const char *type,
                        const ProtobufCMessage *request, GError **error);
