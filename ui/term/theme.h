/* A look for each ink, read from a file: see docs/themes.md. */
#pragma once

#include "base/diagnostic.h"
#include "ui/term/colour.h"
#include "ui/term/ink.h"

enum {
    LOOK_BOLD = 1 << 0,
    LOOK_DIM = 1 << 1,
    LOOK_ITALIC = 1 << 2,
    LOOK_UNDERLINE = 1 << 3,
    LOOK_REVERSE = 1 << 4,
};

typedef struct {
    Colour foreground, background;
    guint attributes;
} Look;

typedef struct {
    Look looks[INK_COUNT];
} Theme;

/* `name` is a path, or a theme in `config_directory`/themes, or a built-in one. */
gboolean theme_load(Theme *theme, const char *name, const char *config_directory,
                    Diagnostics *diagnostics);

/* The look of `ink` under `wash`, in the colour numbers of a terminal that has `colours`. */
Look theme_look(const Theme *theme, Ink ink, Ink wash, int colours);
