/* The verdict on a belay:index:Patch, which updates another resource a second time. */
#include "verdict/decide/kinds.h"

#include "base/each.h"
#include "base/path.h"
#include "resource/overlay.h"
#include "resource/special.h"
#include "verdict/decide/changes.h"

static Value *null_for_unknown(const Value *value, G_GNUC_UNUSED gpointer data)
{
    return value_kind(value) == VALUE_UNKNOWN ? value_new_null() : NULL;
}

/* The target as the patch will find it, in a form that a provider can plan against. */
static void imagine_target(const Verdict *target, Object *out_object)
{
    gboolean is_known = target->result.id && !value_has_unknown(target->result.outputs);
    if (is_known || target->action == ACTION_UPDATE) {
        object_assign(out_object, is_known ? &target->result : &target->live);
        return;
    }
    out_object->id = g_strdup("unknown");
    out_object->inputs = value_rewrite(target->result.inputs, null_for_unknown, NULL);
    out_object->outputs = value_rewrite(target->result.outputs, null_for_unknown, NULL);
}

/* The provider's view of the target with `set` applied; it may be NULL even on success. */
static gboolean try_on_target(const Verdict *verdict, Inquiry *inquiry, const Value *set,
                              const Proposal **out_proposal)
{
    const Verdict *target = verdict->kin.patch_target;
    if (!target->provider || value_kind(set) == VALUE_UNKNOWN)
        return TRUE;

    GError *error = NULL;
    g_auto(Object) object = {0};
    imagine_target(target, &object);
    g_autoptr(Value) inputs = overlay_apply_set(target->result.inputs, set, &error);
    if (!inputs)
        return inquiry_fail(inquiry, error);

    inquiry->call.urn = target->urn;
    inquiry->call.type = target->type;
    inquiry->subject = verdict->name;
    if (!target->result.id &&
        !inquiry_plan(inquiry, target->provider, &(PlanRequest){.inputs = inputs}))
        return FALSE;

    /* A provider may balk at an imagined object, which says nothing about the patch. */
    g_auto(Inquiry) quiet;
    inquiry_init(&quiet, inquiry->baseline, target->urn, target->type, NULL);
    PlanRequest request = {.old = &object,
                           .inputs = inputs,
                           .purpose = target->result.id ? PLAN_TO_SHOW : PLAN_TO_PROBE};
    gboolean is_probe = request.purpose == PLAN_TO_PROBE;
    *out_proposal = inquiry_plan(is_probe ? &quiet : inquiry, target->provider, &request);
    return *out_proposal || is_probe;
}

static gboolean refuse_replace(const Verdict *verdict, Inquiry *inquiry, const Value *set,
                               const Proposal *proposal)
{
    for (guint i = 0; proposal && i < value_count(set); i++)
        if (paths_overlap(proposal->replace_paths, value_key_at(set, i)))
            return inquiry_report(inquiry, SEVERITY_ERROR, "set",
                                  "setting %s would replace %s, and a patch can only update",
                                  value_key_at(set, i), verdict->kin.patch_target->name);
    return TRUE;
}

/* A patch that is as it was is applied again where its target has lost the values. */
static void add_lost_values(Verdict *verdict, const Value *set, const Proposal *proposal)
{
    for (guint i = 0; proposal && proposal->changed && i < value_count(set); i++) {
        const char *path = value_key_at(set, i);
        const Value *live = path_lookup(proposal->before, path);
        if (value_equal(live, path_lookup(proposal->after, path)))
            continue;

        g_autoptr(GString) shown = g_string_new("set");
        path_append_key(shown, path);
        Change *change =
            changes_add(&verdict->changes, shown->str, value_at(set, i), value_at(set, i));
        change->drifted = TRUE;
        value_assign(&change->live, value_ref(live));
        verdict->action = ACTION_UPDATE;
    }
}

static void predict_outputs(Verdict *verdict)
{
    const Verdict *target = verdict->kin.patch_target;
    const Value *outputs = value_get(verdict->live.outputs, "outputs");
    if (target->action != ACTION_SAME)
        outputs = target->result.outputs;

    Value *all = value_copy(verdict->result.inputs);
    value_map_take(all, "outputs",
                   verdict->action == ACTION_SAME ? value_ref(outputs) : value_new_unknown());
    value_assign(&verdict->result.outputs, all);
    if (verdict->action == ACTION_CREATE || verdict->action == ACTION_REPLACE)
        g_clear_pointer(&verdict->result.id, g_free);
}

static gboolean check_shape(const Verdict *verdict, Inquiry *inquiry, const Value *set)
{
    const Verdict *target = verdict->kin.patch_target;
    if (!target || !target->kin.provider || target->goal->read_id || verdict_is_patch(target))
        return inquiry_report(inquiry, SEVERITY_ERROR, "target",
                              "target must be a resource that belay manages, as in ${app}");
    if (value_kind(set) != VALUE_MAP && value_kind(set) != VALUE_UNKNOWN)
        return inquiry_report(inquiry, SEVERITY_ERROR, "set",
                              "set must be a map from property paths to values");
    return TRUE;
}

gboolean decide_patch(Verdict *verdict, Inquiry *inquiry)
{
    g_autoptr(Value) inputs = references_flatten(verdict->goal->inputs);
    if (!check_shape(verdict, inquiry, value_get(inputs, "set")))
        return FALSE;
    decide_by_inputs(verdict, inputs);

    const Value *set = value_get(verdict->result.inputs, "set");
    const Proposal *proposal = NULL;
    if (!try_on_target(verdict, inquiry, set, &proposal) ||
        !refuse_replace(verdict, inquiry, set, proposal))
        return FALSE;

    const Verdict *target = verdict->kin.patch_target;
    if (!verdict->old || verdict->old->pending_replacement) {
        verdict->action = ACTION_CREATE;
        object_clear(&verdict->live);
    } else if (verdict->terms.demanded || !overlay_set_of(target->patches, verdict->live.id)) {
        verdict->action = ACTION_REPLACE;
        verdict->certain = verdict->terms.demanded ? verdict->certain : target->certain;
        g_autoptr(GPtrArray) forcing = NULL;
        names_add(&forcing, "target");
        changes_mark_forcing(verdict->changes, forcing);
    } else if (verdict->action == ACTION_SAME) {
        add_lost_values(verdict, set, proposal);
    }
    predict_outputs(verdict);
    return TRUE;
}
