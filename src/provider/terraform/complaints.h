/* Passes complaints to a call's on_complaint, and gathers the errors among them into one GError. */
#pragma once

#include "provider/provider.h"
#include "provider/terraform/shape.h"

typedef struct {
    const Call *call;
    GString *errors;
} TfComplaints;

/* `path` is NULL or empty for the whole resource. It is put before the message, in which secrets
 * are masked. */
void tf_complain(TfComplaints *complaints, Severity severity, const char *path,
                 const char *message);
/* Releases `complaints`. FALSE if there was an error. */
gboolean tf_complaints_finish(TfComplaints *complaints, GError **error);

/* Both of those for a plugin's diagnostics. `shape`, which may be NULL, spells their paths. */
gboolean tf_diagnostics_check(const Call *call, const TfShape *shape,
                              Pb__Diagnostic *const *diagnostics, gsize count, GError **error);
/* Whether there is a reply, and it has no errors. */
#define tf_reply_is_ok(reply, call, shape, error) \
    ((reply) &&                                   \
     tf_diagnostics_check((call), (shape), (reply)->diagnostics, (reply)->n_diagnostics, (error)))
