/* Copies of this program stand for versions of belay. Given a lesson, one prints what it recalls.
 */
#include "provider/plugin/cache.h"
#include "tests/support/check.h"

static GVariant *learn(gpointer lesson, G_GNUC_UNUSED GCancellable *cancellable,
                       G_GNUC_UNUSED GError **error)
{
    return g_variant_ref_sink(g_variant_new_string(lesson));
}

static void print_recalled(char *lesson)
{
    g_autoptr(GVariant) content =
        cache_recall("/bin/sh", &(CacheTopic){"", "s", learn}, lesson, NULL, NULL);
    g_print("%s", g_variant_get_string(content, NULL));
}

static void install(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents("/proc/self/exe", &bytes, &size, NULL));
    assert_true(
        g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL));
}

static void assert_recalls(char *belay, char *lesson, const char *expected)
{
    g_autofree char *said = NULL;
    assert_true(g_spawn_sync(NULL, (char *[]){belay, lesson, NULL}, NULL, G_SPAWN_DEFAULT, NULL,
                             NULL, &said, NULL, NULL, NULL));
    assert_string_equal(said, expected);
}

TEST(a_belay_recalls_only_what_it_has_learned_itself)
{
    g_autoptr(Scratch) root = scratch_new();
    g_autofree char *first = g_build_filename(root, "first", NULL);
    g_autofree char *second = g_build_filename(root, "second", NULL);
    g_setenv("XDG_CACHE_HOME", root, TRUE);
    install(first);
    install(second);
    assert_recalls(first, "one", "one");
    assert_recalls(second, "two", "two");
    assert_recalls(first, "not needed", "one");

    install(first);
    assert_recalls(first, "upgraded", "upgraded");
    assert_recalls(second, "not needed", "two");
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        print_recalled(argv[1]);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_belay_recalls_only_what_it_has_learned_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
