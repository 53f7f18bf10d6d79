/* What the state records of a verdict. */
#pragma once

#include "verdict/verdict.h"

/* The keys of Entry.context. */
#define CONTEXT_CONFIG "config"
#define CONTEXT_VERSION "version"
#define CONTEXT_IN_CALLBACK "inCallback"
/* A later create, import or adoption gave its id, so it may be that object. */
#define CONTEXT_SAME_ID_AS "sameIdAs"
/* "deletedWith" or "replaceWith": what that option names has been replaced, and this has not. */
#define CONTEXT_REPLACE_DUE "replaceDue"

/* The entry that records its goal with its result. It has no key. */
Entry *verdict_entry(const Verdict *verdict, const Baseline *baseline);

/* What a new object means for other entries, so that the next plan knows if this run gets no
 * further. Each returns a copy. */

/* Superseded by `successor`, whose option retainOnDelete covers it too. */
Entry *entry_giving_way(const Entry *entry, const Entry *successor);
/* Marked as having the id of the new resource `name`. */
Entry *entry_in_doubt(const Entry *entry, const char *name);
/* Marked as due for a replace, now that `urn` has a new object; NULL if no option asks for that. */
Entry *entry_left_behind(const Entry *entry, const char *urn);
