/* The declared type of a config key. */
#pragma once

#include "base/value.h"

typedef struct {
    ValueKind kind;  /* Of the innermost items; VALUE_ABSENT allows anything. */
    guint lists;     /* How many lists are around those. */
    gboolean whole;  /* A number must be an integer. */
    gboolean secret; /* The value is secret, however the stack stores it. */
} ConfigType;

/* The names that config_type_parse() knows, beside List<NAME>. */
extern const char *const config_type_names[];

/* Narrows the innermost items of `type` to the type `name`. FALSE if there is no such type. */
gboolean config_type_parse(ConfigType *type, const char *name);
/* `value` as that type. Text is read as a number, a boolean or JSON where one is wanted. */
Value *config_type_convert(ConfigType type, const Value *value, GError **error);
