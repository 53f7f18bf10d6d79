/* A plan to review, opened and recognised. */
#pragma once

#include "review/documents.h"
#include "review/preview.h"
#include "review/pulumi.h"

/* It has `saved`; or `foreign`; or else a `stream` of Pulumi's events, which is still coming. */
typedef struct {
    char *name;   /* For messages. */
    Value *saved; /* One of belay's own plans, for plan_json_read(). */
    Foreign *foreign;
    Documents *stream;
    PulumiLog *log;
} Intake;

/* `path` is "-" for standard input, and NULL to run the project's own preview. */
Intake *intake_open(const char *path, const PreviewOptions *options, GError **error);
void intake_free(Intake *intake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Intake, intake_free)

/* Reads what the stream has ready. At its end, sets `foreign`. */
gboolean intake_continue(Intake *intake, GError **error);
/* Says in `error` which plan it is about. Returns FALSE. */
gboolean intake_refuse(const Intake *intake, GError **error);
