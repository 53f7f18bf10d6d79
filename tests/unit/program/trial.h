/* A project in a scratch folder, and a monitor that records what its program asks.
 *
 * Beside the built-ins there is the package tf-toy. Its toy_box takes `size`, `label`, `tags` and
 * `peer`, and adds `arn`; toy_lid needs `box`; the function toy_find turns `query` into `found`.
 * The monitor answers with the inputs as outputs. A resource whose name starts with "new" is yet
 * to be created, and one that starts with "bad" fails. */
#pragma once

#include "tests/support/check.h"

#include "program/load.h"

typedef struct {
    Monitor monitor;
    Scratch *scratch;
    Vault *vault;
    Packages *packages;
    Program *program;
    GQueue requests;
    GHashTable *goals;    /* Name to Goal. */
    GString *invocations; /* "token(dependency,...)" for each. */
    Value *outputs;
    gboolean finished, complete;
    char *text;
} Trial;

/* `program` follows the name "test" and the runtime, so its first line is line 3. */
Trial *trial_new(const char *program, const char *stack_config);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

gboolean trial_load(Trial *trial);
/* Loads if need be, and starts an evaluation. */
void trial_start(Trial *trial);
/* Answers the open request for one resource. */
void trial_answer(Trial *trial, const char *name);
/* Starts an evaluation, and answers until it has finished. */
void trial_run(Trial *trial);

const Goal *trial_goal(const Trial *trial, const char *name);

/* Each of these texts lasts until the next. */
const char *trial_diagnostics(Trial *trial);
/* The names of some URNs, joined by commas. */
const char *trial_names(Trial *trial, const GPtrArray *urns);
/* "LINE: SOURCE SOURCE", where a source is name.output or key=value@file:line. */
const char *trial_origin(Trial *trial, const char *name, const char *path);
