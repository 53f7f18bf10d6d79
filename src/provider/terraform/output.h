/* Reads all that a plugin prints, so that it never blocks: its handshake, its log, its last words.
 */
#pragma once

#include "provider/provider.h"

typedef struct TfOutput TfOutput;

/* A call under way. A log line names only a method and a type, so it goes to the call's on_output
 * when no other call has the same. */
typedef struct {
    const Call *call;
    const char *method;
    const char *type;
} TfListener;

/* The descriptors stay the caller's. */
TfOutput *tf_output_new(int standard_output, int standard_error);
void tf_output_free(TfOutput *output);

/* The first line of standard output. NULL if that closes first, or at `deadline`, or on
 * cancellation. */
char *tf_output_first_line(TfOutput *output, GCancellable *cancellable, gint64 deadline);
/* Whether the plugin closed its output, as it does by exiting, before `deadline`. */
gboolean tf_output_wait_for_end(TfOutput *output, gint64 deadline);
/* The latest lines of standard error that were not log records, or the start of a panic. Masked. */
char *tf_output_last_words(TfOutput *output);

void tf_output_listen(TfOutput *output, TfListener *listener);
/* First delivers whatever the plugin has logged so far. */
void tf_output_unlisten(TfOutput *output, TfListener *listener);
