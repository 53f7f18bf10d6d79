/* What the operator does: keys, by code and by name, pasted text, and the mouse. */
#pragma once

#include <glib.h>

/* A Unicode character, a control character, or one of the keys below. */
typedef gunichar Keystroke;

#define CONTROL(letter) ((Keystroke)(letter) - 'a' + 1)

enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 0x1b,
    PRESS_BACKSPACE = 0x7f,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_HOME,
    PRESS_END,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_SHIFT_TAB,
};

typedef enum {
    GESTURE_KEY,
    GESTURE_PASTED, /* `key` is a character of pasted text, and never a command. */
    GESTURE_CLICK,
    GESTURE_WHEEL, /* By `rows`. */
} GestureKind;

typedef struct {
    GestureKind kind;
    Keystroke key;
    int x, y, rows;
} Gesture;

/* "j", "enter", "ctrl-d". Interned. */
const char *keystroke_name(Keystroke key);
/* 0 if no key has that name. */
Keystroke keystroke_parse(const char *name);
gboolean keystroke_is_text(Keystroke key);
