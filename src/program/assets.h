/* The hashes by which Pulumi's assets and archives are compared. */
#pragma once

#include "base/value.h"
#include "program/sources.h"

typedef struct {
    const char *directory;
    SourceFiles *files; /* Records what is read; NULL for a file that a resource makes. */
} FileContext;

/* `value` with a hash in each asset and archive that lacks one. Remote ones get none. */
Value *assets_hash(const Value *value, const FileContext *context, GError **error);
