/* The stacks of a project. `dev` always exists; another does once it is in the state, or once it
 * has a config file. `config_directory` is where those files are. */
#pragma once

#include "state/store.h"

#define DEFAULT_STACK "dev"

/* Strings are interned. */
typedef struct {
    const char *name;
    guint resources;     /* With the root and providers. */
    guint operations;    /* Open ones. */
    gint64 last_run;     /* When it began, on g_get_real_time's clock; 0 if there was none. */
    gboolean stored;     /* It is in the state. */
    const char *problem; /* Why it cannot be read, and its figures mean nothing; or NULL. */
} StackSummary;

/* An array of StackSummary, sorted by name. Needs no passphrase. */
GPtrArray *stacks_list(Store *store, const char *config_directory, GError **error);

/* NULL if there is none of that name. */
StackSummary *stacks_find(const GPtrArray *stacks, const char *name);

/* The one of that name, which is added if there is none. */
StackSummary *stacks_add(GPtrArray *stacks, const char *name);

/* Fails, and names the stacks that there are, unless `stack` exists. */
gboolean stack_check_exists(Store *store, const char *config_directory, const char *stack,
                            GError **error);

/* Pulumi's rule: up to 100 letters, digits, dots, hyphens and underscores. BELAY_ERROR_USAGE. */
gboolean stack_check_name(const char *stack, GError **error);

/* The stack that `stack select` chose, or else DEFAULT_STACK. Interned. */
const char *stack_selected(const char *project_directory);
gboolean stack_select(const char *project_directory, const char *stack, GError **error);
