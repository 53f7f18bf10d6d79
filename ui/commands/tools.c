#include "ui/commands/commands.h"

#include "base/each.h"
#include "base/secrets.h"
#include "plan/trace.h"
#include "ui/pages/pages.h"

/* Wide enough that no value is broken across lines. */
enum {
    COPY_WIDTH = 200
};

void do_effect(App *app, int kind)
{
    app->effect.kind = (EffectKind)kind;
}

void do_toggle_mouse(App *app)
{
    app->mouse = !app->mouse;
    do_effect(app, EFFECT_MOUSE);
    app_say(app, ROLE_MUTED,
            app->mouse ? "The mouse is on; hold Shift to select text." : "The mouse is off.");
}

void do_copy(App *app)
{
    g_autoptr(Styled) page = styled_new();
    if (app->dialog && app->dialog->write_copy)
        app->dialog->write_copy(page, app, COPY_WIDTH);
    else if (app->dialog)
        write_dialog(page, app, COPY_WIDTH);
    else
        write_detail(page, app, app->detail.tab, (Rect){.width = COPY_WIDTH, .height = COPY_WIDTH});
    g_autofree char *text = styled_text(page);
    app->effect = (Effect){EFFECT_COPY, .text = secrets_mask(text)};
    app_say(app, ROLE_OK, "Sent to the terminal's clipboard, with secrets masked.");
}

/* The first mistake, or else the line that causes the change, or else the resource. */
static Position source_to_edit(const App *app)
{
    FOR_EACH (const Diagnostic, diagnostic, app->browser->plan->diagnostics)
        if (diagnostic->severity == SEVERITY_ERROR && diagnostic->position.file)
            return diagnostic->position;
    const PlanResource *resource = app->browser->resource;
    const Route *route = resource ? trace_route(resource) : NULL;
    if (route && route->first->source.file)
        return route->first->source;
    return resource ? resource->source : NO_POSITION;
}

const char *why_not_edit(const App *app)
{
    return source_to_edit(app).file ? NULL : "This has no line in the code.";
}

void do_edit(App *app)
{
    app->effect = (Effect){EFFECT_EDIT, .position = source_to_edit(app)};
}
