/* cmocka, and the assertions that all of belay's tests share. */
#pragma once

#include "base/value.h"
#include "tests/support/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's macro would hide the function in base/error.h; tests use fail_msg(). */
#undef fail
#undef fail_msg
#define fail_msg(...) \
    (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort())

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

/* JSON in which ' stands for ", the string '?' is unknown, and {'$secret': x} is a secret. */
Value *test_value(const char *json);

#define assert_value(actual, json) check_value((actual), (json), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains((text), (part), TRUE, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains((text), (part), FALSE, __FILE__, __LINE__)
#define assert_no_error(error) check_no_error((error), __FILE__, __LINE__)

void check_value(const Value *actual, const char *json, const char *file, int line);
void check_contains(const char *text, const char *part, gboolean wanted, const char *file,
                    int line);
void check_no_error(const GError *error, const char *file, int line);
