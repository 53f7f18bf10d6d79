/* The parsers that are fuzzed. Each must survive any bytes. `make fuzz` looks for bytes that one
 * does not; `make test` replays corpus/NAME, which holds seeds and all that has been found. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;                /* NULL ends the table. */
    gboolean (*parse)(GBytes *data); /* Whether the input was accepted. */
} FuzzTarget;

extern const FuzzTarget fuzz_targets[];
