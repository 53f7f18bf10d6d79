/* Drives the built-in provider in a scratch project, as the engine would. */
#pragma once

#include "provider/builtin/package.h"
#include "tests/support/check.h"

typedef struct {
    Scratch *scratch;
    Package *package;
    Provider *provider;
    Call call;
    Object object;       /* As the last successful call left it. */
    Proposal proposal;   /* From the last plan. */
    GError *error;       /* From the last call. */
    GString *lines;      /* Each line of output, and a newline. */
    GString *complaints; /* Each as "path: message", and a newline. */
} Rig;

Rig *rig_new(const char *type);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Inputs are in test_value()'s JSON. Each creates, or else updates the rig's object. */
gboolean rig_plan(Rig *rig, const char *inputs);
/* Also checks that the outputs are as predicted. */
gboolean rig_up(Rig *rig, const char *inputs);

gboolean rig_refresh(Rig *rig);
gboolean rig_import(Rig *rig, const char *id, const char *hints);
gboolean rig_delete(Rig *rig);

const Value *rig_output(const Rig *rig, const char *name);
/* Runs a script in the project, and returns whether it succeeded. */
gboolean rig_shell(const Rig *rig, const char *script);

#define assert_file(rig, name, content)                              \
    do {                                                             \
        g_autofree char *found = scratch_read((rig)->scratch, name); \
        assert_non_null(found);                                      \
        assert_string_equal(found, content);                         \
    } while (0)
