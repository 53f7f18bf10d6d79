#include "plan/action.h"

static const char *const action_names[ACTION_COUNT] = {
    [ACTION_SAME] = "same",
    [ACTION_CREATE] = "create",
    [ACTION_UPDATE] = "update",
    [ACTION_REPLACE] = "replace",
    [ACTION_DELETE] = "delete",
    [ACTION_IMPORT] = "import",
    [ACTION_READ] = "read",
    [ACTION_FORGET] = "forget",
    [ACTION_UNDETERMINED] = "undetermined",
};

static const char *const strategy_names[] = {
    [STRATEGY_CREATE_FIRST] = "create-first",
    [STRATEGY_DELETE_FIRST] = "delete-first",
};

static const char *const cause_names[CAUSE_COUNT] = {
    [CAUSE_UPSTREAM] = "upstream", [CAUSE_CODE] = "code",         [CAUSE_CONFIG] = "config",
    [CAUSE_DRIFT] = "drift",       [CAUSE_PROVIDER] = "provider", [CAUSE_OPTION] = "option",
    [CAUSE_OPERATOR] = "operator", [CAUSE_UNKNOWN] = "unknown",
};

static const char *const hazard_names[HAZARD_COUNT] = {
    [HAZARD_PENDING] = "pending",       [HAZARD_PROTECTED] = "protected",
    [HAZARD_DATA_LOSS] = "data-loss",   [HAZARD_COLLISION] = "collision",
    [HAZARD_INCOMPLETE] = "incomplete", [HAZARD_OUTAGE] = "outage",
};

gboolean action_is_op(Action action)
{
    return action != ACTION_SAME && action != ACTION_REPLACE && action != ACTION_UNDETERMINED;
}

gboolean action_destroys(Action action)
{
    return action == ACTION_DELETE || action == ACTION_REPLACE;
}

gboolean action_removes(Action action)
{
    return action == ACTION_DELETE || action == ACTION_FORGET;
}

const char *action_name(Action action)
{
    return action_names[action];
}

const char *strategy_name(Strategy strategy)
{
    return strategy_names[strategy];
}

const char *cause_name(CauseKind kind)
{
    return cause_names[kind];
}

const char *hazard_name(HazardKind kind)
{
    return hazard_names[kind];
}

static gboolean find_name(const char *name, const char *const *names, guint count, guint *out_index)
{
    for (guint i = 0; name && i < count; i++) {
        if (g_strcmp0(name, names[i]) == 0) {
            *out_index = i;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean action_parse(const char *name, Action *out_action)
{
    return find_name(name, action_names, ACTION_COUNT, out_action);
}

gboolean strategy_parse(const char *name, Strategy *out_strategy)
{
    return find_name(name, strategy_names, G_N_ELEMENTS(strategy_names), out_strategy);
}

gboolean cause_parse(const char *name, CauseKind *out_kind)
{
    return find_name(name, cause_names, CAUSE_COUNT, out_kind);
}

gboolean hazard_parse(const char *name, HazardKind *out_kind)
{
    return find_name(name, hazard_names, HAZARD_COUNT, out_kind);
}
