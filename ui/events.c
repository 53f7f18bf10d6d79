/* What the app does with each event from the driver. */
#include "ui/app.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/departure.h"
#include "ui/commands/commands.h"
#include "ui/pages/pages.h"

static void list_departures(Dialog *dialog, const GPtrArray *departures, const char *heading)
{
    if (departures->len)
        dialog_say(dialog, ROLE_STRONG, heading);
    FOR_EACH (const char, departure, departures) {
        styled_line(dialog->text, 0)->hang = 2;
        styled_add(dialog->text, ROLE_WARNING, "≠ ");
        styled_add(dialog->text, ROLE_TEXT, departure);
    }
}

static void ask_for_new_approval(App *app, const Plan *approved)
{
    g_autofree char *reason = g_steal_pointer(&app->halt_reason);
    g_autoptr(GPtrArray) departures = plan_departures(approved, app->draft->plan);
    Dialog *dialog = app_notice(app, ROLE_WARNING, "The plan has changed", reason);
    list_departures(dialog, departures, "Not in the plan that you approved:");
    dialog_say(dialog, ROLE_MUTED,
               "Nothing more runs until you have reviewed the new plan and confirmed it.");
}

static void check_against_saved_plan(App *app)
{
    g_clear_pointer(&app->departures, g_ptr_array_unref);
    app->departures = plan_departures(app->options->approved, app->draft->plan);
    if (app->departures->len)
        list_departures(app_notice(app, ROLE_DANGER, "Not the saved plan",
                                   "This plan goes beyond the saved one, so it cannot run."),
                        app->departures, "Not in the saved plan:");
}

/* New decisions are added at the end, so the last one tells. */
static char *describe_latest(const Decisions *before, const Decisions *after)
{
    const Decision *last = after->len ? &g_array_index(after, Decision, after->len - 1) : NULL;
    if (!last || decisions_contain(before, last))
        return g_strdup_printf("%u decision%s left", after->len, text_plural(after->len));
    g_autofree char *flag = decision_format(last);
    return after->len > before->len + 1
               ? g_strdup_printf("%s and %u more", flag, after->len - before->len - 1)
               : g_steal_pointer(&flag);
}

static char *describe_effect(const App *app, const Plan *before)
{
    int added = (int)app->draft->plan->steps->len - (int)before->steps->len;
    guint count = added ? (guint)ABS(added) : app->browser->timeline->shifted;
    const char *what = added > 0 ? "added" : added < 0 ? "dropped" : "moved";
    return g_strdup_printf("%u step%s %s", count, text_plural(count), what);
}

static void report_decision(App *app, Asked asked, const Plan *before)
{
    g_autofree char *latest = describe_latest(before->decisions, app->draft->plan->decisions);
    g_autofree char *effect = describe_effect(app, before);
    const char *back = asked == ASKED_UNDO ? "redo" : "undo";
    app_say(app, ROLE_OK, "%s%s: %s; %s to %s", asked == ASKED_UNDO ? "Undone, " : "", latest,
            effect, keymap_key(app->keymap, back), back);
}

static void close_outdated_dialog(App *app)
{
    if (app_context(app) == IN_CONFIRMATION)
        app_say(app, ROLE_WARNING, "The plan has changed; review it again.");
    if (app->dialog && !app->dialog->lasting)
        app_open(app, NULL);
}

static void show_plan(App *app, const Plan *plan, gboolean decided)
{
    close_outdated_dialog(app);
    if (app->rollout && app->detail.tab == TAB_LOG)
        detail_open(&app->detail, TAB_WHY);
    g_clear_pointer(&app->rollout, rollout_free);
    browser_show(app->browser, plan, decided);
    detail_expire(&app->detail);
}

static void receive_plan(App *app, const Plan *plan)
{
    if (plan->partial) {
        if (!app->draft->plan)
            show_plan(app, plan, FALSE);
        return;
    }
    Asked asked = app->draft->asked;
    gboolean decided = asked != ASKED_PLAN && !app->draft->outdated;
    g_autoptr(Plan) before = app->draft->plan ? plan_ref(app->draft->plan) : NULL;
    if (!draft_accept(app->draft, plan))
        return;
    g_clear_error(&app->failure);
    show_plan(app, plan, decided);
    if (decided)
        report_decision(app, asked, before);
    else if (before)
        app_say(app, ROLE_OK, "Planned again, from the code and state as they are now.");

    if (app->halt_reason)
        ask_for_new_approval(app, before);
    if (app->options->approved)
        check_against_saved_plan(app);
    /* The letters of a search must not turn into answers. */
    if (!decided && app_context(app) != IN_SEARCH && !why_not_recover(app))
        do_recover(app);
}

static void receive_refusal(App *app, const Event *event)
{
    gboolean was_decision = app->draft->asked != ASKED_PLAN;
    draft_refused(app->draft);
    if (app->draft->plan) {
        app_notice(app, ROLE_WARNING, was_decision ? "That cannot be done" : "Cannot plan",
                   event->text);
        return;
    }
    g_clear_error(&app->failure);
    fail_with(&app->failure, event->code, "%s", event->text);
    app->leaving |= event->code == BELAY_ERROR_USAGE;
    detail_expire(&app->detail);
}

static void finish_run(App *app)
{
    const Event *finished = app->rollout->finished;
    if (app->leaving)
        return;
    draft_release(app->draft, finished->outcome != OUTCOME_PASSPHRASE);
    if (app_is_planning(app))
        return;
    if (finished->outcome == OUTCOME_PASSPHRASE) {
        ask_for_passphrase(app);
    } else if (finished->outcome == OUTCOME_DEPARTED || finished->outcome == OUTCOME_STALE) {
        g_free(app->halt_reason);
        app->halt_reason = g_strdup(finished->text ? finished->text : "The plan no longer holds.");
        draft_replan(app->draft);
    } else {
        do_show_ending(app);
    }
}

static void take_run_event(App *app, Event *event)
{
    const PlanStep *shown = app_step(app);
    if (event->kind != EVENT_OUTPUT || (shown && shown->id == event->step))
        detail_expire(&app->detail);
    app->following |= event->kind == EVENT_STEP && event->status == STEP_FAILED;
    rollout_take_event(app->rollout, event);
    if (!rollout_is_active(app->rollout))
        finish_run(app);
}

static void receive(App *app, const Event *event)
{
    if (what_if_receive(&app->what_if, app->options->driver, event)) {
        detail_expire(&app->detail);
        if (app->dialog)
            page_expire(&app->dialog->page);
    } else if (event->kind == EVENT_PLAN && draft_awaits(app->draft, event)) {
        receive_plan(app, event->plan);
    } else if (event->kind == EVENT_REFUSED && draft_awaits(app->draft, event)) {
        receive_refusal(app, event);
    } else if (event->kind == EVENT_DIAGNOSTIC || event->kind == EVENT_PROGRESS) {
        app_say(app, event->severity == SEVERITY_INFO ? ROLE_MUTED : ROLE_WARNING, "%s",
                event->text);
    }
}

void app_take_event(App *app, Event *event)
{
    if (rollout_is_active(app->rollout) && event->kind >= EVENT_STEP) {
        take_run_event(app, event);
    } else {
        receive(app, event);
        event_free(event);
    }
    app_follow_selection(app);
}
