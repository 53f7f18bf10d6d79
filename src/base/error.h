/* belay's GError domain. Each layer prefixes its own context as an error rises. */
#pragma once

#include <glib.h>

#define BELAY_ERROR (belay_error_quark())

typedef enum {
    BELAY_ERROR_FAILED,
    BELAY_ERROR_USAGE,      /* The command line is wrong. */
    BELAY_ERROR_DECIDE,     /* An operator must decide. */
    BELAY_ERROR_LOCKED,     /* Another process holds the stack. */
    BELAY_ERROR_PASSPHRASE, /* The passphrase is missing or wrong. */
    BELAY_ERROR_UNCERTAIN,  /* A call was cut short, so it may or may not have taken effect. */
} BelayError;

GQuark belay_error_quark(void);

/* Both set `error` and return FALSE, so that a failure is one `return` statement. */
gboolean fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean fail_with(GError **error, BelayError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
