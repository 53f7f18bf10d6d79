/* An update of a patched resource: putting a patch on, taking one off, or changing its own inputs
 * beneath them. It is planned when it runs, since other patches may have run since the plan. */
#pragma once

#include "provider/provider.h"
#include "resource/entry.h"

typedef struct {
    Entry *target;
    const char *patch_id; /* NULL for the target's own update. */
    const Value *set;     /* NULL to take the patch off. */
    const Value *own_inputs;
    const GPtrArray *ignored;

    Value *patches; /* Afterwards. */
} Rework;

void rework_clear(Rework *rework);

/* Blocks. Fills in `out_object` as a provider's apply does. */
gboolean rework_apply(Rework *rework, Provider *provider, const Call *call, Object *out_object,
                      GError **error);
