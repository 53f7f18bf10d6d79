/* Recognises an input that follows a resource from its superseded object to its current one, where
 * no link says so. */
#pragma once

#include "verdict/baseline/baseline.h"

/* Files what an input could hold of a superseded entry: its id, and its computed outputs. */
void succession_note(Mentions *mentions, const Stored *superseded);

/* The superseded entry that `before` mentions, where `after` mentions its successor; or NULL. */
const Entry *succession_find(const Baseline *baseline, const Value *before, const Value *after);
