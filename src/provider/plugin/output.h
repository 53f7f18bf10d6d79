/* Reads a plugin's handshake, its log and its last words, so that printing never blocks it. */
#pragma once

#include <gio/gio.h>

typedef struct PluginOutput PluginOutput;

/* Sees each line but the handshake, on any thread. FALSE if it could not explain a crash. */
typedef gboolean (*LineFunc)(const char *line, gpointer data);

/* The descriptors stay the caller's. */
PluginOutput *plugin_output_new(int standard_output, int standard_error, LineFunc on_line,
                                gpointer data);
void plugin_output_free(PluginOutput *output);

/* The first line of standard output. NULL if that closes first, or at `deadline`, or on
 * cancellation. */
char *plugin_output_first_line(PluginOutput *output, GCancellable *cancellable, gint64 deadline);
/* Whether the plugin closed its output, as it does by exiting, before `deadline`. */
gboolean plugin_output_wait_for_end(PluginOutput *output, gint64 deadline);
/* The latest lines of standard error that were not log records, or the start of a panic. Masked. */
char *plugin_output_last_words(PluginOutput *output);

/* Delivers whatever the plugin has printed so far. */
void plugin_output_flush(PluginOutput *output);
