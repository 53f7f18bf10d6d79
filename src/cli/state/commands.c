#include "cli/state/commands.h"

static const Flag ls_flags[] = {JSON_FLAG, {0}};
static const Flag show_flags[] = {
    JSON_FLAG,
    {"show-secrets", 0, FLAG_SWITCH, NULL, "Print JSON, with secrets in clear"},
    {0},
};
static const Flag rm_flags[] = {
    {"target-dependents", 0, FLAG_SWITCH, NULL, "Also remove all that depends on it"},
    {"superseded", 0, FLAG_SWITCH, NULL, "Remove only the old object that a replace left behind"},
    {"force", 'f', FLAG_SWITCH, NULL, "Remove it even if it is protected or others depend on it"},
    YES_FLAG,
    {0},
};
/* These edits can be undone, so they do not ask. */
static const Flag edit_flags[] = {
    {"yes", 'y', FLAG_SWITCH, NULL, "Accepted for scripts; this command never asks"},
    {0},
};

static const Flag resolve_flags[] = {
    {"adopt", 0, FLAG_TEXT, "ID", "The object exists, with this id: read it into the state"},
    {"discard", 0, FLAG_SWITCH, NULL, "The operation took no effect: forget it"},
    {"yes", 'y', FLAG_SWITCH, NULL, "Accepted for scripts; nothing is asked"},
    {0},
};

static const Subcommand commands[] = {
    {"ls", "[NAME...]", 0, ANY_COUNT, "List the stored resources and open operations",
     "belay state ls\nbelay state ls 'subnet*' --json", ls_flags, NULL, state_ls_run},
    {"show", "NAME...", 1, ANY_COUNT, "Show what is stored of a resource", "belay state show db",
     show_flags, NULL, state_show_run},
    {"rm", "NAME...", 1, ANY_COUNT, "Forget a resource, and leave the real object as it is",
     "belay state rm old-bucket\nbelay state rm db --superseded", rm_flags, NULL, state_rm_run},
    {"rename", "NAME NEW", 2, 2, "Give a stored resource another name or URN",
     "belay state rename db main-db", edit_flags, NULL, state_rename_run},
    {"protect", "NAME...", 1, ANY_COUNT, "Refuse plans that delete or replace a resource",
     "belay state protect db", edit_flags, NULL, state_protect_run},
    {"unprotect", "NAME...", 1, ANY_COUNT, "Allow a resource to be deleted again",
     "belay state unprotect '*'", edit_flags, NULL, state_unprotect_run},
    {"resolve", "NAME", 1, 1, "Settle an operation that was interrupted",
     "belay state resolve db --adopt db-4f2a\nbelay state resolve '*' --discard", resolve_flags,
     NULL, state_resolve_run},
    {0},
};

const CommandGroup state_commands = {
    .name = "state",
    .summary = "Inspect and edit the stored resources",
    .commands = commands,
};
