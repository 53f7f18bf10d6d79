#include "ui/term/input.h"

#include "base/intern.h"

static const struct {
    Keystroke key;
    const char *name;
} NAMED[] = {
    {' ', "space"},
    {PRESS_TAB, "tab"},
    {PRESS_ENTER, "enter"},
    {PRESS_ESCAPE, "esc"},
    {PRESS_BACKSPACE, "backspace"},
    {PRESS_UP, "up"},
    {PRESS_DOWN, "down"},
    {PRESS_LEFT, "left"},
    {PRESS_RIGHT, "right"},
    {PRESS_HOME, "home"},
    {PRESS_END, "end"},
    {PRESS_PAGE_UP, "pgup"},
    {PRESS_PAGE_DOWN, "pgdn"},
    {PRESS_SHIFT_TAB, "shift-tab"},
};

const char *keystroke_name(Keystroke key)
{
    for (gsize i = 0; i < G_N_ELEMENTS(NAMED); i++)
        if (NAMED[i].key == key)
            return intern(NAMED[i].name);
    char name[16] = "";
    if (key <= CONTROL('z'))
        g_snprintf(name, sizeof name, "ctrl-%c", (char)(key + 'a' - 1));
    else
        g_unichar_to_utf8(key, name);
    return intern(name);
}

Keystroke keystroke_parse(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(NAMED); i++)
        if (g_ascii_strcasecmp(NAMED[i].name, name) == 0)
            return NAMED[i].key;
    if (strlen(name) == 6 && g_ascii_strncasecmp(name, "ctrl-", 5) == 0 && g_ascii_isalpha(name[5]))
        return CONTROL(g_ascii_tolower(name[5]));
    if (g_utf8_strlen(name, -1) == 1 && keystroke_is_text(g_utf8_get_char(name)))
        return g_utf8_get_char(name);
    return 0;
}

gboolean keystroke_is_text(Keystroke key)
{
    return key < PRESS_UP && g_unichar_isprint(key);
}
