/* Versions, and Terraform's constraints on them: "6.4.0", ">= 5.2, < 7", "~> 3.1". */
#pragma once

#include <glib.h>

gboolean tf_version_is_valid(const char *version);
/* As strcmp, for valid versions. */
int tf_version_compare(const char *a, const char *b);

gboolean tf_constraint_is_valid(const char *constraint);
/* NULL allows any release. A prerelease is allowed only by a constraint that names it exactly. */
gboolean tf_constraint_allows(const char *constraint, const char *version);
/* `version` if the constraint allows it and it is newer than `best`, which may be NULL; else
 * `best`. */
const char *tf_version_newer(const char *best, const char *version, const char *constraint);
