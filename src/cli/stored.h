/* What `belay stack` and `belay state` share: reading and changing the state without a plan. */
#pragma once

#include "cli/workspace.h"

#include <jansson.h>

/* The state after the run `number`, or now if that is 0. Asks for the passphrase if need be. */
Snapshot *stored_load(Workspace *workspace, gint64 number, GError **error);

/* Locks the stack and begins a run, unless the state has changed since `seen` was loaded. */
gboolean stored_begin(Workspace *workspace, const Snapshot *seen, const char *command,
                      GError **error);
/* Notes in the run's history what happened to `entry`. */
void stored_record(Workspace *workspace, const char *op, const Entry *entry);
gboolean stored_commit(Workspace *workspace, GError **error);

/* A run's number, as the user typed it. */
gboolean stored_parse_run(const char *text, gint64 *out_number, GError **error);

/* A secret becomes the string "[secret]", unless --show-secrets was given. */
json_t *stored_json(const Value *value, const Arguments *arguments);

/* A time on g_get_real_time's clock: local for people, UTC for JSON. 0 is "" and null. */
char *stored_time_text(gint64 time);
json_t *stored_time_json(gint64 time);
