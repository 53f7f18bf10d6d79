/* An entry as a map in the shape of a resource in Pulumi's state. Stored records and exports both
 * use it. What Pulumi has no field for is under OWN_KEY. */
#pragma once

#include "resource/entry.h"

#define OWN_KEY "belay"

/* Secrets stay marked. So is any copy of one in an id, an init error or the private state. */
Value *entry_to_value(const Entry *entry);

/* An error names the field at fault, never its value. */
Entry *entry_from_value(const Value *map, GError **error);
