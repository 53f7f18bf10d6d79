#include "ui/commands/commands.h"

#include "base/each.h"
#include "plan/trace.h"
#include "report/explain.h"

void do_scroll_detail(App *app, int rows)
{
    Page *page = &app->detail.page;
    int height = pane_content(app->layout.panes[PANE_DETAIL]).height;
    page_scroll(page, 0, height);
    page_scroll(page, rows, height);
    /* A log that is scrolled to its end stays there as it grows. */
    if (app->detail.tab == TAB_LOG && page->top >= page_length(page) - height)
        page->top = G_MAXINT;
}

static void move_in_dialog(Dialog *dialog, int rows, int height)
{
    if (dialog->items->len)
        dialog->cursor.row =
            (int)CLAMP((gint64)dialog->cursor.row + rows, 0, dialog->items->len - 1);
    else
        page_scroll(&dialog->page, rows, height);
}

void do_move(App *app, int rows)
{
    if (app->dialog) {
        move_in_dialog(app->dialog, rows, app->layout.dialog_text.height);
        return;
    }
    app->following = FALSE;
    if (app->panes.focus == PANE_GRAPH)
        browser_move_in_graph(app->browser, rows);
    else if (app->panes.focus == PANE_STEPS)
        browser_move_in_steps(app->browser, rows);
    else
        do_scroll_detail(app, rows);
}

void do_turn_page(App *app, int direction)
{
    Rect area = app->dialog ? app->layout.dialog : app->layout.panes[app->panes.focus];
    do_move(app, direction * MAX(pane_content(area).height / 2, 1));
}

void do_cycle_pane(App *app, int direction)
{
    do
        app_focus(app, (Pane)(((int)app->panes.focus + PANE_COUNT + direction) % PANE_COUNT));
    while (app->panes.focus == PANE_STEPS && !app->browser->plan->steps->len);
}

void do_back(App *app)
{
    Browser *browser = app->browser;
    if (app_context(app) == IN_SEARCH)
        browser_search(browser, NULL);
    if (app->dialog) {
        app_open(app, NULL);
    } else if (app->panes.zoomed) {
        app->panes.zoomed = FALSE;
    } else if (app->panes.focus == PANE_DETAIL) {
        app_focus(app, app->panes.list);
    } else if (browser->query) {
        browser_search(browser, NULL);
    } else if (filter_is_on(browser->style.filter)) {
        browser->style.filter = (Filter){0};
        browser_restyle(browser);
    } else {
        g_hash_table_remove_all(browser->marks);
    }
}

void do_accept(App *app)
{
    g_autoptr(Dialog) dialog = g_steal_pointer(&app->dialog);
    if (dialog->accept)
        dialog->accept(app, dialog);
}

void do_open(App *app)
{
    Browser *browser = app->browser;
    const Row *row =
        app->panes.focus == PANE_GRAPH ? outline_row(browser->outline, browser->graph.row) : NULL;
    if (row && row->kind == ROW_UNCHANGED) {
        do_toggle_unchanged(app);
    } else if (row && row->resource && row->resource->component) {
        set_toggle(browser->style.folded, row->resource->urn);
        g_hash_table_remove_all(browser->style.revealed);
        browser_restyle(browser);
    } else {
        app_focus(app, PANE_DETAIL);
    }
}

const char *why_not_select(const App *app)
{
    return app->browser->resource ? NULL : "Select a resource first.";
}

static void go_to(App *app, const PlanResource *resource)
{
    app->following = FALSE;
    browser_select(app->browser, resource);
}

static void go_to_item(App *app, const Dialog *dialog)
{
    go_to(app, dialog_item(dialog)->resource);
}

static void list_neighbours(Dialog *dialog, const GPtrArray *neighbours, gboolean changing)
{
    FOR_EACH (const PlanResource, neighbour, neighbours) {
        if (neighbour->implicit || changing != (neighbour->action != ACTION_SAME))
            continue;
        g_autofree char *verdict = explain_verdict(neighbour);
        dialog_add_item(dialog, neighbour->name, verdict)->resource = neighbour;
    }
}

void do_follow_edge(App *app, int direction)
{
    const PlanResource *resource = app->browser->resource;
    const GPtrArray *neighbours = direction < 0 ? resource->dependencies : resource->dependents;
    const char *relation = direction < 0 ? "depends on" : "is used by";
    g_autoptr(Dialog) dialog = dialog_new(IN_PICKER, "%s %s", resource->name, relation);
    dialog->accept = go_to_item;
    list_neighbours(dialog, neighbours, TRUE);
    list_neighbours(dialog, neighbours, FALSE);
    if (dialog->items->len == 0)
        app_say(app, ROLE_MUTED, "%s %s nothing.", resource->name, relation);
    else if (dialog->items->len == 1)
        go_to_item(app, dialog);
    else
        app_open(app, g_steal_pointer(&dialog));
}

const char *why_not_go_to_root(const App *app)
{
    const PlanResource *resource = app->browser->resource;
    const Route *route = resource ? trace_route(resource) : NULL;
    return route && route->root != resource ? NULL : "No other resource is the cause of this.";
}

void do_go_to_root(App *app)
{
    go_to(app, trace_route(app->browser->resource)->root);
}
