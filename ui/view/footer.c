/* What can be pressed now, and what the last key did. */
#include "ui/view/parts.h"

#include "base/each.h"
#include "ui/pages/pages.h"

enum {
    LAST_RANK = 9,
    ROOM_FOR_HINTS = 12
};

static gboolean is_hinted(const App *app, const Bound *bound)
{
    const Binding *binding = bound->binding;
    return binding->hint && bound->keys[0] && binding->contexts & app_context(app) &&
           !(binding->why_not && binding->why_not(app));
}

static gboolean draw_hint(Pen *pen, const char *key, const char *words)
{
    if ((int)(text_width(key) + text_width(words)) + 3 > pen_room(pen))
        return FALSE;
    pen_printf(pen, ROLE_ACCENT, " %s", key);
    pen_printf(pen, ROLE_TEXT, " %s ", words);
    pen->x++;
    return TRUE;
}

/* The most useful come first, for as long as there is room. */
static void draw_hints(const App *app, Pen *pen)
{
    for (int rank = 1; rank <= LAST_RANK; rank++)
        FOR_EACH (const Bound, bound, app->keymap)
            if (bound->binding->rank == rank && is_hinted(app, bound) &&
                !draw_hint(pen, keystroke_name(bound->keys[0]), bound->binding->hint))
                return;
}

void draw_dialog_keys(const App *app, Pen *pen)
{
    Context context = app_context(app);
    if (context == IN_ENDING)
        draw_hint(pen, keymap_key(app->keymap, "quit"), "quit");
    draw_hints(app, pen);
    draw_hint(pen, keymap_key(app->keymap, "back"),
              context == IN_ENDING     ? "see the steps"
              : context == IN_RECOVERY ? "leave for now"
                                       : "back");
}

static void draw_way_out(const App *app, Pen *pen)
{
    g_autoptr(Styled) text = styled_new();
    styled_line(text, 1);
    write_key(text, app, "help", "help   ");
    write_key(text, app, "quit", "quit ");
    pen_end_with_line(pen, text, app->message ? ROOM_FOR_HINTS : 0);
}

void draw_footer(const App *app, Canvas *canvas, Rect rect)
{
    Pen pen = pen_at(canvas, rect, 0);
    if (app->message)
        pen_printf(&pen, app->message_role, " %s  ", app->message);
    if (app_context(app) == IN_SEARCH) {
        pen_write(&pen, ROLE_ACCENT, " /");
        draw_input(app->dialog, &pen);
    } else if (!app->dialog) {
        draw_way_out(app, &pen);
        draw_hints(app, &pen);
    }
}
