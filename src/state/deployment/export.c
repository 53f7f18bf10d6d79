#include "state/deployment/format.h"

#include "base/each.h"
#include "base/value_text.h"

static Value *encode_entry(const Entry *entry, const Cipher *cipher, gboolean reveal,
                           GError **error)
{
    g_autoptr(Value) resource = entry_to_value(entry);
    return deployment_record_encode(resource, cipher, reveal, error);
}

GBytes *deployment_export(const Snapshot *snapshot, const Cipher *cipher, gboolean reveal,
                          GError **error)
{
    g_auto(DeploymentParts) parts = {.resources = value_new_list(), .salt = cipher->salt};
    g_autoptr(GPtrArray) ordered = deployment_order(snapshot->entries);
    FOR_EACH (const Entry, entry, ordered) {
        Value *resource = encode_entry(entry, cipher, reveal, error);
        if (!resource)
            return NULL;
        value_list_take(parts.resources, resource);
    }
    FOR_EACH (const Operation, operation, snapshot->operations) {
        Value *resource = encode_entry(operation->entry, cipher, reveal, error);
        if (!resource)
            return NULL;
        deployment_take_operation(&parts, operation_kind_name(operation->kind), resource);
    }
    if (snapshot->extra &&
        !(parts.rest = deployment_value_encode(snapshot->extra, cipher, reveal, error)))
        return NULL;
    g_autoptr(Value) document = deployment_join(&parts);
    return value_to_text(document, TEXT_INDENTED);
}
