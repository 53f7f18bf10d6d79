/* The working state of a run, shared by the files of this folder. */
#pragma once

#include "run/commits.h"
#include "run/course.h"
#include "run/ledger.h"
#include "run/run.h"

/* What was approved for one resource, and how far the run has got with it. */
typedef struct {
    const PlanResource *row;
    const Verdict *approved;
    Verdict *actual; /* With real values, once it has registered and passed the gate. */
    const PlanStep *import_step;
    Value *followers; /* As CONTEXT_FOLLOWERS, if it is to get a new object; may be NULL. */
    gboolean abandoned;
    gboolean spared, doubted; /* A create returned its old object; or may have. */
    gboolean deleted;         /* Its old object is gone. */
    gboolean awaits_owner;    /* Its delete is done, but the object lasts until its owner's is. */
    gboolean unsafe_to_retry; /* Its failed step may have half worked, or would now do harm. */
} Mandate;

struct Run {
    RunOptions options;
    Baseline *baseline;
    Choices *choices;
    Evaluation *evaluation;
    Course *course;
    Ledger *ledger;
    Commits *commits;
    Mandate *mandates;  /* By the index of the resource. */
    GHashTable *doomed; /* The objects that are to be deleted, as twins.c finds them. */

    gboolean stopping;
    gboolean program_ended;
    gboolean met_unforeseen;  /* It stopped for something that no plan could have shown. */
    gboolean state_is_unsure; /* A write was lost, so the ledger is ahead of the store. */
    guint diagnostics_told;
    guint failures;
    Outcome outcome;
    GString *explanation;
    GHashTable *explained; /* Its lines. */
};

static inline Mandate *mandate_of(const Run *run, const PlanResource *row)
{
    return &run->mandates[row->index];
}

/* run.c */
/* A replace may turn out to be an update, which then runs in the place of its create. */
Action run_real_op(const Run *run, const PlanStep *step);
void run_emit_step(Run *run, const PlanStep *step, StepStatus status, const char *text,
                   const Value *outputs);
/* Safe on any thread. */
void run_say(Run *run, Severity severity, const char *format, ...) G_GNUC_PRINTF(3, 4);
void run_tell(Run *run, const Diagnostics *diagnostics, guint from);
/* Makes the outcome at least this bad; `why` may be NULL. */
void run_mark(Run *run, Outcome outcome, const char *why);
/* The same, and no further step starts. */
void run_stop(Run *run, Outcome outcome, const char *why);
/* Pauses, goes on without what waits for it, or stops, as the options say. `step` may be NULL. */
void run_fail(Run *run, const PlanStep *step);

/* gate.c: holds each registration, and the deletes, to the approved plan. */
const char *gate_taken_down_by(const char *urn, gpointer run);
void gate_admit(Verdict *verdict, gpointer data);
void gate_program_ended(Run *run);

/* perform.c: a step that has started, from its intent to its result. */
void perform(Run *run, const PlanStep *step);

/* record.c: what each result does to the state. */
void record_kept(Run *run, Verdict *verdict);
void record_refreshed(Run *run, const Verdict *verdict);
/* `failure` is why a change only half worked, or NULL. */
void record_result(Run *run, Mandate *mandate, Action op, const Object *object,
                   const char *failure);
void record_removed(Run *run, Mandate *mandate);
/* The same for an object that is gone, and for those that went with it. */
void record_deleted(Run *run, Mandate *mandate);
/* `started` is on g_get_real_time's clock. */
void record_history(Run *run, const PlanStep *step, StepStatus status, gint64 started);

/* twins.c: never deletes what was just created. */
GHashTable *twins_index(const Run *run);
void twins_spare(Run *run, const Mandate *creator);
