/* What a front end drives: it sends requests, which never block, and reads events. */
#pragma once

#include "base/error.h"
#include "plan/plan.h"

typedef struct Driver Driver;

typedef enum {
    STEP_WAITING,
    STEP_READY, /* It could start now, and the run is paused. */
    STEP_STARTED,
    STEP_DONE,
    STEP_FAILED,
    STEP_SKIPPED,
} StepStatus;

typedef enum {
    OUTCOME_DONE,
    OUTCOME_FAILED,
    OUTCOME_STOPPED,    /* By the operator, or with steps skipped by the operator. */
    OUTCOME_DEPARTED,   /* A step was not as approved, and did not run. */
    OUTCOME_STALE,      /* The program or the state changed after the plan; nothing ran. */
    OUTCOME_PASSPHRASE, /* The passphrase is missing or wrong; nothing ran. */
} Outcome;

typedef enum {
    EVENT_PLAN,        /* `plan` answers a plan request. Partial ones may come first. */
    EVENT_ALTERNATIVE, /* `plan` answers a what-if request. */
    EVENT_REFUSED,     /* `text` says why a request failed; the last plan stands. */
    EVENT_PROGRESS,    /* `text` is the progress bar of a download; empty once it is over. */
    EVENT_STEP,        /* `step` has a new `status`; `text` may say why. */
    EVENT_OUTPUT,      /* `text` is a line that `step` printed. */
    EVENT_DIAGNOSTIC,  /* `text`, with its `severity`, outside any step. */
    EVENT_PAUSED,      /* No further step will start; `text` may say why. */
    EVENT_RESUMED,
    EVENT_FINISHED, /* The run is over, with `outcome`; `text` may explain; `outputs` are the
                       stack's. */
} EventKind;

/* `text` has its secrets masked, but may hold any character. */
typedef struct {
    EventKind kind;
    guint request; /* The one that this answers. */
    gint64 time;   /* On g_get_monotonic_time's clock. */
    Plan *plan;
    guint step;
    StepStatus status;
    Action op; /* What the step really does, which may be milder than planned: same, if it was
                  needless. */
    Severity severity;
    Outcome outcome;
    gboolean unforeseen;     /* With OUTCOME_DEPARTED: no plan could have shown it; the next can. */
    gboolean new_passphrase; /* With OUTCOME_PASSPHRASE: the stack has none yet, so ask twice. */
    BelayError code;         /* With EVENT_REFUSED. */
    char *text;
    Value *outputs; /* Also with STEP_DONE: what the provider returned. */
} Event;

Event *event_new(EventKind kind);
void event_free(Event *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_free)

const char *step_status_name(StepStatus status);
const char *outcome_name(Outcome outcome);

typedef enum {
    /* With `decisions`, reusing the providers' answers; at once if only orders changed. After a
     * run, or if the program or state has changed, it reads everything afresh, and drops the
     * decisions that a run has carried out: the plan says which stand. */
    REQUEST_PLAN,
    REQUEST_REPLAN,  /* The same, always afresh. */
    REQUEST_WHAT_IF, /* As REQUEST_PLAN, but the last plan stays the current one. */
    /* Settles the open operations that `name` matches: adopts the id in `text`, or discards them
     * if that is NULL. Answered with a fresh plan. */
    REQUEST_RESOLVE,
    REQUEST_PASSPHRASE, /* `text`, for the next run. Not answered. */
    /* Runs `plan`, which must be the current one. Always ends with EVENT_FINISHED. To change
     * decisions midway, stop, plan, and run again: a stop between any two steps is safe. */
    REQUEST_RUN,

    /* In a run. Steps under way always finish, unless cancelled. */
    REQUEST_PAUSE,
    REQUEST_CONTINUE,
    REQUEST_NEXT,  /* Starts `step` once it is ready, or the first ready one for ANY_STEP. */
    REQUEST_SKIP,  /* `step`, and all that waits for it. */
    REQUEST_RETRY, /* `step`, which failed. */
    REQUEST_BREAK, /* Sets or clears (`on`) a pause before `step`; also before REQUEST_RUN. */
    REQUEST_BREAK_DELETES, /* The same before every delete. */
    REQUEST_STOP,
    REQUEST_CANCEL, /* Cuts short the calls under way, of a run or of a plan. */
} RequestKind;

#define ANY_STEP G_MAXUINT

/* The driver copies what it keeps. */
typedef struct {
    RequestKind kind;
    const Decisions *decisions;
    const Plan *plan;
    const char *name;
    const char *text;
    guint step;
    gboolean on;
    gboolean paused;           /* With REQUEST_RUN: start paused, to run stepwise. */
    gboolean attended;         /* With REQUEST_RUN: a failure pauses, for a retry or a skip. */
    gboolean allow_unforeseen; /* With REQUEST_RUN: creates and updates that no plan could show. */
} Request;

typedef struct {
    /* Returns the request's number, from 1. Safe on any thread. */
    guint (*send)(Driver *driver, const Request *request);
    /* The next event, or NULL if there is none now. */
    Event *(*receive)(Driver *driver);
    /* Stops any run, waits for its steps, and frees the driver. */
    void (*free)(Driver *driver);
} DriverClass;

struct Driver {
    const DriverClass *class;
    int fd;             /* Readable when events wait; receive until NULL before polling again. */
    gboolean read_only; /* It shows a plan, and refuses decisions and runs. */
};

void driver_free(Driver *driver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Driver, driver_free)
