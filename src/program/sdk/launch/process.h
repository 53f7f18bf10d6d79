/* A program's process and all that it starts, watched from a thread of its own. */
#pragma once

#include <glib.h>

#define PROCESS_TICK_SECONDS 1

typedef struct Process Process;

/* All are called on that thread. */
typedef struct {
    /* Whole lines as they were written together, without the last newline. */
    void (*on_output)(const char *text, gboolean is_error_stream, gpointer data);
    /* `is_busy` says whether it has used the processor since the last tick. */
    void (*on_tick)(gboolean is_busy, gpointer data);
    /* The last call, with a wait status. Whatever it left running has been killed. */
    void (*on_exit)(int status, gpointer data);
    gpointer data;
} ProcessListener;

Process *process_new(const char *script, const char *directory, char **environment,
                     const ProcessListener *listener, GError **error);
/* Does not wait. */
void process_kill(Process *process);
/* Kills it, and waits for `on_exit`. */
void process_free(Process *process);
