#include "state/deployment.h"

#include "base/error.h"
#include "base/input.h"
#include "resource/urn.h"
#include "state/deployment_value.h"
#include "state/entry_format.h"

static const char *const known_features[] = {
    "byteString",  "extensionParameterization", "hooks", "refreshBeforeUpdate",
    "replaceWith", "snippets-prototype",        "taint", "views",
    NULL,
};

json_t *deployment_parse(GBytes *content, GError **error)
{
    g_autoptr(GBytes) decoded = input_decode(content, error);
    if (!decoded)
        return NULL;
    gsize size = 0;
    const char *text = g_bytes_get_data(decoded, &size);
    if (size == 0) {
        fail(error, "it is empty");
        return NULL;
    }
    if (memchr(text, '\0', MIN(size, 4))) {
        fail(error, "it is binary, or UTF-16 with no byte order mark");
        return NULL;
    }
    json_error_t problem;
    json_t *json = json_loadb(text, size, JSON_REJECT_DUPLICATES, &problem);
    if (json)
        return json;
    /* What jansson quotes after this word may be secret. */
    char *quotation = strstr(problem.text, " near '");
    if (quotation)
        *quotation = '\0';
    fail(error, "invalid JSON at line %d, column %d: %s", problem.line, problem.column,
         json_error_code(&problem) == json_error_premature_end_of_input ? "it is cut short"
                                                                        : problem.text);
    return NULL;
}

gboolean deployment_check_version(const json_t *root, GError **error)
{
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (version != 3 && version != 4)
        return fail(error, "its \"version\" is not 3 or 4, which are the ones that belay reads");
    size_t i = 0;
    json_t *feature = NULL;
    json_array_foreach (json_object_get(root, "features"), i, feature) {
        const char *name = json_is_string(feature) ? json_string_value(feature) : "";
        if (!g_strv_contains(known_features, name))
            return fail(error, "it uses the feature \"%s\", which belay does not know", name);
    }
    return TRUE;
}

Value *deployment_decode(const Value *encoded, const Cipher *cipher, GError **error)
{
    Value *decoded = deployment_value_decode(encoded, cipher, error);
    const Value *secret_fields = value_get(value_get(decoded, OWN_KEY), SECRET_FIELDS_KEY);
    if (value_kind(secret_fields) == VALUE_MAP)
        value_assign(&decoded, value_merge(decoded, secret_fields));
    return decoded;
}

static Value *read_value(json_t *json, const Cipher *cipher, GError **error)
{
    g_autoptr(Value) raw = value_from_json(json, NULL, NULL, error);
    return raw ? deployment_decode(raw, cipher, error) : NULL;
}

static Entry *read_entry(json_t *json, const Cipher *cipher, GError **error)
{
    const char *urn = json_string_value(json_object_get(json, "urn"));
    if (!urn || !urn_is_valid(urn)) {
        fail(error, "\"urn\" must be of the form urn:pulumi:STACK::PROJECT::TYPE::NAME");
        return NULL;
    }
    g_autoptr(Value) resource = read_value(json, cipher, error);
    Entry *entry = resource ? entry_from_value(resource, error) : NULL;
    if (!entry)
        g_prefix_error(error, "%s: ", urn_name(urn));
    return entry;
}

static gboolean add_resource(Snapshot *snapshot, json_t *json, const Cipher *cipher, GError **error)
{
    Entry *entry = read_entry(json, cipher, error);
    if (entry)
        g_ptr_array_add(snapshot->entries, entry);
    return entry != NULL;
}

static gboolean add_operation(Snapshot *snapshot, json_t *json, const Cipher *cipher,
                              GError **error)
{
    OperationKind kind = OPERATION_CREATING;
    if (!operation_kind_parse(json_string_value(json_object_get(json, "type")), &kind))
        return fail(error, "\"type\" must be creating, updating, deleting or reading");
    Entry *entry = read_entry(json_object_get(json, "resource"), cipher, error);
    if (entry)
        snapshot_take_operation(snapshot, 0, kind, entry);
    return entry != NULL;
}

typedef gboolean (*AddFunc)(Snapshot *snapshot, json_t *json, const Cipher *cipher, GError **error);

/* Takes the list `field` out of `deployment`, and into `snapshot`. */
static gboolean move_list(json_t *deployment, const char *field, AddFunc add, Snapshot *snapshot,
                          const Cipher *cipher, GError **error)
{
    json_t *list = json_object_get(deployment, field);
    if (list && !json_is_array(list) && !json_is_null(list))
        return fail(error, "\"%s\" must be a list", field);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!add(snapshot, json_array_get(list, i), cipher, error)) {
            g_prefix_error(error, "%s[%zu]: ", field, i);
            return FALSE;
        }
    }
    json_object_del(deployment, field);
    return TRUE;
}

static json_t *find_deployment(json_t *root, GError **error)
{
    json_t *deployment = json_object_get(root, "deployment");
    if (!deployment)
        deployment = json_object_get(json_object_get(root, "checkpoint"), "latest");
    if (!json_is_object(deployment)) {
        fail(error, "it has no \"deployment\", so it is no export of belay or Pulumi");
        return NULL;
    }
    return deployment_check_version(root, error) ? deployment : NULL;
}

const char *deployment_salt(json_t *deployment)
{
    const char *type = NULL;
    const char *salt = NULL;
    json_unpack(deployment, "{s{ss s{ss}}}", "secrets_providers", "type", &type, "state", "salt",
                &salt);
    return g_strcmp0(type, "passphrase") == 0 ? salt : NULL;
}

Snapshot *deployment_import(GBytes *content, Vault *vault, GError **error)
{
    g_autoptr(json_t) root = deployment_parse(content, error);
    json_t *deployment = root ? find_deployment(root, error) : NULL;
    if (!deployment)
        return NULL;

    Cipher cipher = {vault, deployment_salt(deployment)};
    g_autoptr(Snapshot) snapshot = snapshot_new();
    if (!move_list(deployment, "resources", add_resource, snapshot, &cipher, error) ||
        !move_list(deployment, "pending_operations", add_operation, snapshot, &cipher, error))
        return NULL;
    if (json_is_array(json_object_get(root, "features")))
        json_object_set(deployment, "features", json_object_get(root, "features"));
    snapshot->extra = read_value(deployment, &cipher, error);
    if (!snapshot->extra)
        return NULL;
    /* A salt lets passphrases be tried against it, so it must not outlive a change of those. */
    if (cipher.salt)
        value_map_take(snapshot->extra, "secrets_providers", NULL);
    return g_steal_pointer(&snapshot);
}
