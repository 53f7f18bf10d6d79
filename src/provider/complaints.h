/* Passes complaints to a call's on_complaint, and gathers the errors among them into one GError. */
#pragma once

#include "provider/provider.h"

typedef struct {
    const Call *call;
    GString *errors;
} Complaints;

/* `path` is NULL or empty for the whole resource. It is put before the message, in which secrets
 * are masked. */
void complaints_add(Complaints *complaints, Severity severity, const char *path,
                    const char *message);
/* The same for a message that names its path itself. */
void complaints_add_worded(Complaints *complaints, Severity severity, const char *path,
                           const char *message);
/* Releases `complaints`. FALSE if there was an error. */
gboolean complaints_finish(Complaints *complaints, GError **error);
