/* Reads what `pulumi preview --json` prints, and Pulumi's event streams. */
#pragma once

#include "review/foreign.h"

/* The steps and messages that have come so far. */
typedef struct PulumiLog PulumiLog;

PulumiLog *pulumi_log_new(void);
void pulumi_log_free(PulumiLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PulumiLog, pulumi_log_free)

gboolean pulumi_is_event(const Value *document);
gboolean pulumi_is_preview(const Value *document);

gboolean pulumi_log_add_event(PulumiLog *log, const Value *event, GError **error);
gboolean pulumi_log_add_preview(PulumiLog *log, const Value *preview, GError **error);
/* For a failure that only the exit status shows, such as that of a policy. */
void pulumi_log_mark_failed(PulumiLog *log);
/* Whether it has the event that ends a stream. */
gboolean pulumi_log_is_whole(const PulumiLog *log);

/* The plan so far, which is partial unless `is_last`. */
Foreign *pulumi_read(const PulumiLog *log, gboolean is_last);
