#include "ui/model/what_if.h"

#define REST (120 * G_TIME_SPAN_MILLISECOND)

void what_if_clear(WhatIf *what_if)
{
    g_clear_pointer(&what_if->base, plan_unref);
    g_clear_pointer(&what_if->alternative, plan_unref);
    g_clear_pointer(&what_if->amendment, amendment_free);
    g_free(what_if->refusal);
    *what_if = (WhatIf){0};
}

void what_if_follow(WhatIf *what_if, const Plan *plan, const PlanResource *subject, gint64 now)
{
    if (subject == what_if->subject)
        return;
    what_if_clear(what_if);
    if (subject)
        *what_if = (WhatIf){plan_ref(plan), subject, .due = now + REST};
}

static void ask(WhatIf *what_if, Driver *driver)
{
    Request request = {REQUEST_WHAT_IF, .decisions = what_if->amendment->decisions};
    what_if->request = driver->class->send(driver, &request);
}

void what_if_tick(WhatIf *what_if, Driver *driver, gint64 now)
{
    if (!what_if->due || now < what_if->due)
        return;
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    g_ptr_array_add(only, (gpointer)what_if->subject);
    what_if->amendment = propose_switch(what_if->base, what_if->subject, only);
    what_if->due = 0;
    ask(what_if, driver);
}

gboolean what_if_receive(WhatIf *what_if, Driver *driver, const Event *event)
{
    if (!what_if->request || event->request != what_if->request ||
        (event->kind != EVENT_ALTERNATIVE && event->kind != EVENT_REFUSED))
        return FALSE;
    what_if->request = 0;
    if (event->kind == EVENT_REFUSED)
        what_if->refusal = g_strdup(event->text);
    else if (amendment_retry(what_if->amendment, event->plan))
        ask(what_if, driver);
    else
        what_if->alternative = plan_ref(event->plan);
    return TRUE;
}
