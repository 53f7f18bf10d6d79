/* The operator's text editor. */
#pragma once

#include "base/diagnostic.h"

/* Runs $VISUAL, $EDITOR or vi at `position`, which is relative to `directory`, and waits. */
gboolean editor_open(const char *directory, Position position, GError **error);
