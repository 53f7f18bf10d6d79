/* Keys. One table, in commands/table.c, gives dispatch, hints, help, rebinding and docs/keys.md. */
#pragma once

#include "base/diagnostic.h"
#include "ui/term/input.h"

typedef struct App App;

/* Where the keys go. A binding has a set of these. */
typedef enum {
    IN_REVIEW = 1 << 0,
    IN_RUN = 1 << 1,
    IN_PAGE = 1 << 2, /* Text that is only read. */
    IN_COMPARISON = 1 << 3,
    IN_CONFIRMATION = 1 << 4,
    IN_QUESTION = 1 << 5,
    IN_PICKER = 1 << 6,
    IN_RECOVERY = 1 << 7,
    IN_ENDING = 1 << 8,
    IN_PROMPT = 1 << 9,
    IN_SEARCH = 1 << 10,

    IN_PANES = IN_REVIEW | IN_RUN,
    IN_TYPING = IN_PROMPT | IN_SEARCH,
    IN_DIALOGS = IN_PAGE | IN_COMPARISON | IN_CONFIRMATION | IN_QUESTION | IN_PICKER | IN_RECOVERY |
                 IN_ENDING,
    IN_LISTS = IN_PANES | IN_DIALOGS,
    IN_ALL = IN_LISTS | IN_TYPING,
} Context;

typedef struct {
    const char *name; /* As keys.yaml spells it. */
    guint contexts;
    const char *keys; /* The default ones, with spaces between. */
    const char *help;

    /* One of these. */
    void (*run)(App *app);
    void (*run_with)(App *app, int argument);
    int argument;

    /* Why it cannot be used now, or NULL if it can. May be NULL. */
    const char *(*why_not)(const App *app);

    const char *hint; /* Its word on the hint line, or NULL. */
    int rank;         /* From 1: the higher, the sooner the hint gives way on a narrow screen. */
} Binding;

typedef struct {
    const char *title;
    const Binding *bindings; /* Ends with one that has no name. */
} BindingGroup;

/* Ends with one that has no title. */
extern const BindingGroup BINDING_GROUPS[];

#define MAX_KEYS 4

typedef struct {
    const BindingGroup *group;
    const Binding *binding;
    Keystroke keys[MAX_KEYS + 1]; /* Ends with 0. */
    Position position;            /* Where the user has rebound it. */
} Bound;

/* An array of Bound, in the table's order. */
typedef GPtrArray Keymap;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keymap, g_ptr_array_unref)

Keymap *keymap_new(void);
/* Rebinds as a keys.yaml says, and then checks. */
void keymap_load(Keymap *keymap, const char *path, Diagnostics *diagnostics);
/* Reports each key that would mean two things in one context. */
void keymap_check(const Keymap *keymap, Diagnostics *diagnostics);

const Binding *keymap_lookup(const Keymap *keymap, Context context, Keystroke key);
/* The name of the first key of the binding called `name`. */
const char *keymap_key(const Keymap *keymap, const char *name);
/* The names of all its keys, with `separator` between. */
char *bound_keys(const Bound *bound, const char *separator);
