#include "provider/terraform/complaints.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/secrets.h"

void tf_complain(TfComplaints *complaints, Severity severity, const char *path, const char *message)
{
    const Call *call = complaints->call;
    path = path && *path ? intern(path) : NULL;
    g_autofree char *whole = g_strconcat(path ? path : "", path ? ": " : "", message, NULL);
    g_autofree char *masked = secrets_mask(whole);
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

gboolean tf_complaints_finish(TfComplaints *complaints, GError **error)
{
    g_autoptr(GString) errors = g_steal_pointer(&complaints->errors);
    return !errors || fail(error, "%s", errors->str);
}

gboolean tf_diagnostics_check(const Call *call, const TfShape *shape,
                              Pb__Diagnostic *const *diagnostics, gsize count, GError **error)
{
    TfComplaints complaints = {.call = call};
    for (gsize i = 0; i < count; i++) {
        const Pb__Diagnostic *diagnostic = diagnostics[i];
        gboolean is_warning = diagnostic->severity == PB__DIAGNOSTIC__SEVERITY__WARNING;
        g_autofree char *message = g_strconcat(diagnostic->summary, *diagnostic->detail ? ": " : "",
                                               diagnostic->detail, NULL);
        tf_complain(&complaints, is_warning ? SEVERITY_WARNING : SEVERITY_ERROR,
                    tf_path_from_wire(shape, diagnostic->path), g_strstrip(message));
    }
    return tf_complaints_finish(&complaints, error);
}
