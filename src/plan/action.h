/* The words of a plan. Each `_name` is the word that JSON and flags use. */
#pragma once

#include <glib.h>

typedef enum {
    ACTION_SAME,
    ACTION_CREATE,
    ACTION_UPDATE,
    ACTION_REPLACE,
    ACTION_DELETE,
    ACTION_IMPORT,
    ACTION_READ,
    ACTION_FORGET, /* Leaves the state; the object, if there is one, stays. */
    ACTION_UNDETERMINED,
    ACTION_COUNT,
} Action;

typedef enum {
    STRATEGY_NONE,
    STRATEGY_CREATE_FIRST,
    STRATEGY_DELETE_FIRST,
} Strategy;

typedef enum {
    CAUSE_UPSTREAM,
    CAUSE_CODE,
    CAUSE_CONFIG,
    CAUSE_DRIFT,
    CAUSE_PROVIDER,
    CAUSE_OPTION,
    CAUSE_OPERATOR,
    CAUSE_UNKNOWN,
    CAUSE_COUNT,
} CauseKind;

/* Riskiest first. */
typedef enum {
    HAZARD_PENDING,
    HAZARD_PROTECTED,
    HAZARD_DATA_LOSS,
    HAZARD_COLLISION,
    HAZARD_INCOMPLETE,
    HAZARD_OUTAGE,
    HAZARD_COUNT,
} HazardKind;

/* A step's op is an action other than same, replace and undetermined. */
gboolean action_is_op(Action action);
/* Delete and replace: an object ceases to exist. */
gboolean action_destroys(Action action);
/* Delete and forget: an entry leaves the state. */
gboolean action_removes(Action action);

const char *action_name(Action action);
const char *strategy_name(Strategy strategy); /* NULL for none. */
const char *cause_name(CauseKind kind);
const char *hazard_name(HazardKind kind);

gboolean action_parse(const char *name, Action *out_action);
gboolean strategy_parse(const char *name, Strategy *out_strategy);
gboolean cause_parse(const char *name, CauseKind *out_kind);
gboolean hazard_parse(const char *name, HazardKind *out_kind);
