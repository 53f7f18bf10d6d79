#include "ui/model/draft.h"

static Decisions *standing(const Draft *draft)
{
    return g_array_ref(draft->plan ? draft->plan->decisions : draft->initial);
}

static void send_amendment(Draft *draft, RequestKind kind)
{
    Request request = {kind, .decisions = draft->amendment->decisions};
    draft->request = draft->held ? 0 : draft->driver->class->send(draft->driver, &request);
}

static void ask(Draft *draft, Asked asked, RequestKind kind, Amendment *amendment)
{
    draft->asked = asked;
    draft->amendment = amendment;
    send_amendment(draft, kind);
}

static void forget_request(Draft *draft)
{
    draft->asked = ASKED_NOTHING;
    draft->request = 0;
    g_clear_pointer(&draft->amendment, amendment_free);
}

Draft *draft_new(Driver *driver, const Decisions *decisions)
{
    Draft *draft = g_new0(Draft, 1);
    draft->driver = driver;
    draft->initial = decisions ? g_array_ref((Decisions *)decisions) : decisions_new();
    draft->undo = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    draft->redo = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    ask(draft, ASKED_PLAN, REQUEST_PLAN, amendment_take(standing(draft)));
    return draft;
}

void draft_free(Draft *draft)
{
    forget_request(draft);
    g_clear_pointer(&draft->plan, plan_unref);
    g_array_unref(draft->initial);
    g_ptr_array_unref(draft->undo);
    g_ptr_array_unref(draft->redo);
    g_free(draft);
}

void draft_decide(Draft *draft, Amendment *amendment)
{
    ask(draft, ASKED_DECISION, REQUEST_PLAN, amendment);
}

static Amendment *latest(GPtrArray *stack)
{
    return amendment_take(g_array_ref(stack->pdata[stack->len - 1]));
}

void draft_undo(Draft *draft)
{
    ask(draft, ASKED_UNDO, REQUEST_PLAN, latest(draft->undo));
}

void draft_redo(Draft *draft)
{
    ask(draft, ASKED_REDO, REQUEST_PLAN, latest(draft->redo));
}

void draft_replan(Draft *draft)
{
    ask(draft, ASKED_PLAN, REQUEST_REPLAN, amendment_take(standing(draft)));
}

void draft_resolve(Draft *draft, const char *name, const char *id)
{
    forget_request(draft);
    draft->asked = ASKED_PLAN;
    draft->amendment = amendment_take(standing(draft));
    Request request = {REQUEST_RESOLVE, .decisions = draft->amendment->decisions, .name = name,
                       .text = id};
    draft->request = draft->driver->class->send(draft->driver, &request);
}

void draft_hold(Draft *draft)
{
    draft->held = TRUE;
}

void draft_release(Draft *draft, gboolean state_changed)
{
    draft->held = FALSE;
    draft->outdated |= state_changed;
    if (draft->asked != ASKED_NOTHING)
        send_amendment(draft, REQUEST_PLAN);
}

gboolean draft_awaits(const Draft *draft, const Event *event)
{
    return draft->request && event->request == draft->request;
}

/* History moves only once the answer has come, so a refusal leaves nothing to roll back. */
static void record(Draft *draft)
{
    if (draft->outdated) {
        g_ptr_array_set_size(draft->undo, 0);
        g_ptr_array_set_size(draft->redo, 0);
    } else if (draft->asked == ASKED_UNDO) {
        g_ptr_array_remove_index(draft->undo, draft->undo->len - 1);
        g_ptr_array_add(draft->redo, standing(draft));
    } else if (draft->asked != ASKED_PLAN) {
        g_ptr_array_set_size(draft->redo,
                             draft->asked == ASKED_REDO ? (int)draft->redo->len - 1 : 0);
        g_ptr_array_add(draft->undo, standing(draft));
    }
}

gboolean draft_accept(Draft *draft, const Plan *plan)
{
    if (amendment_retry(draft->amendment, plan)) {
        send_amendment(draft, REQUEST_PLAN);
        return FALSE;
    }
    record(draft);
    forget_request(draft);
    g_clear_pointer(&draft->plan, plan_unref);
    draft->plan = plan_ref(plan);
    draft->outdated = FALSE;
    return TRUE;
}

void draft_refused(Draft *draft)
{
    gboolean was_decision = draft->asked != ASKED_PLAN;
    forget_request(draft);
    /* The run was stopped for this decision, so what is left of it must be planned anyway. */
    if (draft->outdated && was_decision)
        draft_replan(draft);
}
