#include "provider/terraform/instance.h"

#include "base/error.h"
#include "base/secrets.h"
#include "base/value_json.h"
#include "provider/terraform/value/conform.h"
#include "provider/terraform/value/layout.h"
#include "provider/terraform/value/marks.h"

#include <string.h>

static Value *bytes_to_value(ProtobufCBinaryData bytes)
{
    g_autofree char *text = bytes.len ? g_base64_encode(bytes.data, bytes.len) : NULL;
    return text ? value_new_string(text) : NULL;
}

static ProtobufCBinaryData bytes_from_value(const Value *value)
{
    ProtobufCBinaryData bytes = {0};
    if (value_string(value))
        bytes.data = g_base64_decode(value_string(value), &bytes.len);
    return bytes;
}

/* Takes `packed`, which may be NULL. */
static void set_identity(TfInstance *instance, TfPacked *packed)
{
    if (instance->identity)
        tf_packed_free(instance->identity->data);
    g_clear_pointer(&instance->identity, g_free);
    if (!packed)
        return;
    instance->identity = g_new(Pb__Identity, 1);
    pb__identity__init(instance->identity);
    instance->identity->data = packed;
}

static void copy_identity(TfInstance *instance, const Pb__Identity *identity)
{
    ProtobufCBinaryData bytes = {0};
    if (identity && identity->data)
        bytes = identity->data->msgpack;
    set_identity(instance,
                 bytes.len ? tf_packed_new(g_memdup2(bytes.data, bytes.len), bytes.len) : NULL);
}

void tf_instance_clear(TfInstance *instance)
{
    value_unref(instance->state);
    g_clear_pointer(&instance->types, g_hash_table_unref);
    g_free(instance->private_data.data);
    set_identity(instance, NULL);
}

static void reset_types(TfInstance *instance, const TfTask *task)
{
    g_clear_pointer(&instance->types, g_hash_table_unref);
    if (tf_shape_holds(task->shape, TF_UNTYPED))
        instance->types = tf_types_new();
}

static gboolean receive_state(TfInstance *instance, const TfTask *task, const TfPacked *packed,
                              const Value *marked, GError **error)
{
    reset_types(instance, task);
    g_autoptr(Value) state = tf_unpack(task->shape, packed, instance->types, error);
    if (state)
        value_assign(&instance->state, tf_mark_state(task->shape, state, marked));
    return state != NULL;
}

gboolean tf_instance_receive(TfInstance *instance, const TfTask *task, const TfPacked *state,
                             ProtobufCBinaryData private_data, const Pb__Identity *identity,
                             const Value *marked, GError **error)
{
    instance->private_data =
        (ProtobufCBinaryData){private_data.len, g_memdup2(private_data.data, private_data.len)};
    copy_identity(instance, identity);
    return receive_state(instance, task, state, marked, error);
}

Value *tf_instance_extras(const TfInstance *instance, const TfTask *task)
{
    const TfType *type = task->type;
    Value *extras = value_new_map();
    value_map_take(extras, "private", bytes_to_value(instance->private_data));
    value_map_take(extras, "layout", tf_layout_of(task->shape, instance->state, instance->types));
    g_autoptr(Value) identity =
        type->identity && instance->identity
            ? tf_unpack(type->identity, instance->identity->data, NULL, NULL)
            : NULL;
    if (!value_is_unset(identity)) {
        value_map_take(extras, "identity", secrets_mark_copies(identity));
        value_map_take(extras, "identitySchema", value_new_int(type->identity_version));
    }
    return extras;
}

void tf_instance_restore_extras(TfInstance *instance, const TfTask *task, const Value *extras)
{
    const Value *identity = value_get(extras, "identity");
    instance->private_data = bytes_from_value(value_get(extras, "private"));
    reset_types(instance, task);
    tf_layout_add_types(value_get(extras, "layout"), instance->state, instance->types);
    if (identity && task->type->identity)
        set_identity(instance, tf_pack(task->type->identity, identity, NULL));
}

static gpointer request_upgrade(const TfTask *task, TfMethod method, gint64 version,
                                const Value *stored, GError **error)
{
    g_autofree char *json = value_dump(stored);
    Pb__RawState raw = PB__RAW_STATE__INIT;
    raw.json = (ProtobufCBinaryData){strlen(json), (uint8_t *)json};
    Pb__UpgradeRequest request = PB__UPGRADE_REQUEST__INIT;
    request.type = task->name;
    request.version = version;
    request.raw = &raw;
    return tf_task_call(task, method, &request.base, error);
}

static gboolean upgrade_identity(TfInstance *instance, const TfTask *task, const Value *extras,
                                 GError **error)
{
    gint64 version = value_int(value_get(extras, "identitySchema"));
    if (!instance->identity || version == task->type->identity_version)
        return TRUE;
    auto_message Pb__IdentityReply *reply =
        request_upgrade(task, TF_UPGRADE_IDENTITY, version, value_get(extras, "identity"), error);
    if (!tf_task_accepts(task, reply, error))
        return FALSE;
    copy_identity(instance, reply->identity);
    return TRUE;
}

static gboolean upgrade_state(TfInstance *instance, const TfTask *task, const Object *object,
                              gint64 version, GError **error)
{
    const Value *writer = value_get(object->private_state, "version");
    if (version > task->type->version)
        return fail(error,
                    "its state was written by version %s of the provider, whose schema is newer "
                    "than that of version %s; install the newer version",
                    value_string(writer) ? value_string(writer) : "?",
                    task->provider->base.version);

    /* A state from elsewhere can only be taken to have today's layout. */
    g_autoptr(Value) layout = writer ? value_ref(value_get(object->private_state, "layout"))
                                     : tf_layout_of(task->shape, object->outputs, NULL);
    g_autoptr(Value) raw = tf_layout_restore(layout, object->outputs);
    auto_message Pb__StateReply *reply =
        request_upgrade(task, TF_UPGRADE_STATE, version, raw, error);
    if (!tf_task_accepts(task, reply, error) ||
        !receive_state(instance, task, reply->state, object->outputs, error))
        return FALSE;
    return !value_is_unset(instance->state) ||
           fail(error, "the provider upgraded its state to null");
}

static gboolean is_this_version(const Object *object, const char *key, const TfTask *task)
{
    const char *version = value_string(value_get(object->private_state, key));
    return g_strcmp0(version, task->provider->base.version) == 0;
}

gboolean tf_instance_load(TfInstance *instance, const TfTask *task, const Object *object,
                          GError **error)
{
    if (!object)
        return TRUE;
    const Value *schema = value_get(object->private_state, "schema");
    gint64 version = schema ? value_int(schema) : task->type->version;
    gboolean is_current =
        version == task->type->version && is_this_version(object, "version", task);
    instance->state = tf_conform_state(task->shape, object->outputs);
    tf_instance_restore_extras(instance, task, object->private_state);
    if (!is_current && !upgrade_state(instance, task, object, version, error))
        return FALSE;
    return upgrade_identity(instance, task, object->private_state, error);
}

/* A made-up id is unique, since the engine takes equal ids as a sign of one object. */
static char *choose_id(const TfInstance *instance, const TfTask *task, const Object *old)
{
    const TfShape *shape = tf_shape_child(task->shape, "id", 0);
    g_autofree char *id = value_scalar_text(value_get(instance->state, "id"));
    if (id && *id && shape && !(shape->traits & TF_SENSITIVE))
        return g_steal_pointer(&id);
    return old && old->id ? g_strdup(old->id) : g_uuid_string_random();
}

void tf_instance_store(const TfInstance *instance, const TfTask *task, const Object *old,
                       Object *out_object)
{
    Value *notes = tf_instance_extras(instance, task);
    value_map_take(notes, "version", value_new_string(task->provider->base.version));
    value_map_take(notes, "schema", value_new_int(task->type->version));

    if (old)
        value_map_take(notes, "checkedBy", value_ref(value_get(old->private_state, "checkedBy")));
    out_object->id = choose_id(instance, task, old);
    out_object->outputs = value_ref(instance->state);
    out_object->private_state = notes;
}

gboolean tf_object_is_checked(const Object *object, const TfTask *task)
{
    return is_this_version(object, "checkedBy", task);
}

void tf_object_set_checked(Object *object, const TfTask *task)
{
    value_map_take(object->private_state, "checkedBy",
                   value_new_string(task->provider->base.version));
}
