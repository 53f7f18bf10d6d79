/* Small jobs on text that is meant for people. */
#pragma once

#include <glib.h>

/* Valid UTF-8 with control and direction characters made visible, so that it cannot steer a
 * terminal. Keeps newlines; tabs become spaces. */
char *text_printable(const char *text);

/* `; did you mean "x"?` for the candidate nearest to `word`, or "" when none is near. */
char *text_suggest(const char *word, const char *const *candidates);

/* "8 ms", "0.4 s", "12 s", "3 min 20 s", "1 h 5 min". */
char *text_duration(double seconds);

/* "" for one, otherwise "s". */
const char *text_plural(guint count);

/* `text` as one word of a shell command, quoted only if it must be. */
char *shell_word(const char *text);

/* For sorting an array of strings. */
int text_compare_items(gconstpointer left, gconstpointer right);
