/* Reading a document, in which anything may be missing or of the wrong kind. */
#pragma once

#include "base/value.h"

const char *text_in(const Value *map, const char *key);
gboolean flag_in(const Value *map, const char *key);
gboolean text_is(const Value *map, const char *key, const char *text);

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declaration. */
#define FOR_EACH_VALUE(item, container)                                         \
    for (guint item##_index = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (const Value *item = NULL; (item = value_at((container), item##_index)); item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */
