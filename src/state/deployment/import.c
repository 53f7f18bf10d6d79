#include "state/deployment/format.h"

#include "base/error.h"
#include "base/value_text.h"
#include "resource/urn.h"

static Entry *read_entry(const Value *encoded, const Cipher *cipher, GError **error)
{
    const char *urn = value_string(value_get(encoded, "urn"));
    if (!urn || !urn_is_valid(urn)) {
        fail(error, "\"urn\" must be of the form urn:pulumi:STACK::PROJECT::TYPE::NAME");
        return NULL;
    }
    g_autoptr(Value) resource = deployment_record_decode(encoded, cipher, error);
    Entry *entry = resource ? entry_from_value(resource, error) : NULL;
    if (!entry)
        g_prefix_error(error, "%s: ", urn_name(urn));
    return entry;
}

static gboolean add_resource(Snapshot *snapshot, const Value *item, const Cipher *cipher,
                             GError **error)
{
    Entry *entry = read_entry(item, cipher, error);
    if (entry)
        g_ptr_array_add(snapshot->entries, entry);
    return entry != NULL;
}

static gboolean add_operation(Snapshot *snapshot, const Value *item, const Cipher *cipher,
                              GError **error)
{
    OperationKind kind = OPERATION_CREATING;
    if (!operation_kind_parse(value_string(value_get(item, "type")), &kind))
        return fail(error, "\"type\" must be creating, updating, deleting or reading");
    Entry *entry = read_entry(value_get(item, "resource"), cipher, error);
    if (entry)
        snapshot_take_operation(snapshot, 0, kind, entry);
    return entry != NULL;
}

typedef gboolean (*AddFunc)(Snapshot *snapshot, const Value *item, const Cipher *cipher,
                            GError **error);

static gboolean add_each(Snapshot *snapshot, const char *field, const Value *list, AddFunc add,
                         const Cipher *cipher, GError **error)
{
    for (guint i = 0; i < value_count(list); i++) {
        if (!add(snapshot, value_at(list, i), cipher, error)) {
            g_prefix_error(error, "%s[%u]: ", field, i);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_parts(GBytes *content, DeploymentParts *out_parts, GError **error)
{
    g_autoptr(Value) document = value_from_text(content, EXPORT_WRAPPING, error);
    if (!document)
        return FALSE;
    const Value *deployment = value_get(document, "deployment");
    if (!deployment)
        deployment = value_get(value_get(document, "checkpoint"), "latest");
    if (value_kind(deployment) != VALUE_MAP)
        return fail(error, "it has no \"deployment\", so it is no export of belay or Pulumi");
    return deployment_split(document, deployment, out_parts, error);
}

Snapshot *deployment_import(GBytes *content, Vault *vault, GError **error)
{
    g_auto(DeploymentParts) parts = {0};
    if (!read_parts(content, &parts, error))
        return NULL;
    Cipher cipher = {vault, parts.salt};
    g_autoptr(Snapshot) snapshot = snapshot_new();
    if (!add_each(snapshot, RESOURCES_KEY, parts.resources, add_resource, &cipher, error) ||
        !add_each(snapshot, OPERATIONS_KEY, parts.operations, add_operation, &cipher, error))
        return NULL;
    snapshot->extra = deployment_record_decode(parts.rest, &cipher, error);
    return snapshot->extra ? g_steal_pointer(&snapshot) : NULL;
}
