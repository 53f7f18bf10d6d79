/* The commands of `belay stack` that have files of their own. */
#pragma once

#include "cli/stored.h"

gboolean stack_output_run(const Arguments *arguments, GError **error);
gboolean stack_history_run(const Arguments *arguments, GError **error);
gboolean stack_export_run(const Arguments *arguments, GError **error);
gboolean stack_import_run(const Arguments *arguments, GError **error);
gboolean stack_change_passphrase_run(const Arguments *arguments, GError **error);
