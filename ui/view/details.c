#include "ui/view/parts.h"

#include "report/explain.h"
#include "resource/urn.h"

enum {
    LEAST_TITLE_WIDTH = 24
};

static void add_tab(Styled *out, const App *app, Tab tab)
{
    static const char *const BINDINGS[TAB_COUNT] = {"why", "diff", "outputs", "around", "log"};
    gboolean open = tab == app->detail.tab;
    styled_addf(out, open ? ROLE_ACCENT : ROLE_MUTED, " %s",
                keymap_key(app->keymap, BINDINGS[tab]));
    styled_addf(out, open ? ROLE_ACCENT : ROLE_MUTED, open ? " [%s] " : " %s ", tab_title(tab));
}

static void draw_tabs(const App *app, Pen *pen)
{
    g_autoptr(Styled) tabs = styled_new();
    styled_line(tabs, 0);
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        if (tab != TAB_LOG || app->rollout || app->detail.tab == TAB_LOG)
            add_tab(tabs, app, tab);
    pen_line(pen, tabs->pdata[0]);
}

void draw_detail(const App *app, Canvas *canvas, Rect rect)
{
    const PlanResource *resource = app->browser->resource;
    Pen title = draw_pane(app, canvas, PANE_DETAIL, rect);
    Pen bottom = draw_page(canvas, rect, pane_content(rect), &app->detail.page);
    if (app->failure || plan_has_errors(app->browser->plan)) {
        pen_write(&title, ROLE_DANGER, " Errors ");
    } else if (!resource) {
        pen_write(&title, title_ink(app, PANE_DETAIL), " Plan ");
    } else {
        g_autofree char *verdict = explain_verdict(resource);
        g_autofree char *name = name_fit(
            resource->name, MAX(pen_room(&title) - (int)strlen(verdict) - 3, LEAST_TITLE_WIDTH));
        draw_tabs(app, &bottom);
        pen_printf(&title, ROLE_STRONG, " %s ", name);
        if (!app->rollout)
            pen_printf(&title, action_role(resource->action), "%s ", verdict);
        g_autofree char *type = g_strdup_printf(" %s ", type_short_name(resource->type));
        if (pen_room(&title) > (int)strlen(type))
            pen_end_with(&title, ROLE_TYPE, type);
    }
}

void draw_aside(const App *app, Canvas *canvas, Rect rect)
{
    Pen title = draw_frame(canvas, rect, INK_BORDER);
    pen_printf(&title, ROLE_TEXT, " %s ", tab_title(tab_beside(app->detail.tab)));
    draw_page(canvas, rect, pane_content(rect), &app->detail.aside);
}
