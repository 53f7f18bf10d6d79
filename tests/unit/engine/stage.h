/* The real engine, YAML programs and store, on the cloud of cloud.h. */
#pragma once

#include "engine/session.h"
#include "tests/support/check.h"
#include "tests/unit/engine/cloud.h"

/* An entry for a program's `resources`. A third argument gives its options. */
#define THING(name, properties, ...)                                                              \
    "  " name ": {type: 'cloud:Thing', properties: {" properties "}, options: {" __VA_ARGS__ "}}" \
    "\n"

typedef struct {
    Scratch *directory;
    Cloud *cloud;
    SessionOptions options;
    Driver *driver;
    Plan *plan;    /* The last that was not refused. */
    char *refusal; /* Why the last plan was, or why the last run ended; or NULL. */
    gboolean allow_unforeseen;
} Stage;

Stage *stage_new(void);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

/* Writes the program's `resources`, and starts a new session. */
void stage_program(Stage *stage, const char *resources);
/* Starts a new session for another command. */
void stage_command(Stage *stage, Command command);

/* NULL if the decisions are refused. `flags` is as on the command line, without quotes. */
const Plan *stage_plan(Stage *stage, const char *flags);
const Plan *stage_decide(Stage *stage, const Decisions *decisions);
/* Settles an open operation, which must succeed, and plans again. A NULL `id` discards it. */
void stage_adopt(Stage *stage, const char *name, const char *id);
/* Runs the last plan, after clearing the cloud's calls. */
Outcome stage_run(Stage *stage);

void stage_send(Stage *stage, const Request *request);
/* Waits for the next event. */
Event *stage_receive(Stage *stage);

/* Writes, plans and runs, which must succeed. */
void stage_deploy(Stage *stage, const char *resources);
/* "delete b, create a, " */
char *stage_steps(const Stage *stage);

/* The program in `directory`, with the stage's vault and packages. */
Program *stage_load(const Stage *stage, const char *directory, Diagnostics *diagnostics);
