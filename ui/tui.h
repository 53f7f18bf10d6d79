/* The TUI's loop: it joins the app to the terminal, the driver, signals and the clock. */
#pragma once

#include "cli/cli.h"

extern const TuiClass tui_class;
