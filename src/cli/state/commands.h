/* The commands of `belay state`. */
#pragma once

#include "cli/command.h"

gboolean state_ls_run(const Arguments *arguments, GError **error);
gboolean state_show_run(const Arguments *arguments, GError **error);
gboolean state_rm_run(const Arguments *arguments, GError **error);
gboolean state_rename_run(const Arguments *arguments, GError **error);
gboolean state_protect_run(const Arguments *arguments, GError **error);
gboolean state_unprotect_run(const Arguments *arguments, GError **error);
gboolean state_resolve_run(const Arguments *arguments, GError **error);
