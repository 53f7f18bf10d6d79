/* Puts a release in its folder, whole or not at all. */
#pragma once

#include "provider/install/publisher.h"

/* Verifies the archive against the published hash and against `locked`, which may be NULL. Of
 * several processes, one downloads and the others wait for it. */
gboolean download_release(const Fetcher *fetcher, const Release *release, const char *locked,
                          GError **error);

/* A pin with the archives' hashes, if belay downloaded `program`; otherwise NULL. */
Value *download_receipt(const char *program);
