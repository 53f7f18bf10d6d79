/* A built-in resource type: a table of inputs, and what is particular to it.
 * Checking and comparing inputs is the same for all, and is in inputs.h. */
#pragma once

#include "provider/package.h"

typedef enum {
    INPUT_ANY,
    INPUT_TEXT,
    INPUT_PATH,        /* Two spellings of one path are equivalent. */
    INPUT_MODE,        /* Stored as four octal digits. */
    INPUT_FLAG,        /* Unset is equivalent to false. */
    INPUT_LENGTH,      /* From 1 to MAX_RANDOM_LENGTH. */
    INPUT_ENVIRONMENT, /* A map of variables. */
} BuiltinInputKind;

#define MAX_RANDOM_LENGTH 65536
#define MAX_INPUTS 6

typedef struct {
    const char *name;
    BuiltinInputKind kind;
    gboolean required;
    gboolean replaces;
} BuiltinInput;

/* Where the resources of one package live. */
typedef struct {
    char *directory; /* Absolute. */
    /* Held while files and folders are made or removed, since a delete prunes the folders that a
     * create may be about to use. */
    GMutex tree_lock;
} Site;

/* One call on one resource. */
typedef struct {
    Site *site;
    const Call *call;
    const Object *old;   /* NULL for a create. */
    const Value *inputs; /* Checked: the desired ones, or for a read or a delete, the old ones. */
} BuiltinJob;

typedef struct {
    const char *token;
    BuiltinInput inputs[MAX_INPUTS + 1];
    const char *computed; /* Its one output beside the inputs, or NULL. */

    /* The value of `computed` after the job, which may be unknown. */
    Value *(*predict)(const BuiltinJob *job);
    /* Whether an update is due although no input differs. May be NULL. */
    gboolean (*is_stale)(const BuiltinJob *job);

    /* Each gets an object with the job's id and private state, if any, and a copy of its inputs.
     * It corrects those, and puts `computed` in the outputs, to which the inputs are then added.
     * `read` clears the id of an object that is gone. */
    gboolean (*read)(const BuiltinJob *job, Object *object, GError **error);
    gboolean (*apply)(const BuiltinJob *job, Object *object, GError **error);
    /* NULL if there is nothing to remove. */
    gboolean (*delete)(const BuiltinJob *job, GError **error);
} BuiltinType;

extern const BuiltinType directory_type, file_type, command_type, random_string_type;

const Value *job_input(const BuiltinJob *job, const char *name);
/* NULL for a create. */
const Value *job_old_input(const BuiltinJob *job, const char *name);
const Value *job_old_output(const BuiltinJob *job, const char *name);
/* Whether the job updates an object, and leaves this input as it is. */
gboolean job_keeps(const BuiltinJob *job, const char *name);
/* Whether a read is of an object that the state does not hold yet. */
gboolean job_imports(const BuiltinJob *job);
void job_warn(const BuiltinJob *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes `value`, and returns it, marked as secret if `secret`. */
Value *secret_if(gboolean secret, Value *value);
