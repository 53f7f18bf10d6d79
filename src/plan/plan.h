/* A plan: what will happen to each resource, why, and in which order.
 *
 * The TUI, plain text, JSON and saved plans all read this one type. It is reference-counted, and
 * immutable after plan_seal(). `const char *` fields are interned. Its values hold secrets, and
 * its text comes from users and providers: show them only through report/. */
#pragma once

#include "base/diagnostic.h"
#include "base/value.h"
#include "plan/decision.h"
#include "plan/tool.h"

typedef struct PlanResource PlanResource;
typedef struct PlanStep PlanStep;

typedef enum {
    COMMAND_UP,
    COMMAND_DESTROY,
    COMMAND_REFRESH,
} Command;

/* One property that differs. A NULL value is absent. */
typedef struct {
    const char *path;
    Value *stored;
    Value *live; /* Equal to `stored` unless `drifted`. */
    Value *desired;
    gboolean drifted;
    gboolean forces_replace;
    gboolean hidden; /* By the option hideDiffs: show the path, and no values. */
} Change;

/* One reason for a resource's action: a root, or a link to another resource's change. */
typedef struct {
    CauseKind kind;
    const char *path;          /* The property, or NULL. */
    const char *upstream;      /* For CAUSE_UPSTREAM: the other resource's URN, */
    const char *upstream_path; /* and the output that is read from it, or NULL. */
    /* A clause that says what happened, with secrets masked: `config cidr changed, "a" → "b"`.
     * NULL for an upstream cause that is just a value flowing in. */
    char *detail;
    Position source;
    gboolean needs_refresh; /* With --refresh=false, this cause would not show. */
    gboolean inferred;      /* Another tool's plan does not state this link; it only suggests it. */
    const char *hint;       /* How to get an answer that such a plan lacks: a sentence, or NULL. */
} Cause;

/* Who chose the order of a replace, weakest first. */
typedef enum {
    CHOSEN_BY_DEFAULT,
    CHOSEN_BY_PROVIDER,
    CHOSEN_BY_OPTION,
    CHOSEN_BY_DEPENDENT, /* `chosen_for` is asked to be created first, and needs this. */
    CHOSEN_BY_CASCADE,   /* This holds `chosen_for`, which is deleted first. */
    CHOSEN_BY_COLLISION, /* `chosen_for`, perhaps this itself, claims its key. */
    CHOSEN_BY_OPERATOR,
} ChosenBy;

/* The shortest way from a resource to one of its root causes. */
typedef struct {
    const PlanResource *root;
    const Cause *root_cause;
    const Cause *first; /* The resource's own cause on the way there. */
    guint distance;
} Route;

struct PlanResource {
    guint index;
    const char *urn, *name, *type;
    const char *parent;       /* A URN, or NULL. */
    const char *renamed_from; /* Its stored URN, where an alias or a decision changes that. */
    const char *rename_to;    /* On a delete: a create that could be this same resource. */
    const char *patch_target; /* On a Patch: the URN of what it updates. */
    Position source;

    Action action;
    gboolean certain;  /* FALSE for a replace that hangs on an unknown value. */
    Strategy strategy; /* Of a replace; also delete-first on a delete that the operator moved. */
    ChosenBy chosen_by;
    const char *chosen_for; /* A URN, or NULL. */

    gboolean component;
    gboolean implicit;   /* The stack's root or a default provider, causing no change: not shown. */
    gboolean superseded; /* The old half of an earlier replace; shares its URN with the new one. */
    gboolean excluded;   /* Left as it is by --target or --exclude. */
    const char *interrupted; /* Its open operation, such as "creating", to be settled; or NULL. */
    gboolean protect;
    gboolean holds_data;

    /* Only in other tools' plans. */
    gboolean imported; /* It is imported before its action. */
    Action drift;      /* What befell it outside the tool: update, delete, or same. */
    const char
        *strange_verb; /* The tool's name for an undetermined action that belay does not know. */

    char *id;           /* Of the stored object, or NULL. */
    Value *inputs;      /* Desired; NULL for a delete. */
    Value *outputs;     /* Predicted; for a delete, the live ones. */
    GPtrArray *changes; /* Change, forcing ones first. NULL if none; shared between plans. */
    GPtrArray *causes;  /* Cause: of the replace if it is one. NULL if none; shared likewise. */
    GPtrArray *dependencies; /* PlanResource, with any explicit provider, without the parent. */

    /* plan_seal() fills in the rest. */
    GPtrArray *dependents; /* PlanResource. */
    Route *routes;         /* Nearest first; NULL if it has no cause. */
    guint route_count;
    const PlanStep *delete_step; /* Its delete or forget, or NULL. */
    const PlanStep *apply_step;  /* Its create, update or read; or else its import; or NULL. */
    guint hazards;               /* A bit for each HazardKind that names it. */
    gboolean blocked;            /* One of those blocks. */
};

/* Why one step waits for another. */
typedef enum {
    WAIT_DEPENDENCY, /* It uses what the other makes. */
    WAIT_DEPENDENT,  /* It deletes what the other's resource still uses. */
    WAIT_REPLACE,    /* They are the halves of one replace. */
    WAIT_KEY,        /* It claims a unique key that the other releases. */
    WAIT_OPERATOR,
    WAIT_TOOL,   /* OpenTofu deletes before it changes what is linked to the old object. */
    WAIT_SHARED, /* It waits for many of the same steps as the other: see plan_waits(). */
} WaitReason;

typedef struct {
    guint step; /* The id of an earlier step, or of a junction. */
    WaitReason reason;
} Wait;

/* Also a junction: a point where many steps meet, so that each of many later ones waits once, and
 * not for all of them. Its op is ACTION_SAME, it may have no resource, and its wave is that of the
 * latest step behind it. */
struct PlanStep {
    guint id; /* Its index; the junctions are numbered on from the steps. */
    Action op;
    const PlanResource *resource;
    Wait *waits;
    guint wait_count;
    gboolean last;           /* A delete that also waits for the program to end well. */
    gboolean no_call;        /* Only the state changes. */
    guint wave;              /* From 1. The steps of one wave may run at once. */
    double expected_seconds; /* From history; 0 if it has none. */
};

typedef struct {
    HazardKind kind;
    gboolean blocking;
    GPtrArray *resources; /* PlanResource, the one most at stake first. */
    char *message;        /* Secrets are masked. */
    GPtrArray
        *fixes; /* Strings: a decision's flag, which decision_parse_flag() reads; or advice. */
    gboolean averted; /* It puts nothing at stake in this plan, so it ranks last. */
} Hazard;

typedef struct {
    Tool tool; /* For OpenTofu and Terraform, `project` is the tool's title, and `stack` its
                  version. */
    Command command;
    const char *project, *stack;
    const char *backend;
    GPtrArray *places; /* Interned: "tf-aws: region us-east-1", for each provider in use. */
    gboolean refreshed;
    gboolean target_dependents; /* Its targets and exclusions take in what depends on them. */
    gboolean partial;           /* Still being computed: it has resources, and no steps. */
    double seconds;             /* How long it took. */
    char *program_fingerprint, *state_revision;

    Decisions *decisions;
    GPtrArray *resources; /* PlanResource, in an order that does not depend on timing. */
    GPtrArray *steps;     /* PlanStep, by wave. */
    GPtrArray *junctions; /* PlanStep, by wave, each after those that it waits for. */
    GPtrArray *hazards;   /* Hazard; plan_seal() puts the blocking and riskiest first. */
    Diagnostics *diagnostics;
    GPtrArray *output_changes; /* Change, of the stack's outputs. */
    gboolean updates_records;  /* It changes stored options, edges or names, steps or no steps. */

    guint summary[ACTION_COUNT]; /* Filled in by plan_seal(). Leaves out implicit resources. */
    GHashTable *by_urn;
    GHashTable *by_name;     /* To a resource; to NULL if several URNs have the name. */
    GHashTable *shared_urns; /* Those that several resources have. */
} Plan;

Plan *plan_ref(const Plan *plan);
void plan_unref(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_unref)

/* Building. The plan owns all that these return. */
Plan *plan_new(Command command, const char *project, const char *stack);
PlanResource *plan_add_resource(Plan *plan, const char *urn, const char *name, const char *type,
                                Action action);
/* The same for strings that are interned already. */
PlanResource *plan_add_interned(Plan *plan, const char *urn, const char *name, const char *type,
                                Action action);
PlanStep *plan_add_step(Plan *plan, Action op, const PlanResource *resource);
/* Once all steps are added. */
PlanStep *plan_add_junction(Plan *plan, const PlanResource *resource);
void step_add_wait(PlanStep *step, guint earlier, WaitReason reason);
Hazard *plan_add_hazard(Plan *plan, HazardKind kind, gboolean blocking, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Each makes `*array` if it is NULL, and interns `path`. A change starts with no drift. */
Change *changes_add(GPtrArray **array, const char *path, const Value *stored, const Value *desired);
Cause *causes_add(GPtrArray **array, CauseKind kind, const char *path);
/* Puts those that force a replace first, and keeps the order otherwise. */
void changes_sort(GPtrArray *changes);
/* Derives the summary, dependents, routes and the rest. Steps with no wave are given one. */
void plan_seal(Plan *plan);

/* Prefers the current resource to a superseded one. */
const PlanResource *plan_find(const Plan *plan, const char *urn);
/* The PlanResources that a name, URN or glob means. An unknown or ambiguous one is
 * BELAY_ERROR_USAGE, with the candidates. */
GPtrArray *plan_select(const Plan *plan, const char *pattern, GError **error);
/* Whether `name` is the URN of a resource, or the name of exactly one. */
gboolean plan_names_one(const Plan *plan, const char *name);
/* What a flag should call it: its name, or its URN where the name would not do. */
const char *plan_flag_name(const Plan *plan, const PlanResource *resource);

/* The flags that give `decisions` the meaning that they have in this plan. */
char *plan_format_decisions(const Plan *plan, const Decisions *decisions);

/* The step or junction with this id. */
const PlanStep *plan_step(const Plan *plan, guint id);
/* The Waits of a step, in order, with the steps behind each junction in its place.
 *
 * That is too many to list for every step of a plan. A caller that does so passes `listed_by`, a
 * table for each junction's first step, empty at the start. A later step then gets one WAIT_SHARED
 * for that step, which keeps the order right. */
GArray *plan_waits(const Plan *plan, const PlanStep *step, GHashTable *listed_by);

/* A row of a refresh-only plan, in which the tool plans no action: the summary leaves it out. */
gboolean plan_only_reports(const Plan *plan, const PlanResource *resource);

/* Whether it is an import whose object is then updated. */
gboolean resource_updates_import(const PlanResource *resource);

gboolean plan_has_changes(const Plan *plan);
gboolean plan_has_errors(const Plan *plan);
gboolean plan_is_blocked(const Plan *plan);

const char *command_name(Command command);
