/* The bottom line: what can be pressed now, or what the last key did. */
#include "ui/view/parts.h"

#include "base/each.h"
#include "ui/pages/pages.h"

enum {
    LAST_RANK = 9,
    HINT_GAP = 3,
    ROOM_FOR_HINTS = 12
};

static gboolean is_hinted(const App *app, const Bound *bound)
{
    const Binding *binding = bound->binding;
    return binding->hint && bound->keys[0] && binding->contexts & app_context(app) &&
           !(binding->why_not && binding->why_not(app));
}

/* The most useful come first, for as long as there is room. */
static void draw_hints(const App *app, Pen *pen)
{
    for (int rank = 1; rank <= LAST_RANK; rank++) {
        FOR_EACH (const Bound, bound, app->keymap) {
            if (bound->binding->rank != rank || !is_hinted(app, bound))
                continue;
            const char *key = keystroke_name(bound->keys[0]);
            if ((int)(text_width(key) + 1 + text_width(bound->binding->hint)) > pen_room(pen))
                return;
            pen_write(pen, ROLE_ACCENT, key);
            pen_printf(pen, ROLE_TEXT, " %s", bound->binding->hint);
            pen->x += HINT_GAP;
        }
    }
}

static void draw_way_out(const App *app, Pen *pen)
{
    Context context = app_context(app);
    g_autoptr(Styled) text = styled_new();
    styled_line(text, HINT_GAP);
    if (context & IN_PANES)
        write_key(text, app, "help", "help   ");
    if (context & (IN_PANES | IN_ENDING))
        write_key(text, app, "quit", "quit");
    else
        write_key(text, app, "back", context == IN_RECOVERY ? "leave for now" : "back");
    pen_end_with_line(pen, text, app->message ? ROOM_FOR_HINTS : 0);
}

void draw_footer(const App *app, Canvas *canvas, Rect rect)
{
    Pen pen = pen_at(canvas, rect_inset(rect, 1, 0), 0);
    if (app->message) {
        pen_write(&pen, app->message_role, app->message);
        pen.x += HINT_GAP;
    }
    draw_way_out(app, &pen);
    if (app_context(app) == IN_SEARCH) {
        pen_write(&pen, ROLE_ACCENT, "/");
        draw_input(app->dialog, &pen);
    } else {
        draw_hints(app, &pen);
    }
}
