/* Sets of interned strings, as arrays in the order of their first addition. NULL is an empty set.
 */
#pragma once

#include <glib.h>

/* Interns `name`, and makes the array if it must. It reads the whole set, so build a large one by
 * appending, and then call names_drop_repeats(). */
void names_add(GPtrArray **names, const char *name);
void names_drop_repeats(GPtrArray *names);

gboolean names_contain(const GPtrArray *names, const char *interned);
gboolean names_equal(const GPtrArray *a, const GPtrArray *b);
gboolean names_equal_in_any_order(const GPtrArray *a, const GPtrArray *b);
GPtrArray *names_ref(GPtrArray *names);
void names_unref(GPtrArray *names);
