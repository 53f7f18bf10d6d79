/* The plan under review, the one request that may be about to replace it, and the way back. */
#pragma once

#include "plan/driver.h"
#include "ui/model/amendment.h"

typedef enum {
    ASKED_NOTHING,
    ASKED_PLAN, /* The same decisions, on what is there now. */
    ASKED_DECISION,
    ASKED_UNDO,
    ASKED_REDO,
} Asked;

typedef struct {
    Driver *driver;
    Plan *plan;        /* The last whole plan, or NULL. */
    gboolean outdated; /* A run has changed the state since. */
    Decisions *initial;

    Asked asked;
    guint request; /* 0 while a run holds the request back. */
    Amendment *amendment;
    gboolean held;

    GPtrArray *undo, *redo; /* Decisions, the latest last. */
} Draft;

/* Asks for the first plan. */
Draft *draft_new(Driver *driver, const Decisions *decisions);
void draft_free(Draft *draft);

/* Each needs `asked` to be ASKED_NOTHING. */
void draft_decide(Draft *draft, Amendment *amendment); /* Takes `amendment`. */
void draft_undo(Draft *draft);
void draft_redo(Draft *draft);
void draft_replan(Draft *draft);
/* Adopts `id` for the open operations that `name` matches; NULL discards them. */
void draft_resolve(Draft *draft, const char *name, const char *id);

/* While a run goes on, a decision is kept back; it is sent on release. */
void draft_hold(Draft *draft);
void draft_release(Draft *draft, gboolean state_changed);

gboolean draft_awaits(const Draft *draft, const Event *event);
/* Takes in an awaited whole plan. FALSE if it fell short, and another has been asked for. */
gboolean draft_accept(Draft *draft, const Plan *plan);
void draft_refused(Draft *draft);
