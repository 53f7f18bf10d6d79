/* What the writer and the reader of plans share. */
#pragma once

#include "plan/plan.h"

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const chosen_by_words[];
extern const char *const wait_reason_words[];

/* A boolean field of PlanResource, which is written only when it is set. */
typedef struct {
    const char *key; /* NULL ends the table. */
    gsize offset;
} ResourceField;
extern const ResourceField resource_marks[];

/* A field of PlanResource that holds a URN, or NULL. */
extern const ResourceField resource_urns[];
