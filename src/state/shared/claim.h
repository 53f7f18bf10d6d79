/* A stack's lock, as Pulumi takes it: write an object of one's own into the stack's lock folder,
 * and hold the lock if nobody else's is there. It needs no conditional writes, and never expires.
 */
#pragma once

#include "state/bucket/bucket.h"

typedef struct Claim Claim;

Claim *claim_new(Bucket *bucket, const char *project, const char *stack);
void claim_free(Claim *claim);

/* BELAY_ERROR_LOCKED names the holder. The lock of a belay that died on this machine is no
 * obstacle, but stays until claim_evict(). */
gboolean claim_acquire(Claim *claim, GError **error);
/* Locks the stack beside whoever holds it. */
gboolean claim_stake(Claim *claim, GError **error);
/* Removes the locks that claim_acquire() or claim_stake() has passed over. */
gboolean claim_evict(Claim *claim, GError **error);
gboolean claim_release(Claim *claim, GError **error);

/* BELAY_ERROR_LOCKED if somebody has broken it. */
gboolean claim_check(Claim *claim, GError **error);
/* Who else holds the lock, or NULL. */
char *claim_holder(Claim *claim);
