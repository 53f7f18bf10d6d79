/* Finds installed Pulumi plugins, in the folder where Pulumi keeps them. */
#pragma once

#include "provider/package.h"

#define PU_PROGRAM_PREFIX "pulumi-resource-"

/* The executable of the version asked for, or else of the newest. */
char *pu_locate_installed(const PackageSpec *spec, PackageSpec *out_exact, GError **error);
/* As Publisher.list. */
void pu_list_installed(GPtrArray *plugins);

gboolean pu_check_name(const char *name, GError **error);
/* ~/.pulumi/plugins, unless PULUMI_HOME moves it. */
char *pu_plugins_folder(void);
/* The executable of the plugin `name` in `folder`, or NULL. Interned. */
const char *pu_program_in(const char *folder, const char *name);
