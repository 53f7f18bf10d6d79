/* Settling the operations that a crash left open. */
#include "ui/commands/commands.h"

#include "base/each.h"
#include "base/text.h"
#include "resource/urn.h"

const char *why_not_recover(const App *app)
{
    if (why_not_decide(app))
        return why_not_decide(app);
    FOR_EACH (const PlanResource, resource, app->draft->plan->resources)
        if (resource->interrupted)
            return NULL;
    return "No operation is open.";
}

static void add_operation(Dialog *dialog, const PlanResource *resource)
{
    g_autofree char *note = g_strdup_printf("%s, interrupted while %s",
                                            type_short_name(resource->type), resource->interrupted);
    dialog_add_item(dialog, resource->name, note)->resource = resource;
}

void do_recover(App *app)
{
    Dialog *dialog = dialog_new(IN_RECOVERY, "An earlier run was cut short");
    dialog->tone = ROLE_WARNING;
    dialog_say(dialog, ROLE_TEXT,
               "belay began these operations, and never learnt how they ended. Look whether each "
               "object exists: adopt it if it does, and discard the record if it does not.");
    dialog_say(dialog, ROLE_MUTED,
               "You may leave them and read the plan, but nothing runs until all are settled.");
    FOR_EACH (const PlanResource, resource, app->draft->plan->resources)
        if (resource->interrupted)
            add_operation(dialog, resource);
    app_open(app, dialog);
}

void do_mark_item(App *app)
{
    DialogItem *item = dialog_item(app->dialog);
    item->marked = !item->marked;
    do_move(app, 1);
}

void do_mark_all_items(App *app)
{
    FOR_EACH (DialogItem, item, app->dialog->items)
        item->marked = TRUE;
}

static void adopt(App *app, const Dialog *dialog)
{
    g_autofree char *id = g_strstrip(g_strdup(dialog->input->str));
    if (*id)
        draft_resolve(app->draft, dialog_item(dialog)->resource->urn, id);
    else
        do_recover(app);
}

void do_adopt(App *app)
{
    const PlanResource *resource = dialog_item(app->dialog)->resource;
    Dialog *dialog = dialog_new(IN_PROMPT, "Adopt %s", resource->name);
    dialog->accept = adopt;
    dialog_say(dialog, ROLE_TEXT, "The id of the object that exists:");
    dialog_add_item(dialog, resource->name, NULL)->resource = resource;
    app_open(app, dialog);
}

static void discard(App *app, const Dialog *dialog)
{
    FOR_EACH (const DialogItem, item, dialog->items)
        draft_resolve(app->draft, item->resource->urn, NULL);
}

void do_discard(App *app)
{
    Dialog *dialog = dialog_new(IN_QUESTION, "Discard");
    dialog->tone = ROLE_WARNING;
    dialog->accept = discard;
    FOR_EACH (const DialogItem, item, app->dialog->items)
        if (item->marked)
            dialog_add_item(dialog, item->label, item->note)->resource = item->resource;
    const DialogItem *selected = dialog_item(app->dialog);
    if (!dialog->items->len)
        dialog_add_item(dialog, selected->label, selected->note)->resource = selected->resource;
    g_autofree char *question =
        g_strdup_printf("Forget %u open operation%s? An object that was created after all will "
                        "stay, unknown to belay.",
                        dialog->items->len, text_plural(dialog->items->len));
    dialog_say(dialog, ROLE_TEXT, question);
    app_open(app, dialog);
}
