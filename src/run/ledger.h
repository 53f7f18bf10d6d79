/* The state as a run changes it. It writes to the store; commits.h makes that durable. */
#pragma once

#include "verdict/assess/assessment.h"

typedef struct Ledger Ledger;

/* Begins with the assessment's renames, so that no stop leaves them half done, and with a copy of
 * each provider configuration that is to change or go while an object may still need it. */
Ledger *ledger_new(const Assessment *assessment);
void ledger_free(Ledger *ledger);

/* What has become of an entry of the baseline; NULL once it is removed. */
const Entry *ledger_current(const Ledger *ledger, const Entry *stored);
/* The entry with this URN that is not superseded, or NULL. */
const Entry *ledger_find(const Ledger *ledger, const char *urn);
/* The entry that a patch is on, or NULL. */
const Entry *ledger_find_patched(const Ledger *ledger, const char *patch_id);

/* Takes `entry`, in place of the one with its key. One with no key supersedes any with its URN. */
void ledger_take(Ledger *ledger, Entry *entry);
void ledger_remove(Ledger *ledger, const Entry *entry);
/* Sets the outputs of a component or of the stack. */
void ledger_set_outputs(Ledger *ledger, const char *urn, const Value *outputs);
/* Drops references to what is gone, and default providers that nothing uses or has asked for. */
void ledger_tidy(Ledger *ledger, const Evaluation *evaluation);
