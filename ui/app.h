/* The TUI without a terminal: it takes input, events and the time, and sends requests.
 *
 * It only holds the parts together. Each has its own state, in model/; keys act in commands/. */
#pragma once

#include "cli/cli.h"
#include "ui/model/browser.h"
#include "ui/model/detail.h"
#include "ui/model/dialog.h"
#include "ui/model/draft.h"
#include "ui/model/layout.h"
#include "ui/model/rollout.h"
#include "ui/model/what_if.h"

#define ANIMATION_TICK (125 * G_TIME_SPAN_MILLISECOND)

/* What a key asks of the world outside, other than of the driver. */
typedef enum {
    EFFECT_NONE,
    EFFECT_SUSPEND,
    EFFECT_REDRAW,
    EFFECT_EDIT, /* At `position`; then call app_edited(). */
    EFFECT_COPY, /* `text`, which the caller frees. */
    EFFECT_MOUSE,
} EffectKind;

typedef struct {
    EffectKind kind;
    char *text;
    Position position;
} Effect;

struct App {
    const ReviewOptions *options;
    const Keymap *keymap;
    gint64 now;

    Draft *draft;
    gint64 asked_at;       /* When a key last asked the draft for something. */
    GError *failure;       /* Why there is no plan at all. */
    GPtrArray *departures; /* From the saved plan, if one was given. */
    WhatIf what_if;
    Breakpoints breakpoints;
    Rollout *rollout;  /* Of the draft's plan; NULL until it runs. */
    char *halt_reason; /* Why the last run stopped for new approval, until the new plan comes. */

    Browser *browser;
    gboolean following; /* The selection keeps up with the run. */
    Detail detail;
    Panes panes;
    Dialog *dialog;
    Layout layout; /* Of the last frame. */
    /* The Plans of the last frame. Freeing a large one takes milliseconds, which a key would wait
     * for, so they are let go only after the next. */
    GPtrArray *shown;
    gboolean mouse;

    char *message; /* Until the next key. */
    Role message_role;
    Effect effect;
    gboolean leaving;
};

/* Asks for the first plan. Both pointers are borrowed. */
App *app_new(const ReviewOptions *options, const Keymap *keymap, gint64 now);
void app_free(App *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(App, app_free)

Effect app_input(App *app, const Gesture *gesture);
void app_take_event(App *app, Event *event);
/* Sets the clock, and does the work that is due. TRUE if that changes the screen. */
gboolean app_tick(App *app, gint64 now);
/* When it next needs a tick; G_MAXINT64 when it is idle. */
gint64 app_next_tick(const App *app);
/* Lets go of the plans that only earlier frames showed. */
void app_after_frame(App *app);
/* For a moment after a decision, keys wait, so that those typed ahead meet the new plan. */
gboolean app_holds_keys(const App *app);

/* `error` is NULL if the editor ended well. */
void app_edited(App *app, const GError *error);
/* Ctrl-C: leaves a review, stops a run, and cancels one that is stopping. */
void app_interrupt(App *app);
/* Stops any run, and ends once its steps have. */
void app_leave(App *app);
gboolean app_is_over(const App *app);
/* Hands over the plan and its run; after it, the app can only be freed. */
gboolean app_result(App *app, ReviewResult *out_result, GError **error);

/* For commands and views. */
Context app_context(const App *app);
gboolean app_is_planning(const App *app);
/* The selected step; in the graph, whichever of the resource's steps the run has come to. */
const PlanStep *app_step(const App *app);
void app_say(App *app, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Takes `dialog`, in place of any that is open. NULL just closes that. */
void app_open(App *app, Dialog *dialog);
/* A page that says one thing. */
Dialog *app_notice(App *app, Role tone, const char *title, const char *text);
void app_focus(App *app, Pane pane);
/* Brings the details and the what-if up to the selection, after any input or event. */
void app_follow_selection(App *app);
/* Moves the selection with the run, unless the operator has taken over. Once a frame. */
void app_follow_run(App *app);
