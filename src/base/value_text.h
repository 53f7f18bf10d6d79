/* Whole JSON documents to and from values, with no jansson tree between: that takes several times
 * the memory of either. */
#pragma once

#include "base/value.h"

typedef enum {
    TEXT_COMPACT,
    TEXT_INDENTED, /* By two spaces, and with a newline at its end. */
} TextLayout;

/* `content` is UTF-8, or marked UTF-16. Errors speak of "it", and quote nothing. `wrapping`, up
 * to 16, is how many levels the document may have on top of VALUE_MAX_DEPTH. */
Value *value_from_text(GBytes *content, guint wrapping, GError **error);
/* Secrets are revealed, and unknowns become null. */
GBytes *value_to_text(const Value *value, TextLayout layout);
