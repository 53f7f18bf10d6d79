#include "ui/view/screen.h"

#include "report/explain.h"
#include "ui/pages/pages.h"
#include "ui/view/parts.h"

static void prepare_page(App *app, Page *page, Tab tab, Rect pane)
{
    Rect content = pane_content(pane);
    if (!pane.height || page_is_current(page, content.width))
        return;
    g_autoptr(Styled) text = styled_new();
    write_detail(text, app, tab, content);
    page_set(page, text, content.width);
}

static void prepare_detail(App *app)
{
    Detail *detail = &app->detail;
    Rect pane = app->layout.panes[PANE_DETAIL];
    if (detail->height != pane.height)
        detail_expire(detail);
    detail->height = pane.height;
    prepare_page(app, &detail->page, detail->tab, pane);
    prepare_page(app, &detail->aside, tab_beside(detail->tab), app->layout.aside);
}

static void prepare_dialog(App *app)
{
    Dialog *dialog = app->dialog;
    int width = layout_dialog_text_width(&app->layout, dialog_width(dialog));
    if (!page_is_current(&dialog->page, width)) {
        g_autoptr(Styled) text = styled_new();
        write_dialog(text, app, width);
        page_set(&dialog->page, text, width);
    }
    int rows = dialog->input ? 1 : (int)dialog->items->len;
    layout_place_dialog(&app->layout, width, page_length(&dialog->page), rows);
    page_scroll(&dialog->page, 0, app->layout.dialog_text.height);
    cursor_reveal(&dialog->cursor, rows, app->layout.dialog_items.height);
}

void screen_prepare(App *app, int width, int height)
{
    app_follow_run(app);
    Browser *browser = app->browser;
    if (!app->rollout)
        browser_prepare_traces(browser);
    int rows = (int)browser->outline->rows->len;
    int steps = (int)browser->timeline->moments->len;
    LayoutNeeds needs = {
        .rows = MAX(rows, (int)browser->plan->steps->len),
        .alerts = alerts_height(app),
        .aside = browser->resource && tab_beside(app->detail.tab) != TAB_COUNT,
        .steps = browser->plan->steps->len > 0,
        .running = app->rollout != NULL,
    };
    app->layout = layout_new(width, height, &app->panes, &needs);
    cursor_reveal(&browser->graph, rows, pane_content(app->layout.panes[PANE_GRAPH]).height);
    cursor_reveal(&browser->steps, steps, pane_content(app->layout.panes[PANE_STEPS]).height);
    prepare_detail(app);
    if (app->dialog && app->dialog->context != IN_SEARCH)
        prepare_dialog(app);
}

static void draw_tiny(const App *app, Canvas *canvas)
{
    g_autoptr(Styled) text = styled_new();
    styled_say(text, 0, ROLE_STRONG,
               app->browser->plan->stack ? app->browser->plan->stack : "belay");
    if (app->rollout)
        styled_addf(text, ROLE_RUNNING, " %u/%u", progress_settled(app->rollout->progress),
                    app->browser->plan->steps->len);
    styled_say(text, 0, ROLE_WARNING, "Window too small");
    styled_line(text, 0);
    explain_summary(text, app->browser->plan);
    styled_line(text, 0);
    write_key(text, app, "quit", "quit");
    Page page = {0};
    page_set(&page, text, canvas->width);
    draw_page(canvas, (Rect){0}, (Rect){0, 0, canvas->width, canvas->height}, &page);
    page_expire(&page);
}

void screen_draw(const App *app, Canvas *canvas)
{
    static void (*const DRAW_PANE[PANE_COUNT])(const App *, Canvas *,
                                               Rect) = {draw_graph, draw_steps, draw_detail};
    const Layout *layout = &app->layout;
    if (layout->tiny) {
        draw_tiny(app, canvas);
        return;
    }
    draw_header(app, canvas, layout->header);
    draw_alerts(app, canvas, layout->alerts);
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (layout->panes[pane].height)
            DRAW_PANE[pane](app, canvas, layout->panes[pane]);
    if (layout->aside.height)
        draw_aside(app, canvas, layout->aside);
    if (app->dialog && app->dialog->context != IN_SEARCH) {
        void (*recede)(Canvas *, Rect) =
            layout->dialog.width < canvas->width ? canvas_fade : canvas_clear;
        recede(canvas, layout->alerts);
        recede(canvas, layout->body);
        draw_dialog(app, canvas);
    }
    draw_footer(app, canvas, layout->footer);
}
