/* A value together with where each part of it is written, and what it is computed from.
 * Reference-counted, and immutable once shared. */
#pragma once

#include "base/path.h"
#include "config/yaml/node.h"
#include "resource/goal.h"

typedef struct Traced Traced;

typedef struct {
    const char *key; /* Interned; NULL in a list. */
    Position position;
    Traced *traced;
} Part;

struct Traced {
    Value *value;
    GArray *sources; /* Source, with borrowed values, beside those of the parts; or NULL. */
    GArray *parts;   /* Part, by index or sorted by key, if it was built item by item; or NULL. */
    /* The value is exactly what sources[0] names, so an item of it has a narrower source. */
    gboolean verbatim;
    const Node *config_node; /* Where a verbatim config value is written. */
    guint64 bytes;           /* As the limit on size counts them; 0 until it is measured. */
    guint depth;
};

/* Each takes `value`. */
Traced *traced_new(Value *value);
Traced *traced_new_verbatim(Value *value, const Source *source, const Node *config_node);
/* Computed from all of `input`, which may be NULL. */
Traced *traced_derive(Value *value, const Traced *input);

GArray *parts_new(void);
/* A list or a map of `parts`, which it takes. Fails on a repeated key, or past a limit. */
Traced *traced_assemble(ValueKind kind, GArray *parts, GError **error);

Traced *traced_ref(const Traced *traced);
void traced_unref(Traced *traced);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traced, traced_unref)

/* One that can still be changed. */
Traced *traced_copy(const Traced *traced);
/* Makes a Traced that is not yet shared depend on all of `input` too. */
void traced_absorb(Traced *traced, const Traced *input);
/* The same, for sources of which only those other than the whole resource `except` count. */
void traced_add_sources(Traced *traced, const GArray *sources, const char *except);

/* NULL if `traced` has no parts, or not that one. */
const Part *traced_part(const Traced *traced, const PathPart *step);
/* An item of a list or a map. A missing key gives null, and any item of an unknown is unknown. */
Traced *traced_item(const Traced *traced, const PathPart *step, GError **error);
