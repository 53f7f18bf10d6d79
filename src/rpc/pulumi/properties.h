/* Property values as Pulumi's services carry them, in protobuf Structs. */
#pragma once

#include "base/value.h"
#include "rpc/frame.h"
#include "rpc/pulumi/struct.pb-c.h"

/* An output value: a map with `value` (absent if unknown), `secret` and `dependencies`. */
#define SIGNATURE_OUTPUT "d0e6a833031e9bbcd3f4e8bde6ca49a4"

/* What a peer understands. Assets and archives are plain maps, and always pass. */
typedef enum {
    ACCEPTS_SECRETS = 1 << 0,    /* Otherwise they are revealed. */
    ACCEPTS_REFERENCES = 1 << 1, /* Otherwise each is its id, or else its URN. */
    ACCEPTS_UNKNOWNS = 1 << 2,   /* Otherwise each is left out of a map, and null in a list. */
    ACCEPTS_OUTPUTS = 1 << 3,    /* Otherwise each output value is its plain value. */
} Accepts;

/* For an auto_message variable. What is not a map, NULL included, gives an empty Struct. */
Pu__Struct *properties_encode(const Value *map, Accepts accepts);

/* A map, empty for NULL. Secrets become marks and sentinels unknowns; references stay the maps of
 * resource/special.h. Output values become plain values, unless `accepts` has ACCEPTS_OUTPUTS,
 * which is the only flag read. Fails on nesting beyond VALUE_MAX_DEPTH, and on a NUL in text. */
Value *properties_decode(const Pu__Struct *properties, Accepts accepts, GError **error);
Value *property_decode(const Pu__Item *item, Accepts accepts, GError **error);

/* What an output value stands for: its value or an unknown, secret if it says so. */
Value *output_value_unwrap(const Value *output);
