/* The keys under `options`, and what each sets in a Goal. */
#pragma once

#include "resource/goal.h"

typedef struct {
    const char *name;
    gboolean (*read)(const Value *value, gpointer field, GError **error);
    gsize offset;         /* Of its field in Goal. */
    gboolean holds_paths; /* Its items are property paths of the resource. */
    gboolean no_edges;    /* The resources that it names are not among the dependencies. */
} ResourceOption;

const ResourceOption *resource_option_find(const char *name);
/* Ends with NULL. The caller frees the array alone. */
const char **resource_option_names(void);
/* Null leaves the option unset. */
gboolean resource_option_apply(const ResourceOption *option, Goal *goal, const Value *value,
                               GError **error);

/* A string or a number that is neither unknown nor secret, as interned text. */
gboolean read_plain_text(const Value *value, gpointer field, GError **error);
