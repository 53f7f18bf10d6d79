/* What Patch resources have done to their target, kept in the target's Entry.patches, so that it
 * changes in the same write as the object, and goes when the object goes:
 *
 *     inputs:  the target's own inputs
 *     sets:    for the id of each Patch, its map from property path to value
 *     outputs: for the path of each output that they changed, [its value before], or [] for none
 *
 * NULL stands for a target with no patch. */
#pragma once

#include "resource/object.h"

const Value *overlay_set_of(const Value *overlay, const char *patch_id);
/* The id of its patch at `index`, interned; NULL past the last. */
const char *overlay_patch_id_at(const Value *overlay, guint index);
/* The target's own inputs, given its object. */
const Value *overlay_own_inputs(const Value *overlay, const Object *target);
/* Adds every patched path to a set of names. */
void overlay_add_paths(const Value *overlay, GPtrArray **paths);

/* `inputs` with one patch's `set` applied, or with every patch. */
Value *overlay_apply_set(const Value *inputs, const Value *set, GError **error);
Value *overlay_apply(const Value *overlay, const Value *inputs, GError **error);

Value *overlay_unpatched_outputs(const Value *overlay, const Value *outputs);

/* The overlay once the patch `patch_id` sets `set`, or is taken off if that is NULL. */
Value *overlay_with_set(const Value *overlay, const Object *target, const char *patch_id,
                        const Value *set);
/* The inputs that take a target from one overlay to another. They write back the values that a
 * patch replaced, since a provider keeps what is merely left out. */
Value *overlay_inputs_between(const Value *before, const Value *after, const Object *target,
                              GError **error);

/* The overlay once a patch has turned outputs that were `unpatched` into `outputs`. */
Value *overlay_after_patch(const Value *overlay, const Value *unpatched, const Value *outputs);
/* The overlay once the target's own inputs have become `inputs`, and changed its outputs. */
Value *overlay_after_update(const Value *overlay, const Value *inputs, const Value *outputs_before,
                            const Value *outputs_after);
