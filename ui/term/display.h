/* The terminal itself, through ncurses. It uses /dev/tty, so standard input may hold a plan. */
#pragma once

#include "ui/term/canvas.h"
#include "ui/term/input.h"
#include "ui/term/theme.h"

typedef struct Display Display;

/* Ctrl-C and Ctrl-Z are still signals, which ncurses handles unless the process does. */
Display *display_open(GError **error);
/* Before the first frame, and at any time after. */
void display_set_theme(Display *display, const Theme *theme);
/* From now on, those two are keys like any other, and pasted text is told from typing. */
void display_take_keys(Display *display);
/* Puts the terminal back as it was. */
void display_close(Display *display);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Display, display_close)

/* Readable when input waits. */
int display_fd(const Display *display);
/* FALSE if there is no input now. */
gboolean display_read(Display *display, Gesture *out_gesture);

/* A blank canvas of the size that the terminal has now. */
Canvas *display_canvas(Display *display);
void display_show(Display *display, const Canvas *canvas);

/* Lends the terminal to the shell or an editor, and takes it back. */
void display_leave(Display *display);
void display_enter(Display *display);

void display_use_mouse(Display *display, gboolean on);
/* Asks the terminal to put `text` on the clipboard (OSC 52). */
void display_copy(Display *display, const char *text);
