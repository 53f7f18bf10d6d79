/* The glyphs that lines are drawn with. */
#pragma once

#include <glib.h>

/* The sides of a cell that a line touches. */
enum {
    SIDE_UP = 1,
    SIDE_DOWN = 2,
    SIDE_LEFT = 4,
    SIDE_RIGHT = 8,
    SIDES_VERTICAL = SIDE_UP | SIDE_DOWN,
    SIDES_HORIZONTAL = SIDE_LEFT | SIDE_RIGHT,
};

/* The rounded line that joins `sides`; a space for none. */
const char *glyph_for_sides(guint sides);
const char *heavy_glyph_for_sides(guint sides);

/* Reports draw with Unicode. This gives each of their glyphs one ASCII stand-in, or else 0. */
char glyph_to_ascii(gunichar glyph);
