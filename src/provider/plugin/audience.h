/* The calls under way in a plugin, which its log lines may belong to. Safe on any thread. */
#pragma once

#include "provider/provider.h"

typedef struct Audience Audience;

typedef struct {
    const Call *call;
    const char *method;
    const char *subject; /* What the plugin's log calls the thing concerned: a type or a URN. */
} Hearer;

Audience *audience_new(void);
void audience_free(Audience *audience);

void audience_join(Audience *audience, const Hearer *hearer);
void audience_leave(Audience *audience, const Hearer *hearer);

/* Passes `text` on if exactly one call fits; a NULL `method` or `subject` fits all. Information
 * goes to on_output, and the rest to on_complaint as a warning. Secrets are masked. */
gboolean audience_tell(Audience *audience, const char *method, const char *subject,
                       Severity severity, const char *text);
