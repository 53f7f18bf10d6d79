/* Pulumi's special values. Each is a map that holds its signature under SIGNATURE_KEY. */
#pragma once

#include "base/value.h"

#define SIGNATURE_KEY "4dabf18193072939515e22adb298388d"
#define SIGNATURE_SECRET "1b47061264138c4ac30d75fd1eb44270"
#define SIGNATURE_ASSET "c44067f5952c0a294b673a41bacd8c17"
#define SIGNATURE_ARCHIVE "0def7320c3a5731c473e5ecbe6d01bc7"
#define SIGNATURE_REFERENCE "5cf8f73096256a8f31e491e813e4eb8e"
#define UNKNOWN_SENTINEL "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

/* The property in which a dynamic provider's code travels. */
#define DYNAMIC_CODE "__provider"

/* `properties` less DYNAMIC_CODE, which is of no use to a reader. */
Value *properties_without_code(const Value *properties);

gboolean special_is(const Value *value, const char *signature);

/* A whole resource used as a value. `id` is a string, unknown, or NULL for a component. */
Value *reference_new(const char *urn, const Value *id);
/* Interned; NULL if `value` is no reference. */
const char *reference_urn(const Value *value);
/* `value` with each reference reduced to its id, or else its URN, which is all a provider takes. */
Value *references_flatten(const Value *value);
