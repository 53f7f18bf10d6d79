/* What is to happen to one resource, whatever the order of the steps.
 *
 * The engine's thread poses the question, a worker answers it in verdict_decide(), and from then on
 * only the engine's thread writes to it. */
#pragma once

#include "plan/choices.h"
#include "verdict/baseline/baseline.h"

typedef struct Verdict Verdict;

/* The stored form of `user` refers to the stored form of `used`. */
typedef struct {
    Verdict *user, *used;
    const char *property; /* NULL for dependsOn, a parent or a provider. */
    gboolean holds;       /* The user cannot outlive it: a change there would force a replace. */
} Use;

/* The verdicts that its goal refers to, and that refer to it. */
typedef struct {
    GPtrArray *needs; /* Verdict: its dependencies, and any explicit provider. */
    const Verdict *parent, *provider;
    const Verdict *patch_target;
    GPtrArray *patchers; /* Verdict: the patches that have it as their target; may be NULL. */
} Kin;

/* What the evaluation has settled before a provider is asked. */
typedef struct {
    GPtrArray *ignored;      /* Paths, from the option, the operator and patches; may be NULL. */
    gboolean demanded;       /* It is replaced whatever its provider says; the causes say why. */
    gboolean follows_change; /* It is read, and something that it needs changes in this run. */
    gboolean is_run;         /* What is decided is done next. */
    GPtrArray *awaits;       /* Verdict: the unknowns that may keep it from registering; or NULL. */
    const Verdict *taken_over_by; /* That has, imports or reads the object that this leaves. */
} Terms;

/* What an assessment finds, once every verdict is in. */
typedef struct {
    GPtrArray *uses, *users;        /* Use; may be NULL. `uses` owns them. */
    GPtrArray *old_keys, *new_keys; /* UniqueKey, of `live` and `result`; may be NULL. */
    const Verdict *owner;           /* Deleting that deletes this: the option deletedWith. */
    const Verdict *rename_to;
} Ties;

struct Verdict {
    /* The question. */
    const char *urn, *name, *type;
    const char *parent;
    Goal *goal;        /* NULL if the program no longer has it. */
    Stored *stored;    /* NULL if it is new. */
    const Entry *old;  /* That of `stored`. */
    gboolean implicit; /* A default provider. */
    gboolean excluded; /* By --target or --exclude. */
    gboolean hidden;   /* It awaits unknowns, and the operator has not said to delete it. */
    Kin kin;
    Terms terms;

    /* Who answers it. */
    Package *package;       /* Of a provider resource. */
    Provider *provider;     /* Also what a provider resource configures. NULL if there is none. */
    Provider *old_provider; /* The one that deletes `live`. */
    gboolean blind;         /* Its provider's configuration is unknown, so nothing was asked. */
    gboolean moved;         /* Its object is where the provider's old configuration points. */

    /* The answer. */
    Action action;
    gboolean certain;
    gboolean failed;
    gboolean holds_data;
    gboolean rewrites_record; /* Its object stays the same, but its entry does not. */
    gboolean provider_deletes_first;
    Object live;                    /* The object now; it has no id if there is none. */
    Object result;                  /* The object afterwards; it has no id while that is unknown. */
    Value *patches;                 /* Entry.patches afterwards. */
    const Proposal *proposal;       /* What its create or update applies, or NULL. */
    const GPtrArray *forcing_paths; /* Those that the provider names. */
    GPtrArray *memos;               /* In a run, the owners of those two; may be NULL. */
    GPtrArray *changes, *causes;
    Diagnostics *diagnostics; /* May be NULL. */

    /* Its place among the others. */
    guint index;
    Ties ties;
};

Verdict *verdict_new(const char *urn, Goal *goal);
void verdict_free(Verdict *verdict);
/* Lets go of its proposal and its changes, once it is approved or has been carried out. */
void verdict_retire(Verdict *verdict);
void verdict_set_stored(Verdict *verdict, Stored *stored);

/* Adds a cause with a detail, in which secrets are masked. It points at the resource. */
Cause *verdict_add_cause(Verdict *verdict, CauseKind kind, const char *path, const char *format,
                         ...) G_GNUC_PRINTF(4, 5);

/* Whether its stored entry leaves the state, alone or for a new one. */
gboolean verdict_removes(const Verdict *verdict);
/* Whether that takes a real object with it. */
gboolean verdict_deletes_object(const Verdict *verdict);
/* Whether an object that it had, or still has, gives way to a new one. */
gboolean verdict_recreates(const Verdict *verdict);
gboolean verdict_is_patch(const Verdict *verdict);
/* Whether a decision of this kind is about it. */
gboolean verdict_is_named(const Verdict *verdict, const Choices *choices, DecisionKind kind);
/* Whether it is excluded, and has no object that others could use. */
gboolean verdict_is_absent(const Verdict *verdict);
/* The id of the object that the program is to have for it, even if its import is left out; or NULL.
 */
const char *verdict_claimed_id(const Verdict *verdict);

/* As loop_work(), for work that asks about this resource. Where no plugin can be involved, it is
 * done at once: that is quicker than handing it over, and it may then read the store. */
void verdict_work(const Verdict *verdict, Loop *loop, LoopJob work, LoopJob done, gpointer data);

/* What references to it see. */
Value *verdict_id(const Verdict *verdict);
Value *verdict_outputs(const Verdict *verdict);

/* The UniqueKeys of one of its objects, or NULL. */
GPtrArray *verdict_keys_of(const Verdict *verdict, const Baseline *baseline, const Object *object);
