/* What the tests of state share. */
#pragma once

#include "state/store.h"
#include "tests/support/check.h"

/* From Pulumi's own tests: its passphrase is "password". */
#define PULUMI_SALT "v1:fozI5u6B030=:v1:F+6ZduKKd8G0/V7L:PGMFeIzwobWRKmEAzUdaQHqC5mMRIQ=="

#define URN_PREFIX "urn:pulumi:dev::shop::test:index:Thing::"

/* Group fixtures: XDG_STATE_HOME in a scratch folder, and as `*state` one Vault with the
 * passphrase of PULUMI_SALT, so that its key is derived once. */
int state_tests_set_up(void **state);
int state_tests_tear_down(void **state);

Store *open_store(const char *directory, const char *stack, Vault *vault);
Store *open_locked_store(const char *directory, const char *stack, Vault *vault);
Snapshot *load(Store *store);

/* `inputs` is as for test_value(). */
Entry *thing(const char *name, const char *inputs);
/* With every field set, and "canary" in each that can hold a secret. */
Entry *thing_with_everything(void);

/* One run that puts `entry`. */
void put_in_a_run(Store *store, Entry *entry);

/* The entries' names, with spaces between. */
char *names_of(const Snapshot *snapshot);
#define assert_names(snapshot, expected)              \
    do {                                              \
        g_autofree char *names_ = names_of(snapshot); \
        assert_string_equal(names_, expected);        \
    } while (0)
