/* How secrets and unknowns are spelled in Pulumi's export format. */
#pragma once

#include "state/record.h"

/* Where a resource keeps its secret fields that Pulumi can only read as plain text. */
#define OWN_KEY "belay"
#define SECRET_FIELDS_KEY "secretFields"

/* `value` as plain JSON data. */
Value *deployment_value_encode(const Value *value, const Cipher *cipher, gboolean reveal,
                               GError **error);
Value *deployment_value_decode(const Value *value, const Cipher *cipher, GError **error);
