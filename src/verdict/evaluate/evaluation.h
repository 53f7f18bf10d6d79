/* One evaluation of the program: the monitor that turns each goal into a verdict.
 * A plan and a run both use it, and differ only in what they do with a verdict. */
#pragma once

#include "verdict/verdict.h"

typedef struct {
    Command command;
    const Choices *choices;
    gboolean is_run;
    gboolean prefetch; /* Begin to refresh all of a provider's resources once it is configured. */

    /* The URN of the resource whose delete takes this one down, or NULL. */
    const char *(*taken_down_by)(const char *urn, gpointer data);
    /* Must lead to evaluation_answer(). With none, the program is given the predicted result. */
    void (*on_verdict)(Verdict *verdict, gpointer data);
    /* The program waits for verdicts that `on_verdict` holds, and for nothing else. May be NULL. */
    void (*on_stalled)(gpointer data);
    /* Calls `job` once the results that the program has been told are durable, or the evaluation
     * has been stopped since they cannot be. May be NULL. */
    void (*when_durable)(LoopJob job, gpointer job_data, gpointer data);
    gpointer data;
} EvaluationOptions;

typedef struct {
    Monitor monitor;
    Baseline *baseline;
    EvaluationOptions options;

    GPtrArray *verdicts;           /* Those that are decided, in the order in which they were. */
    GHashTable *by_urn;            /* To the Verdict of each goal, decided or not. */
    GHashTable *claims;            /* From a Stored to its Verdict. */
    GHashTable *component_outputs; /* From a URN to a Value. */
    Value *outputs;                /* The stack's; NULL until they are registered. */
    GError *refusal;               /* A decision does not fit. */
    gboolean finished, complete;
    int gave_up; /* Finished, and not complete. Atomic, for workers. */
    gboolean stopped;
    guint undecided; /* Questions that are with the providers. */

    GHashTable *registrations;  /* From a Verdict to its Registration, which owns it. */
    GHashTable *stored_by_name; /* NULL until a rename needs it. */
    GPtrArray *invocations, *loans;
} Evaluation;

/* Starts the program, if there is one. It proceeds as the baseline's loop turns. */
Evaluation *evaluation_new(Baseline *baseline, const EvaluationOptions *options);
/* Stops the program; nothing more is decided or answered. */
void evaluation_stop(Evaluation *evaluation);
/* It must be stopped, and the loop idle. */
void evaluation_free(Evaluation *evaluation);

/* Tells the program the verdict's result, or that there is none. Only the first answer counts.
 * In a run, a result retires the verdict. */
void evaluation_answer(Evaluation *evaluation, const Verdict *verdict, gboolean ok);
/* Whether the resource has registered, and been answered with a result. */
gboolean evaluation_has_result(const Evaluation *evaluation, const char *urn);

/* The verdict on the goal with this URN, decided or not; or NULL. */
Verdict *evaluation_find(const Evaluation *evaluation, const char *urn);
/* The verdict on the first stored entry with this URN, or NULL. */
Verdict *evaluation_claimant(const Evaluation *evaluation, const char *urn);

/* The rest is for src/verdict. */

/* Takes a verdict that has no goal, and has it decided. */
void evaluation_decide_stored(Evaluation *evaluation, Verdict *verdict);

/* Takes the goal of a default provider, and has it decided. */
const Verdict *evaluation_enter_default(Evaluation *evaluation, Goal *goal);

/* Calls `job` once `verdict` is answered: at once if it has been; never if the evaluation stops. */
void evaluation_after(Evaluation *evaluation, const Verdict *verdict, LoopJob job, gpointer data);

/* Whether any of these URNs is to change, or in a run, has. */
gboolean evaluation_any_changes(const Evaluation *evaluation, const GPtrArray *urns);
