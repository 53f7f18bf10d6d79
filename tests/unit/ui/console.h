/* The app on a fake driver and a fixed clock, with a screen to read back. */
#pragma once

#include "tests/support/check.h"
#include "ui/app.h"

typedef struct {
    Driver driver;
    GArray *sent;   /* Request, with copies of what it points to. */
    guint answered; /* Requests that console_answer() has seen. */
    ReviewOptions options;
    Keymap *keymap;
    App *app;
    int width, height;
    gboolean ascii;
    Effect effect; /* Of the last key. */
} Console;

/* At 80x24, with the first plan asked for and not yet answered. */
Console *console_new(void);
/* The same, showing sample_plan(). */
Console *console_reviewing(void);
void console_free(Console *console);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Console, console_free)

/* A frame is laid out before each, as on a terminal. */
void console_input(Console *console, Gesture input);
/* Key names, with spaces between. */
void console_press(Console *console, const char *keys);
void console_type(Console *console, const char *text);
/* Selects a resource as an operator would, by searching for it. */
void console_select(Console *console, const char *name);
void console_wait(Console *console, int milliseconds);

/* Sends a copy of `event`, as the answer to the last request unless it names another. */
void console_emit(Console *console, Event event);
void console_emit_step(Console *console, guint step, StepStatus status, const char *text);
/* Takes `plan`. */
void console_show(Console *console, Plan *plan);
/* Answers every request for a plan with sample_plan(). */
void console_answer(Console *console);

guint console_count(const Console *console, RequestKind kind);
/* Fails the test if there is none. */
const Request *console_last(const Console *console, RequestKind kind);
/* The flags of the last REQUEST_PLAN. Interned. */
const char *console_flags(const Console *console);

Canvas *console_draw(Console *console);
char *canvas_text(const Canvas *canvas);
/* The screen's text. Interned. */
const char *console_screen(Console *console);

/* shop/dev: a config change replaces vpc, subnet and db, deleting first unless a decision says
 * otherwise; beside that an update, a rename, a component, wide names and a secret. Unsealed. */
Plan *sample_plan_unsealed(const Decisions *decisions);
Plan *sample_plan(const Decisions *decisions);

/* Compares `text` with a file; with UPDATE_GOLDEN=1 in the environment, writes the file. */
void assert_golden(const char *path, const char *text);
