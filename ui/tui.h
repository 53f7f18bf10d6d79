/* The TUI's loop: it joins the app to the terminal, the driver, signals and the clock. */
#pragma once

#include "cli/cli.h"

/* A ReviewFunc. It returns only when no step is running. */
gboolean tui_review(const ReviewOptions *options, ReviewResult *out_result, GError **error);
