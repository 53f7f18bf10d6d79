#include "ui/term/colour.h"

#include <stdlib.h>

enum {
    BASIC = 8,
    CUBE = 16,
    GREYS = 232,
    PALETTE = 256
};

static const char *const NAMES[BASIC] = {"black", "red",     "green", "yellow",
                                         "blue",  "magenta", "cyan",  "white"};

gboolean colour_parse(const char *word, Colour *out_colour)
{
    gboolean bright = g_str_has_prefix(word, "bright-");
    for (int i = 0; i < BASIC; i++) {
        if (g_str_equal(bright ? word + strlen("bright-") : word, NAMES[i])) {
            *out_colour = bright ? i + BASIC : i;
            return TRUE;
        }
    }
    guint64 number = 0;
    if (g_str_equal(word, "default"))
        *out_colour = COLOUR_DEFAULT;
    else if (word[0] == '#' && strlen(word) == 7 &&
             g_ascii_string_to_unsigned(word + 1, 16, 0, COLOUR_RGB - 1, &number, NULL))
        *out_colour = COLOUR_RGB | (int)number;
    else if (g_ascii_string_to_unsigned(word, 10, 0, PALETTE - 1, &number, NULL))
        *out_colour = (int)number;
    else
        return FALSE;
    return TRUE;
}

static int cube_level(int step)
{
    return step ? 55 + 40 * step : 0;
}

/* Not for the first sixteen, which each terminal chooses for itself. */
static int to_rgb(Colour colour)
{
    if (colour >= COLOUR_RGB)
        return colour - COLOUR_RGB;
    if (colour >= GREYS)
        return (8 + 10 * (colour - GREYS)) * 0x010101;
    int cube = colour - CUBE;
    return cube_level(cube / 36) << 16 | cube_level(cube / 6 % 6) << 8 | cube_level(cube % 6);
}

static int channel(int rgb, int index)
{
    return rgb >> (16 - 8 * index) & 0xff;
}

static int nearest_in_palette(int rgb)
{
    int best = CUBE;
    int least = G_MAXINT;
    for (int colour = CUBE; colour < PALETTE; colour++) {
        int distance = 0;
        for (int i = 0; i < 3; i++) {
            int gap = channel(rgb, i) - channel(to_rgb(colour), i);
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            best = colour;
        }
    }
    return best;
}

/* Keeps the hue, which is what carries the meaning. */
static int nearest_basic(int rgb)
{
    int high = 0;
    int low = 0xff;
    for (int i = 0; i < 3; i++) {
        high = MAX(high, channel(rgb, i));
        low = MIN(low, channel(rgb, i));
    }
    if (high - low < 48)
        return COLOUR_DEFAULT;
    int basic = 0;
    for (int i = 0; i < 3; i++)
        if (channel(rgb, i) - low >= (high - low) * 2 / 3)
            basic |= 1 << i;
    return basic;
}

int colour_reduce(Colour colour, int count)
{
    if (colour == COLOUR_DEFAULT || count < BASIC)
        return COLOUR_DEFAULT;
    if (colour < CUBE)
        return count >= CUBE && count < COLOUR_RGB ? colour : colour % BASIC;
    /* A direct-colour terminal still reads the first eight numbers as its palette. */
    if (count >= COLOUR_RGB)
        return MAX(to_rgb(colour), BASIC);
    if (count >= PALETTE)
        return colour < PALETTE ? colour : nearest_in_palette(to_rgb(colour));
    return nearest_basic(to_rgb(colour));
}
