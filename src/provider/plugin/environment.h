/* The variables that a plugin starts with. */
#pragma once

#include <glib.h>

/* belay's own, without its passphrases. */
GStrv plugin_environment(void);
