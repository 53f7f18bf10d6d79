/* Colours as themes write them, and the nearest that a terminal has. */
#pragma once

#include <glib.h>

/* The terminal's own, an index into its 256 colours, or COLOUR_RGB with 0xRRGGBB. */
typedef int Colour;

#define COLOUR_DEFAULT (-1)
#define COLOUR_RGB (1 << 24)

/* "default", "red", "bright-red", "208" or "#ff8700". */
gboolean colour_parse(const char *word, Colour *out_colour);
/* Its number on a terminal with `count` colours. With under 256, a grey is COLOUR_DEFAULT. */
int colour_reduce(Colour colour, int count);
