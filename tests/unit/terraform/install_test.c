/* Finding a plugin, and remembering its schema. No plugin is run. */
#include "base/intern.h"
#include "provider/install/terraform/locate.h"
#include "provider/install/version.h"
#include "provider/packages.h"
#include "provider/plugin/cache.h"
#include "provider/plugin/place.h"
#include "tests/support/check.h"
#include "tests/support/packages.h"

#include <glib/gstdio.h>

static void install(const char *root, const char *folder)
{
    const char *const platforms[] = {"linux_amd64", "linux_arm64"};
    for (guint i = 0; i < G_N_ELEMENTS(platforms); i++) {
        g_autofree char *name =
            g_build_filename(folder, platforms[i], "terraform-provider-pg_v1", NULL);
        g_autofree char *path = g_build_filename(root, name, NULL);
        scratch_write(root, name, "");
        g_chmod(path, 0700);
    }
}

static int set_up(void **state)
{
    Scratch *root = scratch_new();
    g_autofree char *path = g_strdup_printf("%s/none::%s/path", root, root);
    g_setenv("XDG_CACHE_HOME", root, TRUE);
    g_setenv("PULUMI_HOME", root, TRUE);
    g_setenv("BELAY_PLUGIN_PATH", path, TRUE);
    install(root, "path/registry.terraform.io/hashicorp/pg/1.9.0");
    install(root, "path/example.com/hashicorp/pg/1.10.0");
    install(root, "path/example.com/hashicorp/pg/3.0.0-beta1");
    install(root, "belay/plugins/registry.opentofu.org/hashicorp/pg/2.0.0");
    install(root, "belay/plugins/example.com/hashicorp/pg/2.1.0");
    *state = root;
    return 0;
}

static int tear_down(void **state)
{
    scratch_free(*state);
    return 0;
}

static const char *found(const char *name, const char *source, const char *version)
{
    PackageSpec exact;
    g_autoptr(GError) error = NULL;
    g_autofree char *program = tf_locate(&(PackageSpec){name, source, version}, &exact, &error);
    return program ? exact.version : intern(error->message);
}

TEST(the_newest_fit_on_the_path_comes_before_the_cache)
{
    assert_string_equal(found("tf-pg", NULL, NULL), "1.10.0");
    assert_string_equal(found("tf-pg", NULL, "< 1.10"), "1.9.0");
    assert_string_equal(found("tf-pg", NULL, ">= 2"), "2.0.0");
    assert_string_equal(found("tf-pg", NULL, "3.0.0-beta1"), "3.0.0-beta1");
    assert_string_equal(found("tf-db", "registry.opentofu.org/HashiCorp/pg", NULL), "1.9.0");
}

TEST(a_missing_plugin_says_where_it_was_looked_for)
{
    const char *message = found("tf-pg", NULL, "~> 5.0");
    assert_contains(message, "hashicorp/pg ~> 5.0 is not installed; found only");
    assert_contains(message, g_getenv("BELAY_PLUGIN_PATH"));
    assert_contains(message, "belay/plugins");
    assert_contains(found("tf-pg", "../pg", NULL), "is not [HOST/]NAMESPACE/NAME");
    assert_contains(found("tf-pg", NULL, "latest"), "the version \"latest\"");
}

TEST(a_pessimistic_constraint_frees_only_its_last_part)
{
    assert_true(constraint_allows("~> 1.2", "1.9.0"));
    assert_false(constraint_allows("~> 1.2", "2.0.0"));
    assert_true(constraint_allows("~>1.2.3", "1.2.9"));
    assert_false(constraint_allows("~> 1.2.3", "1.3.0"));
    assert_false(constraint_allows(">= 1, != 1.5.0", "1.5.0"));
    assert_true(constraint_allows("v1.5", "1.5.0"));
}

TEST(a_missing_pulumi_package_names_the_alternative)
{
    g_autoptr(Packages) packages = test_packages(*state);
    g_autoptr(GError) error = NULL;
    assert_non_null(packages_get(packages, &(PackageSpec){.name = intern("belay")}, NULL));
    assert_null(packages_get(packages, &(PackageSpec){.name = intern("aws")}, &error));
    assert_contains(error->message, "\"tf-aws\"");
}

static GVariant *count_lessons(gpointer lessons, G_GNUC_UNUSED GCancellable *cancellable,
                               G_GNUC_UNUSED GError **error)
{
    ++*(guint *)lessons;
    return g_variant_ref_sink(g_variant_new_string("a schema of sorts"));
}

static gboolean is_learned_afresh(void)
{
    guint lessons = 0;
    g_autoptr(GVariant) content =
        cache_recall("/bin/sh", &(CacheTopic){"", "s", count_lessons}, &lessons, NULL, NULL);
    assert_string_equal(g_variant_get_string(content, NULL), "a schema of sorts");
    return lessons > 0;
}

TEST(damage_to_any_byte_of_a_cache_is_noticed)
{
    assert_true(is_learned_afresh());
    assert_false(is_learned_afresh());

    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "belay", "schemas", NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    g_autofree char *file = g_build_filename(folder, g_dir_read_name(files), NULL);
    g_autofree char *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents(file, &bytes, &size, NULL));
    for (gsize i = 0; i < size; i++) {
        g_file_set_contents_full(file, bytes, i, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
        assert_true(is_learned_afresh());
        bytes[i] ^= 1;
        g_file_set_contents_full(file, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
        assert_true(is_learned_afresh());
        bytes[i] ^= 1;
    }
}

TEST(a_place_prefers_configuration_and_shows_no_credentials)
{
    g_setenv("PGHOST", "elsewhere", TRUE);
    g_setenv("PGPORT", "6543", TRUE);
    g_autoptr(Value) config = test_value("{'host': 'db', 'url': 'https://me:pw@api/v1?key=1'}");
    g_autofree char *place = provider_place("postgresql", config);
    assert_string_equal(place, "db, port 6543, at https://api/v1");
    assert_null(provider_place("random", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_newest_fit_on_the_path_comes_before_the_cache),
        cmocka_unit_test(a_missing_plugin_says_where_it_was_looked_for),
        cmocka_unit_test(a_pessimistic_constraint_frees_only_its_last_part),
        cmocka_unit_test(a_missing_pulumi_package_names_the_alternative),
        cmocka_unit_test(damage_to_any_byte_of_a_cache_is_noticed),
        cmocka_unit_test(a_place_prefers_configuration_and_shows_no_credentials),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
