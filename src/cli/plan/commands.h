/* The commands that plan: up, preview, destroy, refresh, why, graph and review. */
#pragma once

#include "cli/command.h"

/* These are typed with no group's name before them. */
extern const CommandGroup plan_commands;

/* deploy.c */
gboolean up_run(const Arguments *arguments, GError **error);
gboolean destroy_run(const Arguments *arguments, GError **error);
gboolean refresh_run(const Arguments *arguments, GError **error);
gboolean preview_run(const Arguments *arguments, GError **error);
gboolean review_run(const Arguments *arguments, GError **error);

/* inspect.c */
gboolean why_run(const Arguments *arguments, GError **error);
gboolean graph_run(const Arguments *arguments, GError **error);
