#include "verdict/decide/decide.h"

#include "resource/keeping.h"
#include "resource/secrecy.h"
#include "resource/special.h"
#include "resource/urn.h"
#include "verdict/decide/changes.h"
#include "verdict/decide/kinds.h"
#include "verdict/recording.h"

void decide_by_inputs(Verdict *verdict, const Value *inputs)
{
    const Entry *old = verdict->old;
    if (old) {
        object_assign(&verdict->live, &old->object);
        object_assign(&verdict->result, &old->object);
    }
    const Value *old_inputs = verdict->live.inputs;
    value_assign(&verdict->result.inputs,
                 inputs_ignoring(inputs, old_inputs, old ? verdict->terms.ignored : NULL));
    verdict->changes = changes_between(old_inputs, verdict->result.inputs);
    if (old)
        verdict->action = verdict->changes ? ACTION_UPDATE : ACTION_SAME;
    else
        verdict->action = ACTION_CREATE;
}

Value *decide_mark_secrets(Package *package, const char *type, const Value *inputs)
{
    MemberKind kind = type_is_provider(type) ? MEMBER_PROVIDER : MEMBER_RESOURCE;
    /* Pulumi's SDKs mark their own, and its schemas are slow to fetch. */
    const Member *member =
        package->is_pulumi ? NULL : package->class->describe(package, kind, type, NULL);
    return member && member->mark_secrets ? member->mark_secrets(member, inputs)
                                          : value_ref(inputs);
}

static gboolean decide_read(Verdict *verdict, Inquiry *inquiry)
{
    g_autofree char *id = value_scalar_text(verdict->goal->read_id);
    g_autoptr(Value) hints = references_flatten(verdict->goal->inputs);
    verdict->action = ACTION_READ;
    gboolean is_too_early = verdict->terms.follows_change && !verdict->terms.is_run;
    if (is_too_early || !verdict->provider || value_has_unknown(verdict->goal->read_id) ||
        value_has_unknown(hints))
        return TRUE;
    if (!id)
        return inquiry_report(inquiry, SEVERITY_ERROR, NULL, "the id to read must be a string");
    inquiry->call.is_external = TRUE;
    if (!inquiry_look_up(inquiry, verdict->provider, id, hints, &verdict->result))
        return FALSE;

    const Entry *old = verdict->old;
    if (old && old->external && g_strcmp0(old->object.id, verdict->result.id) == 0)
        verdict->action = ACTION_SAME;
    return TRUE;
}

static gboolean decide_goal(Verdict *verdict, Inquiry *inquiry)
{
    if (type_is_provider(verdict->type))
        return decide_provider(verdict, inquiry);
    if (verdict_is_patch(verdict))
        return decide_patch(verdict, inquiry);
    if (g_str_equal(verdict->type, STACK_REFERENCE_TYPE))
        return decide_stack_reference(verdict, inquiry);
    if (verdict->goal->read_id)
        return decide_read(verdict, inquiry);
    if (verdict->goal->custom)
        return decide_managed(verdict, inquiry);
    decide_by_inputs(verdict, verdict->goal->inputs);
    return TRUE;
}

static void keep_as_stored(Verdict *verdict)
{
    if (!verdict->old || verdict->old->pending_replacement)
        return;
    object_assign(&verdict->live, &verdict->old->object);
    object_assign(&verdict->result, &verdict->old->object);
    verdict->patches = value_ref(verdict->old->patches);
}

static gboolean rewrites_record(const Verdict *verdict, const Baseline *baseline)
{
    g_autoptr(Entry) entry = verdict_entry(verdict, baseline);
    /* Pulumi leaves out inputs that are empty. */
    gboolean has_inputs =
        value_count(verdict->result.inputs) + value_count(verdict->live.inputs) > 0;
    return !entry_same_relations(entry, verdict->old) ||
           (!entry->external && has_inputs &&
            !value_identical(verdict->result.inputs, verdict->live.inputs));
}

static gboolean decide(Verdict *verdict, Inquiry *inquiry, Command command)
{
    if (verdict->excluded) {
        keep_as_stored(verdict);
        return TRUE;
    }
    if (!verdict->goal)
        return command == COMMAND_REFRESH ? decide_refresh(verdict, inquiry)
                                          : decide_leftover(verdict, inquiry);
    if (!decide_goal(verdict, inquiry))
        return FALSE;
    secrecy_mark(&verdict->result, &verdict->goal->options);
    verdict->rewrites_record =
        verdict->action == ACTION_SAME && rewrites_record(verdict, inquiry->baseline);
    return TRUE;
}

void verdict_decide(Verdict *verdict, Baseline *baseline, Command command)
{
    g_auto(Inquiry) inquiry;
    inquiry_init(&inquiry, baseline, verdict->urn, verdict->type, verdict->goal);
    inquiry.follows_change = verdict->terms.follows_change;
    if (verdict->terms.is_run)
        inquiry.keeper = verdict->memos = g_ptr_array_new_with_free_func((GDestroyNotify)memo_free);
    verdict->holds_data = catalog_holds_data(baseline->catalog, verdict->type);
    verdict->failed = !decide(verdict, &inquiry, command);
    verdict->diagnostics = g_steal_pointer(&inquiry.diagnostics);
    if (verdict->failed)
        verdict->action = ACTION_UNDETERMINED;
}
