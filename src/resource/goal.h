/* What a program asks of one resource. */
#pragma once

#include "base/diagnostic.h"
#include "resource/options.h"

typedef enum {
    CHOICE_UNSET,
    CHOICE_NO,
    CHOICE_YES,
} Choice;

/* An earlier identity: a whole URN, or parts whose blanks take the current values. */
typedef struct {
    const char *urn, *name, *type, *stack, *project, *parent; /* Interned. */
    gboolean no_parent;
} Alias;

/* Something that an input is computed from, seen through any variables between. */
typedef struct {
    const char *urn;          /* A resource, */
    const char *output;       /* and the path read from it, or NULL for all of it; */
    const char *config_key;   /* or else a config key, as the program spells it, */
    Value *config_value;      /* with its value, */
    Position config_position; /* and where that is set. */
    gboolean any_output;      /* The program does not say which path it reads from the resource. */
    /* Set for a call of this function: `config_key` then stands for its arguments, and
     * `config_value` is a digest of its result. */
    const char *function;
} Source;

/* Where one input is written. Every top-level input has one; nested values add their own. */
typedef struct {
    const char *path;
    Position position;
    GArray *sources; /* Source, for what is written at `path` itself; may be NULL. */
} Origin;

typedef struct {
    const char *type; /* A whole token, such as tf-aws:index:aws_vpc. */
    const char *name;
    const char *parent;   /* A URN; NULL for a child of the stack. */
    const char *provider; /* The URN of an explicit provider; NULL to inherit or use the default. */
    const char *version;  /* Of the default provider; NULL for the project's. */
    Value *inputs;        /* A map. */
    Value *read_id;       /* Set to read a resource that belay does not manage. */

    GPtrArray *dependencies; /* URNs: dependsOn, and whatever the inputs and options use. */
    GPtrArray *providers;    /* URNs of the providers that children inherit. */
    GArray *aliases;         /* Alias; may be NULL. */
    Options options;         /* `protect` and `retain_on_delete` are settled from the choices. */
    Choice protect;
    Choice retain_on_delete;
    Choice delete_before_replace;

    gboolean custom;      /* FALSE for a component. */
    gboolean in_callback; /* It is made where an output has become known, as in apply(). */
    Position position;
    GPtrArray *origins; /* Origin; may be NULL. */
} Goal;

/* A custom resource with no inputs yet. Interns `type` and `name`. */
Goal *goal_new(const char *type, const char *name);
Goal *goal_ref(Goal *goal);
void goal_unref(Goal *goal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Goal, goal_unref)

void goal_add_alias(Goal *goal, Alias alias);
Origin *goal_add_origin(Goal *goal, const char *path, Position position);
/* They are most of a goal's memory. */
void goal_forget_origins(Goal *goal);
/* Copies `source`, with a new reference to its value. */
void origin_add_source(Origin *origin, const Source *source);

/* The position of the innermost of these Origins that has `path` within it. */
Position origins_position_of(const GPtrArray *origins, const char *path, Position otherwise);
/* Where the input at `path` is written, or failing that, the resource. */
Position goal_position_of(const Goal *goal, const char *path);
