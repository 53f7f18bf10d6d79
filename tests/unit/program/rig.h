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
} Rig;

/* `program` follows the name "test" and the runtime, so its first line is line 3. */
Rig *rig_new(const char *program, const char *stack_config);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

gboolean rig_load(Rig *rig);
/* Loads if need be, and starts an evaluation. */
void rig_start(Rig *rig);
/* Answers the open request for one resource. */
void rig_answer(Rig *rig, const char *name);
/* Starts an evaluation, and answers until it has finished. */
void rig_run(Rig *rig);

const Goal *rig_goal(const Rig *rig, const char *name);

/* Each of these texts lasts until the next. */
const char *rig_diagnostics(Rig *rig);
/* The names of some URNs, joined by commas. */
const char *rig_names(Rig *rig, const GPtrArray *urns);
/* "LINE: SOURCE SOURCE", where a source is name.output or key=value@file:line. */
const char *rig_origin(Rig *rig, const char *name, const char *path);
