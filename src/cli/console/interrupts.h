/* While one of these exists, SIGINT, SIGTERM and SIGHUP do not end the process: they wait to be
 * read. They nest, and the innermost gets the signals. A hangup lasts: each later one reads it too.
 * For the main thread. */
#pragma once

#include <glib.h>

typedef struct Interrupts Interrupts;

Interrupts *interrupts_new(GError **error);
void interrupts_free(Interrupts *interrupts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interrupts, interrupts_free)

/* Readable when a signal waits. */
int interrupts_fd(const Interrupts *interrupts);
/* The next signal's number, or 0. */
int interrupts_next(Interrupts *interrupts);

/* From now on, SIGHUP does not end the process even while none exists. A closing terminal sends it
 * more than once, and the second would cut short the tidying up that the first began. */
void interrupts_survive_hangups(void);
/* Likewise for the first SIGINT or SIGTERM, which then lasts as a hangup does. */
void interrupts_defer_one(void);
/* From now on, a write to a closed pipe or past a file size limit fails, and kills nothing. */
void interrupts_survive_failed_writes(void);
