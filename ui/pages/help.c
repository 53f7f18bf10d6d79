#include "ui/pages/pages.h"

#include "base/each.h"

enum {
    KEYS_WIDTH = 13,
    TWO_COLUMNS_WIDTH = 120
};

static void write_symbol(Styled *out, Role role, const char *glyphs, const char *meaning)
{
    styled_line(out, 0)->hang = KEYS_WIDTH;
    styled_add(out, role, glyphs);
    styled_pad(out, KEYS_WIDTH);
    styled_add(out, ROLE_TEXT, meaning);
}

static void write_legend(Styled *out)
{
    write_gap(out);
    styled_say(out, 0, ROLE_STRONG, "Symbols");
    write_symbol(out, ROLE_TEXT, "± - ~ +", "Replace, delete, update, create");
    write_symbol(out, ROLE_TEXT, "= > < ?", "Import, read, forget, undetermined");
    write_symbol(out, ROLE_CAUSE, "◆", "A root cause");
    write_symbol(out, ROLE_CAUSE, "◉", "On the way from the selection to its root cause");
    write_symbol(out, ROLE_BLAST, "◎", "Changes because the selection does");
    write_symbol(out, ROLE_WARNING, "▼ │ ▲", "Down, from its delete until its create");
    write_symbol(out, ROLE_ACCENT, "↑ ↓ new", "A step that the last decision moved or added");
    write_symbol(out, ROLE_ACCENT, "▌", "Marked");
    write_symbol(out, ROLE_DANGER, "■", "A breakpoint");
    write_symbol(out, ROLE_TEXT, "○ ▸ ◐ ✓ ✗ ⊘", "Waiting, ready, running, done, failed, skipped");
    write_symbol(out, ROLE_OK, "◕", "The new one exists, and the old one is still to go");
}

void write_help(Styled *out, const App *app, int width)
{
    g_autoptr(Styled) left = styled_new();
    g_autoptr(Styled) right = styled_new();
    Styled *column = left;
    const BindingGroup *group = NULL;
    FOR_EACH (const Bound, bound, app->keymap) {
        if (bound->group != group) {
            group = bound->group;
            if (width >= TWO_COLUMNS_WIDTH && bound_index > app->keymap->len / 2)
                column = right;
            write_gap(column);
            styled_say(column, 0, ROLE_STRONG, group->title);
        }
        g_autofree char *keys = bound_keys(bound, " ");
        write_symbol(column, ROLE_ACCENT, keys, bound->binding->help);
    }
    write_legend(column);
    if (right->len)
        write_columns(out, left, right, width);
    else
        styled_extend(out, left, 0);
}
