/* The shape of a provider's values: its types, attributes and blocks as one tree.
 *
 * Throughout belay a block of which only one is allowed is an object, or null. It is a list only
 * on the wire. */
#pragma once

#include "base/value.h"
#include "provider/terraform/plugin.pb-c.h"

typedef enum {
    TF_STRING,
    TF_NUMBER,
    TF_BOOL,
    TF_DYNAMIC,
    TF_LIST,
    TF_SET,
    TF_MAP,
    TF_TUPLE,
    TF_OBJECT,
} TfKind;

typedef enum {
    TF_REQUIRED = 1 << 0,
    TF_OPTIONAL = 1 << 1,
    TF_COMPUTED = 1 << 2,
    TF_SENSITIVE = 1 << 3,
    TF_WRITE_ONLY = 1 << 4,
    TF_BLOCK = 1 << 5,   /* Its collection is empty, never null. */
    TF_GROUP = 1 << 6,   /* A block that is there even when it is not written. */
    TF_SINGLE = 1 << 7,  /* A list or set of at most one block. */
    TF_NESTED = 1 << 8,  /* An attribute made of attributes. */
    TF_UNTYPED = 1 << 9, /* Of the kind TF_DYNAMIC. */
} TfTraits;

typedef struct TfShape TfShape;
struct TfShape {
    TfKind kind;
    TfShape *element;   /* Of a list, set or map. */
    GPtrArray *members; /* Of a tuple, or of an object, sorted by name. */
    const char *name;   /* Of an object's member; interned. */
    guint traits;
    guint inner_traits; /* Those found anywhere within. */
    guint min_items;
    guint max_items; /* 0 for no limit. */
};

/* Each gives NULL for a malformed description. `type` is Terraform's JSON, such as
 * ["list","string"]. */
TfShape *tf_shape_from_type(const Value *type);
TfShape *tf_shape_from_block(const Pb__Block *block, guint protocol);
TfShape *tf_shape_from_identity(const Pb__IdentitySchema *identity);
void tf_shape_free(TfShape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TfShape, tf_shape_free)

/* Whether it, or anything within it, has one of `traits`. */
gboolean tf_shape_holds(const TfShape *shape, guint traits);
gboolean tf_shape_is_settable(const TfShape *shape);

/* The shape under `key`, or at `index` if `key` is NULL; NULL if there is none. A block may be
 * spelled as an object or as a list. `shape` may be NULL. */
const TfShape *tf_shape_child(const TfShape *shape, const char *key, guint index);
/* The shape of an item of `container`. */
const TfShape *tf_shape_item(const TfShape *shape, const Value *container, guint index);

/* `value` with each item that has a shape passed through `rewrite`, whose NULL removes a key. */
typedef Value *(*TfRewrite)(const TfShape *shape, const Value *value, gpointer data);
Value *tf_shape_rewrite_items(const TfShape *shape, const Value *value, TfRewrite rewrite,
                              gpointer data);

/* What `other` has in the place of the item `index` of `container`. */
const Value *tf_counterpart(const Value *other, const Value *container, guint index);

/* Adds the item `index` of `container` to a property path. */
void tf_path_append_item(GString *path, const Value *container, guint index);
/* A provider's path as belay spells it; interned. NULL for an empty one. */
const char *tf_path_from_wire(const TfShape *shape, const Pb__Path *path);
/* The same for a program's path, in which a block of which only one is allowed may have `[0]` or
 * `[*]`, and a repeated block that was written as one object may lack its `[0]`. */
const char *tf_path_respell(const TfShape *shape, const char *text);
