/* A resource as Terraform's protocol carries it, and as belay stores it.
 *
 * Object.private_state has:
 *     version, schema             the provider and schema versions that wrote the outputs
 *     private                     the provider's own bytes, in base64
 *     identity, identitySchema    the resource's identity, and the version of its schema
 *     layout                      see layout.h
 *     checkedBy                   the provider version that validated the inputs */
#pragma once

#include "provider/terraform/task.h"

typedef struct {
    Value *state;   /* Canonical; NULL or null when there is no object. */
    TfTypes *types; /* NULL unless the schema has dynamic attributes. */
    ProtobufCBinaryData private_data;
    Pb__Identity *identity; /* Packed; may be NULL. */
} TfInstance;

void tf_instance_clear(TfInstance *instance);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TfInstance, tf_instance_clear)

/* From the parts of a reply. The state is marked as by tf_mark_state, with `marked` as source. */
gboolean tf_instance_receive(TfInstance *instance, const TfTask *task, const TfPacked *state,
                             ProtobufCBinaryData private_data, const Pb__Identity *identity,
                             const Value *marked, GError **error);

/* Has the provider upgrade `object` if another version wrote it. NULL leaves `instance` empty. */
gboolean tf_instance_load(TfInstance *instance, const TfTask *task, const Object *object,
                          GError **error);
/* Sets all but the inputs. `old`, which may be NULL, lends its id to a resource that has none. */
void tf_instance_store(const TfInstance *instance, const TfTask *task, const Object *old,
                       Object *out_object);

/* The private bytes, the identity and the layout, as a map of the keys above; and back, once the
 * state has been set. */
Value *tf_instance_extras(const TfInstance *instance, const TfTask *task);
void tf_instance_restore_extras(TfInstance *instance, const TfTask *task, const Value *extras);

/* Whether the provider, at its present version, has accepted the object's inputs. */
gboolean tf_object_is_checked(const Object *object, const TfTask *task);
void tf_object_set_checked(Object *object, const TfTask *task);
