/* Values to and from the MessagePack of Terraform's protocol. Secret marks are not sent. */
#pragma once

#include "provider/terraform/shape.h"

/* msgpack-c reads no deeper. */
#define TF_WIRE_MAX_DEPTH 32

typedef Pb__Dynamic TfPacked;
void tf_packed_free(TfPacked *packed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TfPacked, tf_packed_free)

/* Takes `data`. */
TfPacked *tf_packed_new(gpointer data, gsize size);

/* `value` is canonical, as from tf_conform or tf_unpack, except that members may be absent. */
TfPacked *tf_pack(const TfShape *shape, const Value *value);
/* A canonical value, in which write-only attributes are null. NULL unpacks to null. */
Value *tf_unpack(const TfShape *shape, const TfPacked *packed, GError **error);

/* The type, in Terraform's JSON, under which a value of no fixed type is sent. */
Value *tf_type_of(const Value *value);
