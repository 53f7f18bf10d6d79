/* Versions, and Terraform's constraints on them: "6.4.0", ">= 5.2, < 7", "~> 3.1". */
#pragma once

#include <glib.h>

gboolean version_is_valid(const char *version);
/* Whether it is one whole version, and so safe in a path or a URL. It may be NULL. */
gboolean version_is_exact(const char *version);
/* As strcmp, for valid versions. */
int version_compare(const char *a, const char *b);

gboolean constraint_is_valid(const char *constraint);
/* NULL allows any release. A prerelease is allowed only by a constraint that names it exactly. */
gboolean constraint_allows(const char *constraint, const char *version);
/* `version` if the constraint allows it and it is newer than `best`, which may be NULL; else
 * `best`. */
const char *version_newer(const char *best, const char *version, const char *constraint);
