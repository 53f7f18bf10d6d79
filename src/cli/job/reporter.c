#include "cli/job/reporter.h"

void reporter_say(Reporter *reporter, Severity severity, const char *message)
{
    reporter->class->diagnostic(reporter, &(Diagnostic){severity, NO_POSITION, (char *)message});
}

void reporter_relay(Reporter *reporter, const Event *event)
{
    if (event->kind == EVENT_PROGRESS && reporter->class->passing)
        reporter->class->passing(event->text);
    else if (event->kind == EVENT_DIAGNOSTIC)
        reporter_say(reporter, event->severity, event->text);
}
