/* What an operator decides about a plan. Each decision is also a flag. */
#pragma once

#include "plan/action.h"

typedef enum {
    DECISION_DELETE_FIRST,
    DECISION_CREATE_FIRST, /* Also overrules a unique key, on a replace or on a plain create. */
    DECISION_ORDER,
    DECISION_RENAME,
    DECISION_REPLACE,
    DECISION_IGNORE,
    DECISION_TARGET,
    DECISION_EXCLUDE,
    DECISION_COUNT,
} DecisionKind;

/* All strings are interned. A name is a resource's name, its URN, or a glob. */
typedef struct {
    DecisionKind kind;
    const char *name;
    const char *other;   /* The later step's resource, or the new name. */
    const char *path;    /* The property to ignore. */
    Action op, other_op; /* The earlier step and the later one. */
} Decision;

/* An array of Decision, immutable once shared. Of two orders for one resource, the later wins. */
typedef GArray Decisions;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decisions, g_array_unref)

Decisions *decisions_new(void);
/* A new array: these, less each that a later one repeats or reverses. */
Decisions *decisions_in_force(const Decisions *decisions);
/* The same, with `decision` as the latest. `decisions` may be NULL. */
Decisions *decisions_with(const Decisions *decisions, const Decision *decision);

gboolean decision_equal(const Decision *a, const Decision *b);
gboolean decisions_equal(const Decisions *a, const Decisions *b);
gboolean decisions_contain(const Decisions *decisions, const Decision *decision);
/* For many such tests: a set that borrows them. `decisions` may be NULL. */
GHashTable *decisions_as_set(const Decisions *decisions);

/* "delete-first" and so on. */
const char *decision_flag_name(DecisionKind kind);
/* Reads a flag's argument; a bad one is BELAY_ERROR_USAGE. */
gboolean decision_parse(DecisionKind kind, const char *argument, Decision *out_decision,
                        GError **error);

/* "--rename a=b", quoted for a shell; and the reverse. */
char *decision_format(const Decision *decision);
gboolean decision_parse_flag(const char *text, Decision *out_decision, GError **error);
/* All of them, with spaces between. */
char *decisions_format(const Decisions *decisions);

gboolean name_is_glob(const char *pattern);
/* `*` stops at a colon in a URN pattern, and `**` does not. */
gboolean name_matches(const char *pattern, const char *name, const char *urn);
