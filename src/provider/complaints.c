#include "provider/complaints.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/secrets.h"

void complaints_add_worded(Complaints *complaints, Severity severity, const char *path,
                           const char *message)
{
    const Call *call = complaints->call;
    g_autofree char *masked = secrets_mask(message);
    if (call->on_complaint)
        call->on_complaint(&(Complaint){severity, path, masked}, call->data);
    if (severity != SEVERITY_ERROR)
        return;

    if (complaints->errors)
        g_string_append_c(complaints->errors, '\n');
    else
        complaints->errors = g_string_new(NULL);
    g_string_append(complaints->errors, masked);
}

void complaints_add(Complaints *complaints, Severity severity, const char *path,
                    const char *message)
{
    path = path && *path ? intern(path) : NULL;
    g_autofree char *whole = g_strconcat(path ? path : "", path ? ": " : "", message, NULL);
    complaints_add_worded(complaints, severity, path, whole);
}

gboolean complaints_finish(Complaints *complaints, GError **error)
{
    g_autoptr(GString) errors = g_steal_pointer(&complaints->errors);
    return !errors || fail(error, "%s", errors->str);
}
