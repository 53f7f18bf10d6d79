/* The fn:: built-ins that compute a value from the value of their argument. */
#pragma once

#include "base/value.h"
#include "program/assets.h"

/* The most that one value may hold, with each item counted as 64 bytes. */
#define VALUE_MAX_MEBIBYTES 128

typedef enum {
    /* Only the argument's outermost value must be known, and only its secrecy spreads. */
    FUNCTION_SHALLOW = 1 << 0,
    /* It sees unknowns, and decides itself what is secret. */
    FUNCTION_RAW = 1 << 1,
    FUNCTION_READS_FILE = 1 << 2,
} FunctionFlags;

typedef struct {
    const char *name; /* NULL ends the table. */
    Value *(*apply)(const Value *argument, const FileContext *context, GError **error);
    ValueKind takes; /* VALUE_ABSENT for anything. */
    FunctionFlags flags;
    const char *pair; /* Names the two items of an argument that is a pair. */
} Function;

extern const Function functions[];

/* An unknown argument gives an unknown, and a secret one a secret. */
Value *function_call(const Function *function, const Value *argument, const FileContext *context,
                     GError **error);

/* FALSE if `bytes` is past the limit. */
gboolean check_value_size(guint64 bytes, GError **error);
