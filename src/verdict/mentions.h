/* Finds one resource's id in another's inputs. A callback is given plain values, so what it makes
 * records no link to where they came from. */
#pragma once

#include "verdict/baseline/baseline.h"

/* All the inputs of `entry` as one text, to search many times. */
char *mentions_text(const Entry *entry);
/* Whether `text` holds the id of `entry`, which may be NULL. */
gboolean mentions_id(const char *text, const Entry *entry);

/* The input of `entry` that holds the id of `other`, or NULL. */
const char *mentions_input(const Entry *entry, const Entry *other);
/* The superseded entry whose id or computed output `before` holds, where `after` holds that of its
 * successor; or NULL. */
const Entry *mentions_followed(const Baseline *baseline, const Value *before, const Value *after);
