/* Whether and how a plugin says that an object differs from its inputs. */
#pragma once

#include "provider/pulumi/plugin.h"

/* Calls `method`, "Diff" or "DiffConfig", for inputs that have been checked. Fills in `changed`,
 * `before`, `after`, `replace_paths` and `delete_first`. */
gboolean pu_diff(PuPlugin *plugin, const Call *call, const char *method, const PlanRequest *request,
                 Proposal *proposal, GError **error);

/* Properties as a diff shows them: with a digest for a dynamic provider's code, and without the
 * bookkeeping of bridged providers. */
Value *pu_presentable(const Value *properties);
