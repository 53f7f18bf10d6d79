#include "provider/terraform/complaints.h"

gboolean tf_diagnostics_check(const Call *call, const TfShape *shape,
                              Pb__Diagnostic *const *diagnostics, gsize count, GError **error)
{
    Complaints complaints = {.call = call};
    for (gsize i = 0; i < count; i++) {
        const Pb__Diagnostic *diagnostic = diagnostics[i];
        gboolean is_warning = diagnostic->severity == PB__DIAGNOSTIC__SEVERITY__WARNING;
        g_autofree char *message = g_strconcat(diagnostic->summary, *diagnostic->detail ? ": " : "",
                                               diagnostic->detail, NULL);
        complaints_add(&complaints, is_warning ? SEVERITY_WARNING : SEVERITY_ERROR,
                       tf_path_from_wire(shape, diagnostic->path), g_strstrip(message));
    }
    return complaints_finish(&complaints, error);
}
