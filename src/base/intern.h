/* One copy of each name, kept until the process ends, so that equal names are equal pointers. */
#pragma once

/* Safe on any thread. NULL gives NULL. */
const char *intern(const char *text);
