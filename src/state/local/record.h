/* A value as it is stored: MessagePack, with extension types for unknowns and for secrets, which
 * are encrypted. No key or string has a special meaning, so every value comes back as it went. */
#pragma once

#include "base/value.h"
#include "state/vault.h"

GBytes *record_pack(const Value *value, const Cipher *cipher, GError **error);
Value *record_unpack(const void *data, gsize size, const Cipher *cipher, GError **error);
