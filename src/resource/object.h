/* What a provider knows of one real thing. */
#pragma once

#include "base/value.h"

typedef struct {
    char *id;
    Value *inputs;
    Value *outputs;
    Value *private_state; /* The provider's own map, handed back on each call; may be NULL. */
} Object;

void object_clear(Object *object);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Object, object_clear)

/* Makes `object` a copy of `source`. */
void object_assign(Object *object, const Object *source);
gboolean object_identical(const Object *a, const Object *b);

/* A key for a table of objects that may be one: those with one type and id. */
char *object_label(const char *type, const char *id);
