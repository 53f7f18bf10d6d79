#include "report/json/fields.h"

const char *const chosen_by_words[] = {
    [CHOSEN_BY_DEFAULT] = "default",   [CHOSEN_BY_PROVIDER] = "provider",
    [CHOSEN_BY_OPTION] = "option",     [CHOSEN_BY_DEPENDENT] = "dependent",
    [CHOSEN_BY_CASCADE] = "cascade",   [CHOSEN_BY_COLLISION] = "collision",
    [CHOSEN_BY_OPERATOR] = "operator", NULL,
};

const char *const wait_reason_words[] = {
    [WAIT_DEPENDENCY] = "dependency", [WAIT_DEPENDENT] = "dependent",
    [WAIT_REPLACE] = "replace",       [WAIT_KEY] = "key",
    [WAIT_OPERATOR] = "operator",     [WAIT_TOOL] = "tool",
    [WAIT_SHARED] = "shared",         NULL,
};

const ResourceField resource_marks[] = {
    {"component", offsetof(PlanResource, component)},
    {"superseded", offsetof(PlanResource, superseded)},
    {"excluded", offsetof(PlanResource, excluded)},
    {"protect", offsetof(PlanResource, protect)},
    {"imported", offsetof(PlanResource, imported)},
    {"holdsData", offsetof(PlanResource, holds_data)},
    {0},
};

const ResourceField resource_urns[] = {
    {"parent", offsetof(PlanResource, parent)},
    {"renamedFrom", offsetof(PlanResource, renamed_from)},
    {"renameTo", offsetof(PlanResource, rename_to)},
    {"patchTarget", offsetof(PlanResource, patch_target)},
    {"chosenFor", offsetof(PlanResource, chosen_for)},
    {0},
};
