#pragma once

#include <glib.h>

/* Loops over a GPtrArray, which may be NULL, and may grow meanwhile:
 *     FOR_EACH (const Entry, entry, entries) ...
 * The outer loop only declares `item`; `break` and `continue` work as usual. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `Type` and `item` form a declaration. */
#define FOR_EACH(Type, item, array)                                                            \
    for (Type *item = NULL, *item##_once = (gpointer) "once"; item##_once; item##_once = NULL) \
        for (guint item##_index = 0; (item = each_at((array), item##_index)) != NULL;          \
             item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline gpointer each_at(const GPtrArray *array, guint index)
{
    return array && index < array->len ? array->pdata[index] : NULL;
}
