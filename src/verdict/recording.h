/* What the state records of a verdict. */
#pragma once

#include "verdict/verdict.h"

/* The keys of Entry.context. */
#define CONTEXT_CONFIG "config"
#define CONTEXT_VERSION "version"
#define CONTEXT_IN_CALLBACK "inCallback"
/* A later create, import or adoption gave its id, so it may be that object. */
#define CONTEXT_SAME_ID_AS "sameIdAs"

/* The entry that records its goal with its result. It has no key. */
Entry *verdict_entry(const Verdict *verdict, const Baseline *baseline);

/* What a new object means for other entries, so that the next plan knows if this run gets no
 * further. Each returns a copy. */

/* Superseded by `successor`, whose option retainOnDelete covers it too. */
Entry *entry_giving_way(const Entry *entry, const Entry *successor);
/* Marked as having the id of the new resource `name`. */
Entry *entry_in_doubt(const Entry *entry, const char *name);
/* Tainted, since the old object of `owner_urn` will take it along; NULL if that will not. */
Entry *entry_left_with_old_owner(const Entry *entry, const char *owner_urn);
