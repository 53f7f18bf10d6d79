/* What a new object means for other entries. A run notes it in their context, so that the next plan
 * knows even if this run gets no further. */
#pragma once

#include "resource/entry.h"

/* A later create, import or adoption gave its id, so it may be that object. */
#define CONTEXT_SAME_ID_AS "sameIdAs"
/* One of the two options below: what that names has been replaced, and this has not. */
#define CONTEXT_REPLACE_DUE "replaceDue"
#define DUE_BY_DELETED_WITH "deletedWith"
#define DUE_BY_REPLACE_WITH "replaceWith"
/* Only in the journal, on a create: from the URN of each resource that it will leave due for a
 * replace, to the option that says so. */
#define CONTEXT_FOLLOWERS "followers"

/* Sets a key of the context of an entry that is not shared yet. NULL removes it. */
void entry_set_note(Entry *entry, const char *key, const Value *note);

/* The next three return a copy. */

/* Superseded by `successor`. In a replace, that one's option retainOnDelete covers it too. */
Entry *entry_giving_way(const Entry *entry, const Entry *successor);
/* Marked as having the id of the new resource `name`. */
Entry *entry_in_doubt(const Entry *entry, const char *name);
/* Marked as due for a replace; NULL unless it has an object and is among `followers`. */
Entry *entry_left_behind(const Entry *entry, const Value *followers);
/* The option in that mark, or NULL. */
const char *entry_replace_due(const Entry *entry);
