/* One stored resource. Reference-counted, and immutable once shared: change a copy. */
#pragma once

#include "resource/object.h"
#include "resource/options.h"

/* The input `property` is computed from the resource `urn`. */
typedef struct {
    const char *property;
    const char *urn;
} Link;

/* The order of an entry's links. */
int link_compare(gconstpointer left, gconstpointer right);

typedef struct {
    gint64 key; /* Tells apart entries with one URN. 0 until the store has taken it. */
    const char *urn;
    const char *type;
    const char *parent;      /* A URN, or NULL. */
    const char *provider;    /* A URN, or NULL. */
    const char *provider_id; /* Interned. Pulumi joins the two as `urn::id`. */
    Object object;
    Options options;
    GPtrArray *dependencies; /* URNs; may be NULL. */
    GArray *links; /* Link, sorted by property; may be NULL. Pulumi's propertyDependencies. */

    gboolean custom;
    gboolean external;            /* Read, not managed. */
    gboolean superseded;          /* Replaced, and still to be deleted. Pulumi's `delete`. */
    gboolean pending_replacement; /* Deleted, and still to be created again. */
    gboolean tainted;
    Value *init_errors; /* A list of strings, after a change that half worked; or NULL. */

    /* Maps, or NULL, that only belay's engine reads. They may hold secrets. */
    Value *context; /* The config and provider version behind the inputs, to explain a change. */
    Value *patches; /* What Patch resources have changed, to take it off again. */

    Value *extra; /* Fields of Pulumi's format that belay does not use, kept as they came. */
} Entry;

Entry *entry_new(const char *urn);
Entry *entry_copy(const Entry *entry);
/* A copy that has given way to a new entry, and is only waiting to be deleted. */
Entry *entry_supersede(const Entry *entry);
Entry *entry_ref(const Entry *entry);
void entry_unref(Entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_unref)

/* Whether a provider has an object for it. */
gboolean entry_is_real(const Entry *entry);

/* Whether storing one in place of the other would change nothing. */
gboolean entry_identical(const Entry *a, const Entry *b);

/* Whether the two have the same URN, options and references to others. */
gboolean entry_same_relations(const Entry *a, const Entry *b);

/* Every URN that must outlive `entry`: its provider, parent, dependencies and deletedWith. */
GPtrArray *entry_needs(const Entry *entry);

/* A copy with its own URN, and each that it refers to, passed through `renames`, a table from
 * interned URN to interned URN in which NULL drops a reference. NULL if that changes nothing. */
Entry *entry_rename(const Entry *entry, GHashTable *renames);
