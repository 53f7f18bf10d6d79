/* What belay knows about resource types: their unique keys, and which of them hold data. */
#pragma once

#include "base/diagnostic.h"
#include "base/value.h"
#include "catalog/unique_key.h"

typedef struct Catalog Catalog;

/* The built-in table, extended by the project's belay.types.yaml if there is one.
 * `project_directory` may be NULL. Mistakes in that file go to `diagnostics`. */
Catalog *catalog_new(const char *project_directory, Diagnostics *diagnostics);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

/* The UniqueKeys of an object, or NULL if none is wholly known. `identity` lists the properties
 * that name it, for a type that the table lacks; it may be NULL. Safe on any thread. */
GPtrArray *catalog_keys(const Catalog *catalog, const char *type, const Value *properties,
                        const char *const *identity);

gboolean catalog_holds_data(const Catalog *catalog, const char *type);
/* Whether a create takes over an object that has its key, where others would be refused. */
gboolean catalog_upserts(const Catalog *catalog, const char *type);
/* Whether its objects exist only in the state, so that two with one id are still two. */
gboolean catalog_is_virtual(const Catalog *catalog, const char *type);
