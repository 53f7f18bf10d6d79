#include "cli/plan/commands.h"

/* clang-format off */
#define FORMAT_FLAGS \
    {"json", 'j', FLAG_SWITCH, NULL, "Print JSON"}, \
    {"plain", 0, FLAG_SWITCH, NULL, "Print text, even on a terminal"}

#define DIFF_FLAGS \
    {"side-by-side", 0, FLAG_SWITCH, NULL, "In text, show diffs in two columns"}, \
    {"unfold", 0, FLAG_SWITCH, NULL, "In text, show the unchanged parts of diffs too"}

#define REVIEW_FLAGS \
    FORMAT_FLAGS, DIFF_FLAGS, \
    {"show-sames", 0, FLAG_SWITCH, NULL, "In text, list unchanged resources too"}, \
    {"theme", 0, FLAG_TEXT, "NAME|FILE", "The TUI's colours"}, \
    {"mouse", 0, FLAG_SWITCH, NULL, "Use the mouse in the TUI"}

#define RUN_FLAGS \
    {"yes", 'y', FLAG_SWITCH, NULL, "Run without review"}, \
    {"step", 0, FLAG_SWITCH, NULL, "Pause before each step"}, \
    {"continue-on-error", 0, FLAG_SWITCH, NULL, "After a failure, run the steps that do not need it"}

#define DECISION_FLAGS \
    {"delete-first", 0, FLAG_DECISION, "NAME", "Delete the old one before the create; run a plain delete early"}, \
    {"create-first", 0, FLAG_DECISION, "NAME", "Create the new one before the delete"}, \
    {"order", 0, FLAG_DECISION, "OP:NAME,OP:NAME", "Run the first step before the second"}, \
    {"rename", 0, FLAG_DECISION, "OLD=NEW", "The delete and the create are one resource"}, \
    {"replace", 0, FLAG_DECISION, "NAME", "Replace it, even if nothing changed"}, \
    {"ignore", 0, FLAG_DECISION, "NAME:PATH", "Keep this property as it is"}, \
    {"target", 't', FLAG_DECISION, "NAME", "Change only this"}, \
    {"exclude", 0, FLAG_DECISION, "NAME", "Change all but this"}

#define MARKDOWN_FLAG {"markdown", 0, FLAG_SWITCH, NULL, "Print a summary for a pull request"}

static const Flag planning_flags[] = {
    {"refresh", 'r', FLAG_SWITCH, NULL, "Read the live state first (the default); --refresh=false trusts the stored one"},
    {"parallel", 'p', FLAG_TEXT, "N", "Run at most N steps at once"},
    {"timeout", 0, FLAG_TEXT, "TIME", "Give up on a provider call after 90s, 20m, 2h, ..."},
    {"shadow-preview", 0, FLAG_SWITCH, NULL, "=false never runs apply() callbacks on stored values"},
    {"target-dependents", 0, FLAG_SWITCH, NULL, "--target and --exclude take in dependents too"},
    DECISION_FLAGS,
    {0},
};

static const Flag up_flags[] = {
    RUN_FLAGS,
    {"plan", 0, FLAG_TEXT, "FILE", "Do only what this saved plan approves"},
    REVIEW_FLAGS,
    {0},
};

static const Flag preview_flags[] = {
    {"save-plan", 0, FLAG_TEXT, "FILE", "Save the plan, for `review` and `up --plan`"},
    {"expect-no-changes", 0, FLAG_SWITCH, NULL, "Exit with 3 if anything would change"},
    MARKDOWN_FLAG,
    REVIEW_FLAGS,
    {0},
};

static const Flag run_flags[] = {RUN_FLAGS, REVIEW_FLAGS, {0}};
static const Flag review_flags[] = {
    {"tool", 0, FLAG_TEXT, "NAME", "tofu, terraform or pulumi, where belay cannot tell"},
    MARKDOWN_FLAG,
    REVIEW_FLAGS,
    DECISION_FLAGS,
    {0},
};
static const Flag why_flags[] = {FORMAT_FLAGS, DIFF_FLAGS, {0}};
static const Flag graph_flags[] = {
    {"dot", 0, FLAG_SWITCH, NULL, "Print it for Graphviz"},
    FORMAT_FLAGS,
    {0},
};
/* clang-format on */

static const Subcommand commands[] = {
    {.name = "up",
     .summary = "Plan, review and run (the default)",
     .examples = "belay up\n"
                 "belay up --yes --create-first db\n"
                 "belay up --plain --step\n"
                 "belay up --plan plan.json --yes",
     .flags = up_flags,
     .shared_flags = planning_flags,
     .run = up_run},
    {.name = "preview",
     .summary = "Plan and review, and change nothing",
     .examples = "belay preview --save-plan plan.json\n"
                 "belay preview --rename old-db=db\n"
                 "belay preview --json --expect-no-changes",
     .flags = preview_flags,
     .shared_flags = planning_flags,
     .run = preview_run},
    {.name = "destroy",
     .summary = "Delete the stack's resources, after review",
     .examples = "belay -s staging destroy\n"
                 "belay destroy --target 'cache*' --target-dependents",
     .flags = run_flags,
     .shared_flags = planning_flags,
     .run = destroy_run},
    {.name = "refresh",
     .summary = "Bring the state up to date with what is live, after review",
     .examples = "belay refresh --yes\n"
                 "belay refresh --target db",
     .flags = run_flags,
     .shared_flags = planning_flags,
     .run = refresh_run},
    {.name = "why",
     .synopsis = "NAME",
     .min_words = 1,
     .max_words = 1,
     .summary = "Follow a resource's change to its root causes",
     .examples = "belay why db\n"
                 "belay why 'subnet*' --refresh=false",
     .flags = why_flags,
     .shared_flags = planning_flags,
     .run = why_run},
    {.name = "graph",
     .summary = "Draw the resources, their dependencies and their changes",
     .examples = "belay graph\n"
                 "belay graph --dot | dot -Tsvg > graph.svg",
     .flags = graph_flags,
     .shared_flags = planning_flags,
     .run = graph_run},
    {.name = "review",
     .synopsis = "[FILE]",
     .max_words = ANY_COUNT,
     .summary = "Open an OpenTofu, Terraform, Pulumi or saved plan; - is standard input",
     .examples = "belay review\n"
                 "belay review -- -var-file=prod.tfvars\n"
                 "belay review plan.tfplan --markdown\n"
                 "pulumi preview --json --show-replacement-steps | belay review --plain -",
     .flags = review_flags,
     .run = review_run},
    {0},
};

const CommandGroup plan_commands = {.commands = commands, .fallback = "up"};
