#include "cli/stored.h"

#include "base/error.h"
#include "base/secrets.h"
#include "base/value_json.h"
#include "state/history.h"

static Snapshot *load(Store *store, gint64 number, GError **error)
{
    return number ? history_load(store, number, error) : store_load(store, error);
}

Snapshot *stored_load(Workspace *workspace, gint64 number, GError **error)
{
    g_autoptr(GError) problem = NULL;
    Snapshot *snapshot = load(workspace->store, number, &problem);
    if (g_error_matches(problem, BELAY_ERROR, BELAY_ERROR_PASSPHRASE))
        return workspace_need_passphrase(workspace, error) ? load(workspace->store, number, error)
                                                           : NULL;
    if (problem)
        g_propagate_error(error, g_steal_pointer(&problem));
    return snapshot;
}

gboolean stored_begin(Workspace *workspace, const Snapshot *seen, const char *command,
                      GError **error)
{
    if (!store_lock(workspace->store, error))
        return FALSE;
    g_autofree char *revision = store_revision(workspace->store, error);
    if (!revision)
        return FALSE;
    if (!g_str_equal(revision, seen->revision))
        return fail(error, "another run changed the state meanwhile; nothing was changed");
    store_begin_run(workspace->store, command, "");
    return TRUE;
}

void stored_record(Workspace *workspace, const char *op, const Entry *entry)
{
    StepRecord step = {op, entry->urn, entry->type, "done", g_get_real_time(), 0};
    store_record_step(workspace->store, &step);
}

gboolean stored_commit(Workspace *workspace, GError **error)
{
    gboolean committed = store_end_run(workspace->store, "done", error);
    workspace_notify(workspace);
    return committed;
}

gboolean stored_parse_run(const char *text, gint64 *out_number, GError **error)
{
    return g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, out_number, NULL) ||
           fail_with(error, BELAY_ERROR_USAGE,
                     "\"%s\" is no run's number; `belay stack history` lists them", text);
}

json_t *stored_json(const Value *value, const Arguments *arguments)
{
    g_autoptr(Value) shown =
        arguments_has(arguments, "show-secrets") ? value_ref(value) : secrets_hide(value);
    return value_to_json(shown, NULL, NULL, NULL);
}

char *stored_time_text(gint64 time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_local(time / G_USEC_PER_SEC);
    return time && moment ? g_date_time_format(moment, "%F %T") : g_strdup("");
}

json_t *stored_time_json(gint64 time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC);
    g_autofree char *text = time && moment ? g_date_time_format_iso8601(moment) : NULL;
    return text ? json_string(text) : json_null();
}
