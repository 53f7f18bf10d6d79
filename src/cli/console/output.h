/* All that the command line prints. Styled text has colour only on a terminal without NO_COLOR,
 * and ASCII glyphs outside UTF-8 locales. */
#pragma once

#include "report/styled.h"

#include <jansson.h>
#include <stdio.h>

void output_styled(FILE *stream, const Styled *styled);
/* The same, broken at spaces to fit a terminal. Lines to a pipe stay whole. */
void output_wrapped(FILE *stream, const Styled *styled);
/* The same on standard output, as a PlanText's `write`. */
void output_piece(const Styled *piece, gpointer data);
/* A line on standard output, printable and with secrets masked. */
void output_line(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same on standard error, after "belay: ". */
void output_notice(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* A progress bar, on standard error if that is a terminal. An empty one erases it. */
void output_passing(const char *line);
/* Each diagnostic, on standard error. */
void output_diagnostics(const GPtrArray *diagnostics);
/* Indented JSON on standard output, as it is: it masks nothing. */
void output_json(const json_t *json);

/* One item of an array that is too long to hold, laid out as output_json() would. Takes `item`. */
void output_json_item(json_t *item, guint index, guint depth);
/* Whether it is a terminal that can do more than print lines. */
gboolean output_is_screen(FILE *stream);
/* The columns of the terminal, or a usual width for a pipe. */
guint output_width(FILE *stream);
/* Flushes standard output. FALSE if any of it could not be written. */
gboolean output_flush(GError **error);
