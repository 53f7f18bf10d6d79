#include "report/glyphs.h"

enum {
    BOX_DRAWING_FIRST = 0x2500,
    BOX_DRAWING_LAST = 0x257f,
    BLOCKS_LAST = 0x259f,
};

static const struct {
    char ascii;
    const char *glyphs;
} STAND_INS[] = {
    {'-', "─━┄┅┈┉╌╍╴╶╸╺╼╾–—−‐"},
    {'|', "│┃┆┇┊┋╎╏║╵╷╹╻╽╿▏▎▍▌▐▕¦‖"},
    {'=', "═≡"},
    {'`', "╰└"},
    {'\'', "╯‘’′"},
    {'.', "╭╮·…⋯░◌"},
    {'/', "╱"},
    {'\\', "╲"},
    {'>', "→⇒⇢↦↪↳➜➔▶▷▸▹►›»❯≥⇥"},
    {'<', "←⇐⇠↤↩↵⏎◀◁◂◃◄‹«❮≤"},
    {'^', "↑⇑⇡⇧▲△▴▵↗↖"},
    {'v', "↓⇓⇣▼▽▾▿↘↙✓✔√"},
    {'x', "✗✘✕✖×╳⊗"},
    {'*', "●•∙◆◉★☆✱◐◑◒◓◔◕"},
    {'o', "○◦◯◎◇□▫°"},
    {'#', "■▪▣≠"},
    {'%', "±⇄⇅⇆↔↕"},
    {'@', "↻↺⟳"},
    {'~', "≈∼"},
    {'!', "⚠‼⚑"},
    {'"', "“”"},
    {'_', "␣▁"},
    {':', "⋮▒"},
    {'0', "∅⊘"},
    {'$', "¶"},
    {'[', "⟨"},
    {']', "⟩"},
    {'u', "µ"},
    {'?', "�"},
};

char glyph_to_ascii(gunichar glyph)
{
    if (glyph < 0x80)
        return 0;
    char text[8] = {0};
    g_unichar_to_utf8(glyph, text);
    for (guint i = 0; i < G_N_ELEMENTS(STAND_INS); i++) {
        if (strstr(STAND_INS[i].glyphs, text))
            return STAND_INS[i].ascii;
    }
    if (glyph < BOX_DRAWING_FIRST || glyph > BLOCKS_LAST)
        return 0;
    return glyph <= BOX_DRAWING_LAST ? '+' : '#';
}

const char *glyph_for_sides(guint sides)
{
    static const char *const GLYPHS[] = {" ", "│", "│", "│", "─", "╯", "╮", "┤",
                                         "─", "╰", "╭", "├", "─", "┴", "┬", "┼"};
    return GLYPHS[sides];
}

const char *heavy_glyph_for_sides(guint sides)
{
    static const char *const GLYPHS[] = {" ", "┃", "┃", "┃", "━", "┛", "┓", "┫",
                                         "━", "┗", "┏", "┣", "━", "┻", "┳", "╋"};
    return GLYPHS[sides];
}
