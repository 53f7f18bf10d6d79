#include "ui/commands/commands.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/trace.h"
#include "ui/pages/pages.h"

void do_show_tab(App *app, int tab)
{
    detail_open(&app->detail, (Tab)tab);
    if (!app->layout.panes[PANE_DETAIL].height)
        app_focus(app, PANE_DETAIL);
}

void do_cycle_tab(App *app, int direction)
{
    int count = app->rollout ? TAB_COUNT : TAB_LOG;
    do_show_tab(app, ((int)app->detail.tab + count + direction) % count);
}

void do_toggle_side_by_side(App *app)
{
    app->detail.side_by_side = !app->detail.side_by_side;
    do_show_tab(app, TAB_DIFF);
}

void do_toggle_context(App *app)
{
    app->detail.unfolded = !app->detail.unfolded;
    do_show_tab(app, TAB_DIFF);
}

void do_toggle_unchanged(App *app)
{
    OutlineStyle *style = &app->browser->style;
    style->unchanged = !style->unchanged;
    g_hash_table_remove_all(style->revealed);
    browser_restyle(app->browser);
}

void do_toggle_grouping(App *app)
{
    app->browser->style.by_cause = !app->browser->style.by_cause;
    browser_restyle(app->browser);
    app_focus(app, PANE_GRAPH);
}

void do_toggle_zoom(App *app)
{
    app->panes.zoomed = !app->panes.zoomed;
}

const char *why_not_sift(const App *app)
{
    return app->browser->plan->resources->len || app_is_planning(app) ? NULL
                                                                      : "There are no resources.";
}

void do_search(App *app)
{
    Dialog *dialog = dialog_new(IN_SEARCH, "Search");
    dialog->lasting = TRUE;
    app->following = FALSE;
    browser_search(app->browser, NULL);
    app_open(app, dialog);
}

const char *why_not_find(const App *app)
{
    return app->browser->query ? NULL : "There is no search to repeat.";
}

void do_find(App *app, int direction)
{
    app->following = FALSE;
    if (!browser_find(app->browser, direction))
        app_say(app, ROLE_WARNING,
                app->browser->match_count ? "The filter hides every match for \"%s\"."
                                          : "Nothing matches \"%s\".",
                app->browser->query);
}

static void apply_filter(App *app, const Dialog *dialog)
{
    app->browser->style.filter = dialog_item(dialog)->filter;
    browser_restyle(app->browser);
}

static void offer_filter(Dialog *dialog, const Browser *browser, Filter filter)
{
    guint count = filter_count(filter, browser->plan);
    if (!count && filter_is_on(filter))
        return;
    guint hidden = filter_hidden_deletes(filter, browser->plan);
    g_autofree char *label = filter_describe(filter);
    g_autofree char *note = hidden ? g_strdup_printf("%5u   hides %u destructive step%s", count,
                                                     hidden, text_plural(hidden))
                                   : g_strdup_printf("%5u", count);
    if (filter.actions == browser->style.filter.actions &&
        filter.hazards == browser->style.filter.hazards)
        dialog->cursor.row = (int)dialog->items->len;
    dialog_add_item(dialog, label, note)->filter = filter;
}

void do_filter(App *app)
{
    static const Action RISKIEST_FIRST[] = {ACTION_DELETE, ACTION_REPLACE, ACTION_UNDETERMINED,
                                            ACTION_UPDATE, ACTION_CREATE,  ACTION_FORGET,
                                            ACTION_IMPORT, ACTION_READ,    ACTION_SAME};
    const Browser *browser = app->browser;
    Dialog *dialog = dialog_new(IN_PICKER, "Show only");
    dialog->accept = apply_filter;
    offer_filter(dialog, browser, (Filter){0});
    if (browser->plan->summary[ACTION_DELETE] && browser->plan->summary[ACTION_REPLACE])
        offer_filter(dialog, browser,
                     (Filter){.actions = 1U << ACTION_DELETE | 1U << ACTION_REPLACE});
    for (gsize i = 0; i < G_N_ELEMENTS(RISKIEST_FIRST); i++)
        offer_filter(dialog, browser, (Filter){.actions = 1U << RISKIEST_FIRST[i]});
    for (HazardKind kind = 0; kind < HAZARD_COUNT; kind++)
        offer_filter(dialog, browser, (Filter){.hazards = 1U << kind});
    app_open(app, dialog);
}

const char *why_not_list_deletes(const App *app)
{
    return app->browser->plan->summary[ACTION_DELETE] ? NULL : "No resource is deleted for good.";
}

void do_toggle_deletes(App *app)
{
    const guint deletes = 1U << ACTION_DELETE;
    Filter *filter = &app->browser->style.filter;
    *filter = (Filter){.actions = filter->actions == deletes ? 0 : deletes};
    browser_restyle(app->browser);
}

void do_mark(App *app)
{
    set_toggle(app->browser->marks, app->browser->resource->urn);
}

void do_mark_cascade(App *app)
{
    g_autoptr(GPtrArray) cascade = trace_cascade(app->browser->plan, app->browser->resource);
    FOR_EACH (const PlanResource, member, cascade)
        g_hash_table_add(app->browser->marks, (gpointer)member->urn);
}

static Dialog *open_page(App *app, const char *title, PageWriter write)
{
    Dialog *dialog = dialog_new(IN_PAGE, "%s", title);
    dialog->write = write;
    app_open(app, dialog);
    return dialog;
}

void do_show_hazards(App *app)
{
    open_page(app, "Hazards and diagnostics", write_hazards);
}

void do_show_decisions(App *app)
{
    open_page(app, "Decisions", write_decisions)->write_copy = write_all_decisions;
}

void do_help(App *app)
{
    Dialog *dialog = open_page(app, "Keys", write_help);
    dialog->width = WIDEST_DIALOG;
    dialog->lasting = TRUE;
}
