#include "verdict/explain/causes.h"

#include "base/each.h"
#include "resource/urn.h"
#include "verdict/explain/blame.h"

static void explain_new_target(Verdict *patch)
{
    Cause *cause = verdict_add_cause(patch, CAUSE_UPSTREAM, "target", "its target is new");
    cause->upstream = patch->kin.patch_target->urn;
    cause->source = goal_position_of(patch->goal, "target");
}

static void explain_existing(Verdict *verdict, const Baseline *baseline)
{
    if (type_is_provider(verdict->type))
        blame_settings(verdict);
    else if (verdict->moved || verdict->blind)
        blame_provider(verdict, NULL);
    else
        blame_changes(verdict, baseline);
    if (verdict->causes)
        return;

    if (verdict->kin.patch_target)
        explain_new_target(verdict);
    else if (verdict->old->init_errors)
        verdict_add_cause(verdict, CAUSE_PROVIDER, NULL, "its last change failed halfway");
    else if (!blame_provider(verdict, NULL))
        verdict_add_cause(verdict, CAUSE_PROVIDER, NULL, "the provider reports a change");
}

static void explain_absent_object(Verdict *verdict)
{
    if (verdict->old->pending_replacement)
        verdict_add_cause(verdict, CAUSE_OPERATOR, NULL,
                          "an earlier run deleted it to replace it, and did not create it again");
    else
        verdict_add_cause(verdict, CAUSE_DRIFT, NULL, "it was deleted outside belay")
            ->needs_refresh = TRUE;
}

static void explain_removal(Verdict *verdict, Command command)
{
    const Entry *old = verdict->old;
    if (verdict->terms.taken_over_by)
        verdict_add_cause(verdict, CAUSE_CODE, NULL, "its object stays, as %s",
                          verdict->terms.taken_over_by->name);
    else if (old->pending_replacement ||
             (entry_is_real(old) && !old->external && !verdict->live.id))
        explain_absent_object(verdict);
    else if (old->superseded)
        verdict_add_cause(verdict, CAUSE_OPERATOR, NULL,
                          "an earlier run replaced it, and did not delete the old object");
    else if (verdict->terms.awaits)
        verdict_add_cause(verdict, CAUSE_OPERATOR, NULL,
                          "it is undetermined, and the operator asked to delete it first");
    else if (command == COMMAND_DESTROY)
        verdict_add_cause(verdict, CAUSE_OPERATOR, NULL, "the stack is being destroyed");
    else
        verdict_add_cause(verdict, CAUSE_CODE, NULL, "it is no longer in the program%s",
                          old->options.retain_on_delete ? "; retainOnDelete keeps the object" : "");
}

static void explain_hidden(Verdict *verdict)
{
    FOR_EACH (const Verdict, awaited, verdict->terms.awaits)
        verdict_add_cause(verdict, CAUSE_UPSTREAM, NULL,
                          "the program may register it once the outputs of %s are known",
                          awaited->name)
            ->upstream = awaited->urn;
}

static void explain_arrival(Verdict *verdict)
{
    if (verdict->action == ACTION_IMPORT)
        verdict_add_cause(verdict, CAUSE_OPTION, NULL, "the option import names \"%s\"",
                          verdict->goal->options.import_id);
    else if (verdict->action == ACTION_READ)
        verdict_add_cause(verdict, CAUSE_CODE, NULL, "the program reads it");
    else if (verdict->old)
        explain_absent_object(verdict);
    else
        verdict_add_cause(verdict, CAUSE_CODE, NULL, "it is new in the program");
}

void verdict_explain(Verdict *verdict, const Baseline *baseline, Command command)
{
    /* A demand for a replace means nothing where there is no object to replace. */
    if (verdict->action != ACTION_REPLACE) {
        g_clear_pointer(&verdict->causes, g_ptr_array_unref);
        verdict->certain = TRUE;
    }
    if (verdict->action == ACTION_SAME || verdict->failed)
        return;

    if (verdict->hidden)
        explain_hidden(verdict);
    else if (action_removes(verdict->action))
        explain_removal(verdict, command);
    else if (!verdict->goal)
        verdict_add_cause(verdict, CAUSE_DRIFT, NULL, "it changed outside belay");
    else if (verdict->action == ACTION_UPDATE || verdict->action == ACTION_REPLACE)
        explain_existing(verdict, baseline);
    else
        explain_arrival(verdict);
}
