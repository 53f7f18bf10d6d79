/* A plan as JSON, and back. No secret is ever written. docs/commands.md describes the format. */
#pragma once

#include "base/value_json.h"
#include "plan/plan.h"

#include <stdio.h>

#define PLAN_JSON_VERSION 1

typedef struct {
    gboolean one_line;     /* Otherwise each resource, step and hazard has a line. */
    gboolean whole_values; /* Each resource's inputs and outputs too, as a saved plan has. */
    const char *seed;      /* As in SessionOptions. Interned. */
} PlanJsonStyle;

/* Writes a piece at a time, with no newline at the end. The caller checks the stream. */
void plan_json_write(FILE *stream, const Plan *plan, const PlanJsonStyle *style);

/* Reads what plan_json_write() wrote. Its errors never quote `root`, which may be some other tool's
 * plan, with secrets in clear. `out_seed` may be NULL. */
Plan *plan_json_read(const Value *root, const char **out_seed, GError **error);
/* A parser's filter for the chains of causes, which are most of a plan's text, and which the reader
 * derives again. */
gboolean plan_json_repeats(const char *section, const Value *object, const char *key);

/* Parts of a plan, for other documents. */
json_t *plan_json_resource(const Plan *plan, const PlanResource *resource);
json_t *plan_json_summary(const guint counts[ACTION_COUNT]);
json_t *plan_json_diagnostic(const Diagnostic *diagnostic);
