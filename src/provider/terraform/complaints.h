/* A Terraform plugin's diagnostics, as complaints. */
#pragma once

#include "provider/complaints.h"
#include "provider/terraform/value/shape.h"

/* FALSE if there is an error among them. `shape`, which may be NULL, spells their paths. */
gboolean tf_diagnostics_check(const Call *call, const TfShape *shape,
                              Pb__Diagnostic *const *diagnostics, gsize count, GError **error);
/* Whether there is a reply, and it has no errors. */
#define tf_reply_is_ok(reply, call, shape, error) \
    ((reply) &&                                   \
     tf_diagnostics_check((call), (shape), (reply)->diagnostics, (reply)->n_diagnostics, (error)))
