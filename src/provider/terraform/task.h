/* What every operation of a Terraform provider starts from. */
#pragma once

#include "provider/terraform/complaints.h"
#include "provider/terraform/schema.h"
#include "provider/terraform/value/wire.h"

typedef struct {
    Provider base;
    TfSchema *schema;
    TfPlugin *plugin;
    GMutex lock;
    GHashTable *faultless; /* A digest of each validation that drew no complaint. Locked. */
} TfProvider;

typedef struct {
    TfProvider *provider;
    const Call *call;
    const TfType *type;
    const TfShape *shape; /* The type's. */
    char *name;           /* The type's, as protobuf-c wants it. */
    Pb__ClientCapabilities *capabilities;
} TfTask;

gboolean tf_task_init(TfTask *task, Provider *provider, const Call *call, MemberKind kind,
                      GError **error);

/* As tf_plugin_call. */
gpointer tf_task_call(const TfTask *task, TfMethod method, const ProtobufCMessage *request,
                      GError **error);
/* Passes on the reply's diagnostics. Whether there is a reply, and it has no errors. */
#define tf_task_accepts(task, reply, error) \
    tf_reply_is_ok((reply), (task)->call, (task)->shape, (error))

/* `method` is TF_VALIDATE_RESOURCE or TF_VALIDATE_DATA_SOURCE. A validation judges only its
 * request, so one that has drawn no complaint is not sent to this provider again. */
gboolean tf_task_validate(const TfTask *task, TfMethod method, const Value *config, GError **error);
