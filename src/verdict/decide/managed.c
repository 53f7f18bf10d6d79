/* The verdict on an object that a provider manages: create, import, update, replace or same. */
#include "verdict/decide/kinds.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/secrets.h"
#include "resource/keeping.h"
#include "resource/overlay.h"
#include "resource/special.h"
#include "verdict/decide/changes.h"

static void expect(Verdict *verdict, Action action, const Proposal *proposal)
{
    verdict->action = action;
    verdict->proposal = proposal;
    Object result = {.inputs = proposal->inputs, .outputs = proposal->outputs};
    if (action == ACTION_UPDATE || action == ACTION_IMPORT)
        result.id = verdict->live.id;
    object_assign(&verdict->result, &result);
}

/* Ignoring by place would move values from one item to another. A patch's path is no such risk:
 * it stands for a place in the program, and the inputs have its value there already. */
static gboolean check_ignored(const Verdict *verdict, Inquiry *inquiry, const Proposal *proposal)
{
    g_autoptr(GPtrArray) patched = NULL;
    overlay_add_paths(verdict->old ? verdict->old->patches : NULL, &patched);
    FOR_EACH (const char, path, proposal->unheld_paths)
        if (!names_contain(patched, path))
            return inquiry_report(inquiry, SEVERITY_ERROR, "options.ignoreChanges",
                                  "%s cannot be ignored, since the items of a set have no order; "
                                  "ignore the whole set",
                                  path);
    return TRUE;
}

/* A new object starts from the inputs as they are written, with nothing ignored or patched. */
static gboolean plan_new_object(Verdict *verdict, Inquiry *inquiry, Action action,
                                const Value *inputs)
{
    /* A replace is tried in full even in the run, since its delete may come first. */
    gboolean is_next = verdict->terms.is_run && action == ACTION_CREATE;
    PlanRequest request = {NULL, inputs, verdict->terms.ignored,
                           is_next ? PLAN_TO_APPLY : PLAN_TO_SHOW};
    const Proposal *proposal = inquiry_plan(inquiry, verdict->provider, &request);
    if (!proposal || !check_ignored(verdict, inquiry, proposal))
        return FALSE;
    expect(verdict, action, proposal);
    if (action == ACTION_CREATE)
        changes_from_proposal(verdict, proposal);
    return TRUE;
}

static const Proposal *plan_against_live(Verdict *verdict, Inquiry *inquiry, const Value *inputs)
{
    GError *error = NULL;
    g_autoptr(Value) patched =
        overlay_apply(verdict->old ? verdict->old->patches : NULL, inputs, &error);
    if (!patched) {
        g_prefix_error(&error, "its patch no longer fits: ");
        inquiry_fail(inquiry, error);
        return NULL;
    }
    g_autoptr(Value) desired =
        inputs_ignoring(patched, verdict->live.inputs, verdict->terms.ignored);
    PlanRequest request = {&verdict->live, desired, verdict->terms.ignored, PLAN_TO_SHOW};
    const Proposal *proposal = inquiry_plan(inquiry, verdict->provider, &request);
    if (!proposal || !check_ignored(verdict, inquiry, proposal))
        return NULL;
    if (proposal->changed)
        changes_from_proposal(verdict, proposal);
    return proposal;
}

static void keep_object(Verdict *verdict, Action action, const Proposal *proposal)
{
    verdict->action = action;
    object_assign(&verdict->result, &verdict->live);
    if (!value_identical(proposal->inputs, verdict->live.inputs))
        value_assign(&verdict->result.inputs, value_ref(proposal->inputs));
}

static gboolean decide_import(Verdict *verdict, Inquiry *inquiry, const Value *inputs)
{
    const char *id = verdict->goal->options.import_id;
    if (!inquiry_look_up(inquiry, verdict->provider, id, value_has_unknown(inputs) ? NULL : inputs,
                         &verdict->live))
        return FALSE;
    const Proposal *proposal = plan_against_live(verdict, inquiry, inputs);
    if (!proposal)
        return FALSE;

    const Change *first = each_at(verdict->changes, 0);
    if (changes_force_replace(verdict->changes))
        return inquiry_report(inquiry, SEVERITY_ERROR, first->path,
                              "importing \"%s\" would replace it, since %s differs; make that "
                              "match the object, or ignore it",
                              id, first->path);
    if (proposal->changed)
        expect(verdict, ACTION_IMPORT, proposal);
    else
        keep_object(verdict, ACTION_IMPORT, proposal);
    return TRUE;
}

static gboolean half_made_is_replaced(const Verdict *verdict)
{
    const GPtrArray *watched = verdict->goal->options.replace_on_changes;
    return verdict->old->init_errors &&
           (names_contain(watched, intern("*")) || names_contain(watched, intern("#initerror")));
}

static gboolean decide_replace(Verdict *verdict, Inquiry *inquiry, const Value *inputs,
                               const Proposal *proposal)
{
    if (verdict->goal->options.import_id)
        return inquiry_report(inquiry, SEVERITY_ERROR, "options.import",
                              "it cannot be replaced while it has the option import; remove that");
    verdict->certain = (verdict->terms.demanded && verdict->certain) || verdict->moved ||
                       half_made_is_replaced(verdict) || changes_are_certain(verdict->changes);
    verdict->forcing_paths = proposal->replace_paths;
    verdict->provider_deletes_first = proposal->delete_first;
    return plan_new_object(verdict, inquiry, ACTION_REPLACE, inputs);
}

static gboolean decide_existing(Verdict *verdict, Inquiry *inquiry, const Value *inputs)
{
    const Proposal *proposal = plan_against_live(verdict, inquiry, inputs);
    if (!proposal)
        return FALSE;
    if (verdict->terms.demanded || verdict->moved || half_made_is_replaced(verdict) ||
        changes_force_replace(verdict->changes))
        return decide_replace(verdict, inquiry, inputs, proposal);

    if (proposal->changed || verdict->old->init_errors)
        expect(verdict, ACTION_UPDATE, proposal);
    else
        keep_object(verdict, ACTION_SAME, proposal);
    g_autoptr(Value) marked =
        secrets_mark_like(inputs, verdict->old->patches ? proposal->inputs : NULL);
    verdict->patches = overlay_after_update(verdict->old->patches, marked, verdict->live.outputs,
                                            verdict->result.outputs);
    return TRUE;
}

/* With no provider to ask, the most that can be said is that an existing object may change. */
static void decide_blind(Verdict *verdict, Inquiry *inquiry, const Value *inputs)
{
    verdict->blind = TRUE;
    g_autoptr(Value) marked =
        decide_mark_secrets(verdict->kin.provider->package, verdict->type, inputs);
    decide_by_inputs(verdict, marked);
    value_assign(&verdict->result.outputs, value_new_unknown());
    if (!verdict->old || verdict->old->pending_replacement) {
        verdict->action =
            !verdict->old && verdict->goal->options.import_id ? ACTION_IMPORT : ACTION_CREATE;
        object_clear(&verdict->live);
    } else {
        gboolean moves = verdict->kin.provider->action == ACTION_REPLACE;
        verdict->action = verdict->terms.demanded || moves ? ACTION_REPLACE : ACTION_UPDATE;
        verdict->certain &= verdict->terms.demanded || verdict->kin.provider->certain;
        verdict->old_provider =
            baseline_stored_provider(inquiry->baseline, verdict->old, &inquiry->call, NULL);
        inquiry_report(inquiry, SEVERITY_WARNING, NULL,
                       "its provider's configuration is not known yet, so neither is its diff");
    }
    if (verdict->action != ACTION_UPDATE)
        g_clear_pointer(&verdict->result.id, g_free);
}

gboolean decide_managed(Verdict *verdict, Inquiry *inquiry)
{
    g_autoptr(Value) inputs = references_flatten(verdict->goal->inputs);
    if (!verdict->provider) {
        decide_blind(verdict, inquiry, inputs);
        return TRUE;
    }
    if (!verdict->old && verdict->goal->options.import_id)
        return decide_import(verdict, inquiry, inputs);
    if (!decide_find_live(verdict, inquiry))
        return FALSE;
    return verdict->live.id ? decide_existing(verdict, inquiry, inputs)
                            : plan_new_object(verdict, inquiry, ACTION_CREATE, inputs);
}
