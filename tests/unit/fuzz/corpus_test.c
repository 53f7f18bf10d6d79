/* Replays the fuzzers' corpus. A file whose name starts with "seed" must also be accepted. */
#include "tests/fuzz/targets.h"
#include "tests/support/check.h"

#include "base/file.h"

static void replay(const FuzzTarget *target)
{
    g_autofree char *folder = g_build_filename("tests/fuzz/corpus", target->name, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    assert_non_null(files);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) data = file_read(path, NULL);
        print_message("%s\n", path);
        if (!target->parse(data) && g_str_has_prefix(name, "seed"))
            fail_msg("%s was refused", path);
    }
}

TEST(each_parser_survives_its_corpus)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    for (const FuzzTarget *target = fuzz_targets; target->name; target++)
        replay(target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_parser_survives_its_corpus)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
