/* A temporary folder, removed with all that is in it. A failure to make or write it fails the test.
 */
#pragma once

#include <glib.h>

typedef char Scratch;
Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
void scratch_write(const Scratch *scratch, const char *name, const char *content);
/* NULL if there is no such file. */
char *scratch_read(const Scratch *scratch, const char *name);
