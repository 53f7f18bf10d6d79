/* A Terraform plugin's log. */
#pragma once

#include "provider/plugin/audience.h"

/* A LineFunc whose data is an Audience. A record names only a method and a type. */
gboolean tf_log_line(const char *line, gpointer audience);
