/* Values to and from the MessagePack of Terraform's protocol. Secret marks are not sent. */
#pragma once

#include "provider/terraform/value/shape.h"

/* msgpack-c reads no deeper. */
#define TF_WIRE_MAX_DEPTH 32

typedef Pb__Dynamic TfPacked;
void tf_packed_free(TfPacked *packed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TfPacked, tf_packed_free)

/* Takes `data`. */
TfPacked *tf_packed_new(gpointer data, gsize size);

/* A Value cannot tell a list from a tuple, nor a map from an object. So the types that a provider
 * gave to its dynamic values are kept beside them, in a table from Value to type. */
typedef GHashTable TfTypes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TfTypes, g_hash_table_unref)
TfTypes *tf_types_new(void);
void tf_types_add(TfTypes *types, const Value *value, const Value *type);
/* The type in `types`, or else the one that Terraform would give to a literal. */
Value *tf_type_of(TfTypes *types, const Value *value);

/* `value` is canonical, as from tf_conform or tf_unpack, except that members may be absent.
 * `types` may be NULL throughout. */
TfPacked *tf_pack(const TfShape *shape, const Value *value, TfTypes *types);
/* A canonical value, in which write-only attributes are null. NULL unpacks to null. Adds to
 * `types`. */
Value *tf_unpack(const TfShape *shape, const TfPacked *packed, TfTypes *types, GError **error);
