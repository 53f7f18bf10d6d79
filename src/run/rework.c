#include "run/rework.h"

#include "base/each.h"
#include "base/error.h"
#include "base/path.h"
#include "base/secrets.h"
#include "resource/keeping.h"
#include "resource/overlay.h"

void rework_clear(Rework *rework)
{
    g_clear_pointer(&rework->target, entry_unref);
    value_assign(&rework->patches, NULL);
}

/* Plans and applies `inputs`, holding the paths in `ignored` as they are. */
static gboolean update(Provider *provider, const Call *call, const Object *old, const Value *inputs,
                       const GPtrArray *ignored, Object *out_object, GError **error)
{
    g_auto(Proposal) proposal = {0};
    g_autoptr(Value) desired = inputs_ignoring(inputs, old->inputs, ignored);
    if (!provider->class->plan(provider, call, &(PlanRequest){old, desired, ignored, PLAN_TO_APPLY},
                               &proposal, error))
        return FALSE;
    if (each_at(proposal.replace_paths, 0))
        return fail(error, "changing %s would replace the resource, and a patch can only update",
                    (const char *)proposal.replace_paths->pdata[0]);
    if (proposal.changed)
        return provider->class->apply(provider, call, old, &proposal, out_object, error);

    object_assign(out_object, old);
    value_assign(&out_object->inputs, value_ref(proposal.inputs));
    return TRUE;
}

static gboolean update_beneath(Rework *rework, Provider *provider, const Call *call,
                               Object *out_object, GError **error)
{
    const Entry *target = rework->target;
    g_autoptr(Value) inputs = overlay_apply(target->patches, rework->own_inputs, error);
    if (!inputs ||
        !update(provider, call, &target->object, inputs, rework->ignored, out_object, error))
        return FALSE;
    g_autoptr(Value) marked = secrets_mark_like(rework->own_inputs, out_object->inputs);
    rework->patches =
        overlay_after_update(target->patches, marked, target->object.outputs, out_object->outputs);
    return TRUE;
}

/* What the target ignores, a patch leaves alone too, unless it sets that very path. */
static GPtrArray *ignored_beside(const Rework *rework)
{
    g_autoptr(GPtrArray) patched = NULL;
    overlay_add_paths(rework->target->patches, &patched);
    for (guint i = 0; i < value_count(rework->set); i++)
        names_add(&patched, value_key_at(rework->set, i));

    GPtrArray *ignored = NULL;
    FOR_EACH (const char, path, rework->ignored)
        if (!paths_overlap(patched, path))
            names_add(&ignored, path);
    return ignored;
}

static gboolean update_patch(Rework *rework, Provider *provider, const Call *call,
                             Object *out_object, GError **error)
{
    const Entry *target = rework->target;
    const Object *old = &target->object;
    g_autoptr(Value) after = overlay_with_set(target->patches, old, rework->patch_id, rework->set);
    g_autoptr(Value) inputs = overlay_inputs_between(target->patches, after, old, error);
    g_autoptr(GPtrArray) ignored = ignored_beside(rework);
    if (!inputs || !update(provider, call, old, inputs, ignored, out_object, error))
        return FALSE;

    /* The values that were only written back are no part of what the program asks for. */
    g_autoptr(Value) unpatched = overlay_unpatched_outputs(target->patches, old->outputs);
    g_autoptr(Value) asked = overlay_apply(after, overlay_own_inputs(target->patches, old), NULL);
    if (!value_equal(asked, inputs))
        value_assign(&out_object->inputs, inputs_ignoring(asked, old->inputs, ignored));
    rework->patches = overlay_after_patch(after, unpatched, out_object->outputs);
    return TRUE;
}

gboolean rework_apply(Rework *rework, Provider *provider, const Call *call, Object *out_object,
                      GError **error)
{
    gboolean ok = rework->patch_id ? update_patch(rework, provider, call, out_object, error)
                                   : update_beneath(rework, provider, call, out_object, error);
    if (!ok)
        rework->patches = value_ref(rework->target->patches);
    return ok;
}
