/* Questions for the operator. They are written to standard error and read from standard input. */
#pragma once

#include <glib.h>

/* Whether standard input and standard error are both terminals. */
gboolean prompt_available(void);

/* One line, without its end. NULL at the end of input, or on a signal. */
char *prompt_line(const char *question);
/* The same without echo. */
char *prompt_hidden(const char *question);
/* Whether the answer is the whole word "yes". */
gboolean prompt_yes(const char *question);

/* Asks twice. With no terminal, or two different answers, it is BELAY_ERROR_PASSPHRASE. */
char *prompt_new_passphrase(GError **error);
