/* The variables that a plugin starts with. */
#pragma once

#include <glib.h>

/* belay's own, without its passphrases, and with defaults that make a plugin faster. */
GStrv plugin_environment(void);
