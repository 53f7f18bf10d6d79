/* The one way to a run: the confirmation, and then the passphrase if that turns out to be needed.
 */
#include "ui/commands/commands.h"

#include "ui/pages/pages.h"

const char *why_not_execute(const App *app)
{
    const Plan *plan = app->draft->plan;
    if (plan && plan->tool != TOOL_BELAY)
        return "This is another tool's plan; only that tool can run it.";
    if (app->options->preview && !app->options->driver->read_only)
        return "This is a preview; `belay up` runs a plan.";
    if (why_not_decide(app))
        return why_not_decide(app);
    if (plan_has_errors(plan))
        return "The plan has errors, so it cannot run.";
    if (plan_is_blocked(plan))
        return "A hazard blocks the run; settle it first.";
    if (app->departures && app->departures->len)
        return "This goes beyond the saved plan, so it cannot run.";
    return plan_has_changes(plan) ? NULL : "There is nothing to do.";
}

const char *why_not_run(const App *app)
{
    return app->layout.tiny ? "The terminal is too small to show what would run."
                            : why_not_execute(app);
}

void do_confirm(App *app)
{
    static const char *const VERBS[] = {
        [COMMAND_UP] = "Deploy", [COMMAND_DESTROY] = "Destroy", [COMMAND_REFRESH] = "Refresh"};
    const Plan *plan = app->draft->plan;
    Dialog *dialog =
        dialog_new(IN_CONFIRMATION, "%s %s/%s?", VERBS[plan->command], plan->project, plan->stack);
    dialog->tone =
        plan->summary[ACTION_DELETE] || plan->summary[ACTION_REPLACE] ? ROLE_DANGER : ROLE_TEXT;
    dialog->write = write_confirmation;
    app_open(app, dialog);
}

void do_run(App *app, int stepwise)
{
    app_open(app, NULL);
    draft_hold(app->draft);
    app->rollout = rollout_start(app->options->driver, app->draft->plan, &app->breakpoints,
                                 stepwise || app->options->stepwise, app->now);
    app->following = TRUE;
    app_focus(app, app->draft->plan->steps->len ? PANE_STEPS : PANE_GRAPH);
    detail_open(&app->detail, TAB_LOG);
    app->browser->style.filter = (Filter){0};
    browser_show(app->browser, app->draft->plan, FALSE);
}

static void run_with_passphrase(App *app, const char *passphrase, gboolean stepwise)
{
    Driver *driver = app->options->driver;
    driver->class->send(driver, &(Request){REQUEST_PASSPHRASE, .text = passphrase});
    do_run(app, stepwise);
}

static Dialog *passphrase_prompt(App *app, const char *question, gboolean stepwise,
                                 DialogFunc accept)
{
    Dialog *dialog =
        dialog_new(IN_PROMPT, "Passphrase for %s/%s", app->options->project, app->options->stack);
    dialog->masked = TRUE;
    dialog->stepwise = stepwise;
    dialog->accept = accept;
    dialog_say(dialog, ROLE_TEXT, question);
    dialog_say(dialog, ROLE_MUTED,
               "Nothing has run yet. The run that you confirmed starts once it is accepted.");
    app_open(app, dialog);
    return dialog;
}

static void accept_known(App *app, const Dialog *dialog)
{
    run_with_passphrase(app, dialog->input->str, dialog->stepwise);
}

static void accept_new(App *app, const Dialog *dialog)
{
    if (!dialog->earlier_input)
        passphrase_prompt(app, "The same passphrase again:", dialog->stepwise, accept_new)
            ->earlier_input = g_strdup(dialog->input->str);
    else if (g_str_equal(dialog->earlier_input, dialog->input->str))
        accept_known(app, dialog);
    else
        passphrase_prompt(app, "The two were not the same. Choose a passphrase:", dialog->stepwise,
                          accept_new);
}

void ask_for_passphrase(App *app)
{
    const Event *finished = app->rollout->finished;
    if (finished->new_passphrase)
        passphrase_prompt(
            app, "Choose a passphrase to encrypt this stack's secrets. It cannot be recovered.",
            app->rollout->stepwise, accept_new);
    else
        passphrase_prompt(app, finished->text ? finished->text : "The stack's passphrase:",
                          app->rollout->stepwise, accept_known);
    g_clear_pointer(&app->rollout, rollout_free);
    detail_open(&app->detail, TAB_WHY);
}

void do_show_ending(App *app)
{
    Dialog *dialog = dialog_new(IN_ENDING, "%s/%s", app->options->project, app->options->stack);
    dialog->tone = outcome_look(app->rollout).role;
    dialog->write = write_ending;
    app_open(app, dialog);
}
