/* Mistakes and warnings, collected so that all of them can be shown at once. */
#pragma once

#include <glib.h>

typedef struct {
    const char *file; /* Interned, and relative to the project; NULL when there is no position. */
    guint line;       /* From 1; 0 for the file as a whole. */
    guint column;
} Position;

#define NO_POSITION ((Position){0})

typedef enum {
    SEVERITY_INFO,
    SEVERITY_WARNING,
    SEVERITY_ERROR,
} Severity;

typedef struct {
    Severity severity;
    Position position;
    char *message; /* Secrets are masked. May have several lines. */
} Diagnostic;

/* An array of Diagnostic. */
typedef GPtrArray Diagnostics;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnostics, g_ptr_array_unref)

Diagnostics *diagnostics_new(void);
void diagnostics_add(Diagnostics *diagnostics, Severity severity, Position position,
                     const char *format, ...) G_GNUC_PRINTF(4, 5);
void diagnostics_extend(Diagnostics *diagnostics, const Diagnostics *more);
gboolean diagnostics_have_error(const Diagnostics *diagnostics);
/* Puts them in the order of their positions. */
void diagnostics_sort(Diagnostics *diagnostics);

const char *severity_name(Severity severity);
/* "Pulumi.yaml:3:7: message" */
char *diagnostic_format(const Diagnostic *diagnostic);
/* All of them, one below the other. */
char *diagnostics_format(const Diagnostics *diagnostics);
/* Sets `error` to that text, and returns FALSE. */
gboolean fail_with_diagnostics(GError **error, const Diagnostics *diagnostics);
/* "Pulumi.yaml:3", or NULL. */
char *position_format(Position position);
