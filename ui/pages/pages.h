/* The text of the detail pane and of dialogs. Each function only reads the app. */
#pragma once

#include "ui/app.h"

/* Only the size of `area` matters. */
void write_detail(Styled *out, const App *app, Tab tab, Rect area);
/* With no resource selected: the plan as a whole, or why there is none. */
void write_overview(Styled *out, const App *app, int width);
/* What the step is doing, and what it has printed. */
void write_log(Styled *out, const App *app, const PlanStep *step);

/* Both orders of the selected resource: a line each, or with their steps side by side. */
void write_orders_briefly(Styled *out, const App *app);
void write_orders(Styled *out, const App *app, int width);

/* The open dialog's text. */
void write_dialog(Styled *out, const App *app, int width);
void write_confirmation(Styled *out, const App *app, int width);
void write_ending(Styled *out, const App *app, int width);
void write_hazards(Styled *out, const App *app, int width);
/* Of very many, only the first: to lay out the rest would hold up the key. */
void write_decisions(Styled *out, const App *app, int width);
void write_all_decisions(Styled *out, const App *app, int width);
void write_help(Styled *out, const App *app, int width);

/* A blank line, unless `out` is empty or ends with one. */
void write_gap(Styled *out);
/* Drops blank lines from the end. */
void write_end(Styled *out);
/* Adds "k words" to the last line, where k is the key of the binding called `name`. */
void write_key(Styled *out, const App *app, const char *name, const char *words);
/* Wraps each to half of `width`. */
void write_columns(Styled *out, const Styled *left, const Styled *right, int width);

/* How a run ended, as each part of the screen shows it. */
typedef struct {
    Role role;
    const char *heading, *remark; /* "✓ Done" and "✓ done". */
} OutcomeLook;

OutcomeLook outcome_look(const Rollout *rollout);

/* A step's status as one glyph; a running one turns with the clock. */
const char *status_glyph(StepStatus status, gint64 now, Role *out_role);
/* In a run, the status of its current step; otherwise NULL. */
const char *resource_status_glyph(const App *app, const PlanResource *resource, Role *out_role);
