#include "tests/unit/ui/console.h"

#include "base/each.h"

#define GENERATED "<!-- The rest is made from ui/commands/table.c. -->\n"

static char *load_keys(Keymap *keymap, const char *content)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "keys.yaml", content);
    g_autofree char *path = g_build_filename(scratch, "keys.yaml", NULL);
    g_autoptr(Diagnostics) mistakes = diagnostics_new();
    keymap_load(keymap, path, mistakes);
    return mistakes->len ? diagnostic_format(mistakes->pdata[0]) : NULL;
}

TEST(the_default_keys_are_real_and_do_not_clash)
{
    g_autoptr(Keymap) keymap = keymap_new();
    g_autoptr(Diagnostics) clashes = diagnostics_new();
    keymap_check(keymap, clashes);
    FOR_EACH (const Diagnostic, clash, clashes)
        fail_msg("%s", clash->message);
    FOR_EACH (const Bound, bound, keymap) {
        g_autofree char *keys = bound_keys(bound, " ");
        assert_string_equal(keys, bound->binding->keys);
    }
}

TEST(a_rebound_key_works_and_shows_in_hints)
{
    g_autoptr(Console) console = console_reviewing();
    assert_null(load_keys(console->keymap, "switch: [ctrl-w, W]\nwhy: 1\ntaint: []\n"));
    assert_contains(console_screen(console), "ctrl-w switch order");
    console_press(console, "s T");
    assert_int_equal(console_count(console, REQUEST_PLAN), 1);
    console_press(console, "W");
    assert_string_equal(console_flags(console), "--create-first db");
}

TEST(mistakes_are_refused_by_line)
{
    static const char *const CASES[][2] = {
        {"undo: u\nswitch: j\n", "keys.yaml:2:1: the key j would mean both switch and down"},
        {"swich: W\n", "did you mean \"switch\""},
        {"switch: hyper-x\n", "keys.yaml:1:9: expected a key"},
        {"switch: {a: b}\n", "expected a key"},
        {"run-all: enter\n", "never runs a plan"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Keymap) keymap = keymap_new();
        g_autofree char *mistake = load_keys(keymap, CASES[i][0]);
        assert_contains(mistake, CASES[i][1]);
    }
}

TEST(the_manual_lists_the_keys_as_they_are)
{
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents("docs/keys.md", &manual, NULL, NULL));
    assert_contains(manual, GENERATED);
    g_autoptr(GString) text = g_string_new_len(manual, strstr(manual, GENERATED) - manual);
    g_string_append(text, GENERATED);
    g_autoptr(Keymap) keymap = keymap_new();
    FOR_EACH (const Bound, bound, keymap) {
        if (bound->binding == bound->group->bindings)
            g_string_append_printf(text, "\n## %s\n\n| Keys | Does | Name |\n|---|---|---|\n",
                                   bound->group->title);
        g_autofree char *keys = bound_keys(bound, "` `");
        g_string_append_printf(text, "| `%s` | %s | `%s` |\n",
                               g_str_equal(keys, "|") ? "\\|" : keys, bound->binding->help,
                               bound->binding->name);
    }
    assert_golden("docs/keys.md", text->str);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_keys_are_real_and_do_not_clash),
        cmocka_unit_test(a_rebound_key_works_and_shows_in_hints),
        cmocka_unit_test(mistakes_are_refused_by_line),
        cmocka_unit_test(the_manual_lists_the_keys_as_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
