/* A plan in words, the same in plain output and in the TUI. Each function adds whole lines. */
#pragma once

#include "plan/plan.h"
#include "report/styled.h"

/* "will be replaced, delete first", "may be replaced, create first", "will be created". */
char *explain_verdict(const PlanResource *resource);

/* One of the two orders that it can have: "Delete first", "Create first" or "Delete last". */
const char *explain_order(const PlanResource *resource, gboolean delete_first);
/* Adds to the last line: "± db  aws_db_instance  will be replaced, delete first". */
void explain_resource(Styled *out, const PlanResource *resource);
/* Adds to the last line: "- delete  db". */
void explain_op(Styled *out, Action op, const PlanResource *resource);
/* Adds "  Pulumi.yaml:3" to the last line, if there is a position. */
void explain_source(Styled *out, Position source);

/* The chain to each root, the values where drift matters, and who chose the order. */
void explain_why(Styled *out, const Plan *plan, const PlanResource *resource);
/* Only the resource's own links of those chains, for a listing in which the rest also appear.
 * Leaves out `stated`, a root that the listing has given already; it may be NULL. */
void explain_links(Styled *out, const Plan *plan, const PlanResource *resource,
                   const Cause *stated);
/* The root cause of a group of replaces, on one line. */
void explain_root(Styled *out, const Route *route);

void explain_hazard(Styled *out, const Hazard *hazard);
/* Whether a fix completes the one before it, which ends in a colon, and so shares its line. */
gboolean explain_fix_goes_on(const Hazard *hazard, guint index);
void explain_diagnostic(Styled *out, const Diagnostic *diagnostic);
/* What a step waits for, and why. */
void explain_step(Styled *out, const Plan *plan, const PlanStep *step);

/* "shop/prod", or "OpenTofu 1.11.5". */
char *explain_subject(const Plan *plan);
/* Adds to the last line: "Plan for shop/prod". */
void explain_title(Styled *out, const Plan *plan);
/* Adds to the last line: "±4 replace  ~1 update  38 same". */
void explain_summary(Styled *out, const Plan *plan);
/* The same for any counts by action, such as those of a run. */
void explain_counts(Styled *out, const guint counts[ACTION_COUNT]);
/* What the operator consents to: stack, backend, each provider's place, and counts. */
void explain_consent(Styled *out, const Plan *plan);
/* Begins one more line of those. */
void explain_fact(Styled *out, const char *label);
/* The hazards to repeat beside that: all of the worst, and the first few of the rest. */
void explain_consent_hazards(Styled *out, const Plan *plan);
/* The flags that repeat the plan's decisions, and the code that makes each permanent. */
void explain_decisions(Styled *out, const Plan *plan);
/* The same for only the first `most` of them. */
void explain_first_decisions(Styled *out, const Plan *plan, guint most);
