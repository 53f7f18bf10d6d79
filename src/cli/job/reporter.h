/* How a command that plans tells what is happening: as plain text, or as JSON. */
#pragma once

#include "report/plan_text.h"
#include "report/progress.h"

typedef struct Reporter Reporter;

/* `passing` and `tick` may be NULL, and so may `step` where nothing runs. */
typedef struct {
    void (*plan)(Reporter *reporter, const Plan *plan);
    void (*diagnostic)(Reporter *reporter, const Diagnostic *diagnostic);
    /* A progress bar, which the next replaces. */
    void (*passing)(const char *bar);
    /* An EVENT_STEP or EVENT_OUTPUT, which `progress` has taken in already. */
    void (*step)(Reporter *reporter, const Progress *progress, const Event *event);
    /* Now and then during a run. */
    void (*tick)(Reporter *reporter, const Progress *progress, gint64 now);
    /* Called once, last. `progress` and `finished` are NULL if nothing ran, and `error` is NULL if
     * all went well. */
    void (*end)(Reporter *reporter, const Progress *progress, const Event *finished,
                const GError *error);
} ReporterClass;

struct Reporter {
    const ReporterClass *class;
    PlanText text;
    gboolean shown; /* A plan has been reported. */
    gint64 last_estimate;
};

extern const ReporterClass text_reporter;
/* For a command that only plans. */
extern const ReporterClass markdown_reporter;
/* One JSON document, for a command that only plans. */
extern const ReporterClass json_reporter;
/* JSON lines, for a command that runs. */
extern const ReporterClass json_lines_reporter;

/* A diagnostic with no position. */
void reporter_say(Reporter *reporter, Severity severity, const char *message);
/* Passes on an EVENT_PROGRESS or an EVENT_DIAGNOSTIC, and ignores any other. */
void reporter_relay(Reporter *reporter, const Event *event);
