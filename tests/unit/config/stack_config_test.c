#include "tests/support/check.h"

#include "config/stack_config.h"

#define HEADER "name: shop\nruntime: yaml\n"

static StackConfig *load(const Scratch *scratch, Diagnostics *diagnostics)
{
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    g_autoptr(Project) project = project_find(scratch, diagnostics ? diagnostics : ignored);
    return project ? stack_config_load(project, "dev", diagnostics ? diagnostics : ignored) : NULL;
}

static void assert_refused(const char *project, const char *stack, const char *message)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "Pulumi.yaml", project);
    scratch_write(scratch, "Pulumi.dev.yaml", stack);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    assert_null(load(scratch, diagnostics));
    g_autofree char *first = diagnostic_format(diagnostics->pdata[0]);
    assert_contains(first, message);
}

static void assert_config(const StackConfig *config, const char *key, Vault *vault,
                          const char *json)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) value = stack_config_value(config, key, vault, &error);
    assert_no_error(error);
    assert_value(value, json);
}

TEST(a_project_is_found_from_below)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "Pulumi.yml",
                  "name: shop\nruntime: {name: yaml}\nbackend: {url: 'file://x'}\n"
                  "packages: {tf-aws: {version: 6.10}, tf-pg: cyrilgdn/postgresql@1.2.3}");
    scratch_write(scratch, "a/b/file", "");
    g_autofree char *below = g_build_filename(scratch, "a", "b", NULL);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Project) project = project_find(below, diagnostics);

    assert_string_equal(project->directory, scratch);
    assert_string_equal(project->runtime, "yaml");
    assert_string_equal(project->backend_url, "file://x");
    assert_string_equal(project_package(project, "tf-aws")->version, "6.10");
    assert_string_equal(project_package(project, "tf-pg")->source, "cyrilgdn/postgresql");

    g_autoptr(Project) same = project_reload(project, diagnostics);
    assert_ptr_equal(same, project);
    scratch_write(scratch, "Pulumi.yml", "name: mall\nruntime: yaml");
    g_autoptr(Project) changed = project_reload(project, diagnostics);
    assert_string_equal(changed->name, "mall");
}

TEST(bad_settings_are_explained)
{
    assert_refused("runtime: yaml", "", "needs a name");
    assert_refused("name: ../x\nruntime: yaml", "", "Pulumi.yaml:1:7: a project's name");
    assert_refused("name: x", "", "needs a runtime");
    assert_refused(HEADER, "confg: {}", "did you mean \"config\"");
    assert_refused(HEADER, "config: {a: 1, shop:a: 2}", "set twice");
    assert_refused(HEADER, "secretsprovider: awskms://alias/k", "awskms is not supported");
    assert_refused(HEADER, "environment: [shared]", "ESC environments");
}

TEST(the_stack_overrides_the_project)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "Pulumi.yaml",
                  HEADER "stackConfigDir: stacks\n"
                         "config: {a: {default: 1}, b: 2, belay:theme: {value: light}}");
    scratch_write(scratch, "stacks/Pulumi.dev.yaml", "config:\n  shop:a: [x, {secure: abc}]");
    g_autoptr(StackConfig) config = load(scratch, NULL);

    assert_config(config, "a", NULL, "['x', {'$secret': '?'}]");
    assert_config(config, "shop:b", NULL, "2");
    assert_string_equal(stack_config_text(config, "belay:theme"), "light");
    assert_string_equal(stack_config_node(config, "a")->position.file, "stacks/Pulumi.dev.yaml");
}

TEST(secrets_survive_a_change_of_passphrase)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "Pulumi.yaml", HEADER);
    scratch_write(scratch, "Pulumi.dev.yaml", "# mine\n");
    g_autoptr(Vault) old = vault_new();
    g_autoptr(Vault) new = vault_new();
    vault_set_passphrase(old, "old");
    vault_set_passphrase(new, "new");
    g_autofree char *old_salt = vault_make_salt(old, NULL);
    g_autofree char *new_salt = vault_make_salt(new, NULL);
    g_autoptr(Value) secret = test_value("{'$secret': 'hunter2'}");
    g_autoptr(Path) inner = path_parse("users[0].password", NULL);

    g_autoptr(StackConfig) config = load(scratch, NULL);
    assert_true(stack_config_set_salt(config, old_salt, NULL));
    assert_true(stack_config_set(config, "db", inner, secret, old, NULL));
    assert_true(stack_config_reencrypt(config, old, new, new_salt, NULL));
    assert_true(stack_config_save(config, NULL));

    g_autofree char *text = scratch_read(scratch, "Pulumi.dev.yaml");
    assert_contains(text, "# mine\n");
    assert_lacks(text, "hunter2");
    g_autoptr(StackConfig) again = load(scratch, NULL);
    assert_string_equal(stack_config_salt(again), new_salt);
    assert_config(again, "db", new, "{'users': [{'password': {'$secret': 'hunter2'}}]}");
}

TEST(a_save_never_overwrites_another_edit)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "Pulumi.yaml", HEADER);
    g_autoptr(StackConfig) config = load(scratch, NULL);
    g_autoptr(Value) value = value_new_int(1);
    assert_true(stack_config_set(config, "a", NULL, value, NULL, NULL));
    scratch_write(scratch, "Pulumi.dev.yaml", "config: {b: 2}");

    g_autoptr(GError) error = NULL;
    assert_false(stack_config_save(config, &error));
    assert_contains(error->message, "changed meanwhile");
    g_autofree char *text = scratch_read(scratch, "Pulumi.dev.yaml");
    assert_string_equal(text, "config: {b: 2}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_project_is_found_from_below),
        cmocka_unit_test(bad_settings_are_explained),
        cmocka_unit_test(the_stack_overrides_the_project),
        cmocka_unit_test(secrets_survive_a_change_of_passphrase),
        cmocka_unit_test(a_save_never_overwrites_another_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
