#include "provider/builtin/mode.h"
#include "tests/unit/provider/builtin_rig.h"

#include <sys/stat.h>

#define FILE_TYPE "belay:local:File"
#define DIRECTORY_TYPE "belay:local:Directory"
#define SHA256_OF_ABC "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

/* -1 if there is no such file. */
static int mode_of(const Rig *rig, const char *name)
{
    g_autofree char *path = g_build_filename(rig->scratch, name, NULL);
    struct stat status;
    return lstat(path, &status) == 0 ? (int)(status.st_mode & ALLPERMS) : -1;
}

TEST(a_file_is_created_updated_and_deleted_without_litter)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': 'a', 'content': 'abc', 'mode': 664}"));
    assert_value(rig->proposal.outputs,
                 "{'path': 'a', 'content': 'abc', 'mode': '0664', 'sha256': '" SHA256_OF_ABC "'}");
    assert_int_equal(mode_of(rig, "a"), 0664);
    assert_true(rig_up(rig, "{'path': 'a', 'content': 42}"));
    assert_file(rig, "a", "42");
    assert_int_equal(mode_of(rig, "a"), 0664);
    assert_true(rig_shell(rig, "test \"$(ls -A)\" = a"));
    assert_true(rig_delete(rig));
    assert_true(rig_shell(rig, "test -z \"$(ls -A)\""));
}

TEST(an_update_never_shows_a_reader_half_a_file)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': 'a', 'content': 'old'}"));
    assert_true(rig_shell(rig, "ln a held"));
    assert_true(rig_up(rig, "{'path': 'a', 'content': 'new'}"));
    assert_file(rig, "held", "old");
    assert_file(rig, "a", "new");
}

TEST(a_create_neither_overwrites_nor_follows_a_link)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_shell(rig, "printf mine > a && ln -s nowhere b"));
    assert_false(rig_up(rig, "{'path': 'a', 'content': 'x'}"));
    assert_contains(rig->error->message, "\"a\" already exists");
    assert_file(rig, "a", "mine");
    assert_false(rig_up(rig, "{'path': 'b', 'content': 'x'}"));
    assert_int_equal(mode_of(rig, "nowhere"), -1);
}

TEST(a_link_in_a_files_place_is_left_alone)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': 'a', 'content': 'x'}"));
    assert_true(rig_shell(rig, "printf mine > other && ln -sf other a"));
    assert_false(rig_up(rig, "{'path': 'a', 'content': 'y'}"));
    assert_true(rig_delete(rig));
    assert_contains(rig->complaints->str, "is not a regular file");
    assert_file(rig, "a", "mine");
}

TEST(each_bad_input_gets_a_complaint_with_its_path)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_false(rig_plan(rig, "{'contnet': 'x', 'content': 1.5, 'mode': 'rw'}"));
    assert_contains(rig->complaints->str, "path: path is required");
    assert_contains(rig->complaints->str, "content: content must be a string");
    assert_contains(rig->complaints->str, "mode: mode must be octal");
    assert_contains(rig->complaints->str, "did you mean \"content\"");
    assert_contains(rig->error->message, "path is required");
}

TEST(modes_are_read_as_they_were_meant_or_refused)
{
    static const struct {
        const char *json;
        mode_t mode;
    } cases[] = {
        {"'0644'", 0644}, {"'644'", 0644}, {"'0o644'", 0644}, {"'420'", 0420}, {"644", 0644},
        {"420", 0644},    {"600", 0600},   {"384", 0600},     {"755", 0755},   {"493", 0755},
        {"400", 0400},    {"256", 0400},   {"440", 0440},     {"444", 0444},   {"416", 0640},
        {"1777", 01777},  {"2775", 02775}, {"0", 0},          {"500", 1},      {"511", 1},
        {"-644", 1},      {"'888'", 1},    {"'17777'", 1},    {"6.5", 1},      {"''", 1},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Value) value = test_value(cases[i].json);
        assert_int_equal(mode_or(value, 1), cases[i].mode);
    }
}

TEST(a_number_never_stands_for_two_usual_modes)
{
    static const mode_t owners[] = {0400, 0500, 0600, 0700}, others[] = {0, 04, 05, 06, 07};
    for (gsize i = 0; i < 4 * 5 * 5; i++) {
        mode_t group = others[i / 4 % 5] & owners[i % 4] >> 6;
        mode_t mode = owners[i % 4] | group << 3 | (others[i / 20] & group);
        g_autoptr(Value) as_bits = value_new_int(mode);
        g_autofree char *digits = g_strdup_printf("%o", mode);
        g_autoptr(Value) as_digits = test_value(digits);
        assert_int_equal(mode_or(as_bits, mode), mode);
        assert_int_equal(mode_or(as_digits, mode), mode);
    }
}

TEST(unknown_inputs_make_a_change_and_unknown_outputs)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': 'a', 'content': 'abc'}"));
    assert_true(rig_plan(rig, "{'path': 'a', 'content': '?', 'mode': '?'}"));
    assert_true(rig->proposal.changed);
    assert_null(rig->proposal.replace_paths);
    assert_value(value_get(rig->proposal.outputs, "sha256"), "'?'");
    assert_true(rig_plan(rig, "{'path': '?', 'content': 'abc'}"));
    assert_string_equal(rig->proposal.replace_paths->pdata[0], "path");
}

TEST(another_spelling_of_the_path_is_no_replace)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': './x/../a', 'content': 'abc'}"));
    assert_string_equal(rig->object.id, "a");
    assert_true(rig_up(rig, "{'path': 'a', 'content': 'abc'}"));
    assert_true(rig_plan(rig, "{'path': 'b', 'content': 'abc'}"));
    assert_non_null(rig->proposal.replace_paths);
}

TEST(a_read_finds_drift_but_not_in_an_unset_mode)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': 'a'}"));
    assert_true(rig_shell(rig, "chmod 611 a") && rig_refresh(rig));
    assert_true(rig_plan(rig, "{'path': 'a'}"));
    assert_false(rig->proposal.changed);

    assert_true(rig_up(rig, "{'path': 'a', 'mode': '644'}"));
    assert_true(rig_shell(rig, "printf abc > a && chmod 600 a") && rig_refresh(rig));
    assert_value(rig->object.inputs, "{'path': 'a', 'content': 'abc', 'mode': '0600'}");
    assert_value(rig_output(rig, "sha256"), "'" SHA256_OF_ABC "'");

    assert_true(rig_shell(rig, "rm a") && rig_refresh(rig));
    assert_null(rig->object.id);
}

TEST(content_that_is_not_text_or_is_huge_is_measured_and_repaired)
{
    static const char *const damage[] = {"printf '\\377\\0' > a", "yes | head -c 5000000 > a"};
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': 'a', 'content': 'abc'}"));
    for (gsize i = 0; i < G_N_ELEMENTS(damage); i++) {
        assert_true(rig_shell(rig, damage[i]) && rig_refresh(rig));
        assert_int_equal(value_int(value_get(rig_output(rig, "content"), "bytes")),
                         i ? 5000000 : 2);
        assert_true(rig_up(rig, "{'path': 'a', 'content': 'abc'}"));
        assert_file(rig, "a", "abc");
    }
}

TEST(secret_content_is_private_and_stays_secret_when_it_drifts)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': 'a', 'content': {'$secret': 'first'}}"));
    assert_int_equal(mode_of(rig, "a"), 0600);
    assert_true(value_is_secret(value_get(rig->proposal.outputs, "sha256")));
    assert_true(rig_shell(rig, "printf second > a") && rig_refresh(rig));
    assert_true(value_is_secret(value_get(rig->object.inputs, "content")));
    assert_true(value_is_secret(rig_output(rig, "content")));
    assert_true(value_is_secret(rig_output(rig, "sha256")));
}

TEST(content_that_turns_secret_becomes_private)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': 'a', 'content': 'token'}"));
    assert_true(rig_up(rig, "{'path': 'a', 'content': {'$secret': 'token'}}"));
    assert_true(rig->proposal.changed);
    assert_int_equal(mode_of(rig, "a"), 0600);
}

TEST(a_secret_path_stays_out_of_the_id)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_up(rig, "{'path': {'$secret': 'hidden'}}") && rig_refresh(rig));
    assert_lacks(rig->object.id, "hidden");
}

TEST(a_file_is_imported_by_path_and_adopted_with_hints)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_shell(rig, "printf abc > a && chmod 640 a"));
    assert_true(rig_import(rig, "a", NULL));
    assert_value(rig->object.inputs, "{'path': 'a', 'content': 'abc'}");
    assert_true(rig_import(rig, "a", "{'path': './a', 'content': 'abc', 'mode': 640}"));
    assert_true(rig_plan(rig, "{'path': './a', 'content': 'abc', 'mode': 640}"));
    assert_false(rig->proposal.changed);
    assert_true(rig_import(rig, "missing", "{'path': 'a'}"));
    assert_null(rig->object.id);
}

TEST(missing_folders_are_made_and_go_with_the_last_file)
{
    g_autoptr(Rig) rig = rig_new(FILE_TYPE);
    assert_true(rig_shell(rig, "mkdir mine"));
    assert_true(rig_up(rig, "{'path': 'mine/x/y/a'}"));
    assert_file(rig, "mine/x/y/a", "");
    assert_true(rig_shell(rig, "rm mine/x/y/a") && rig_delete(rig));
    assert_int_equal(mode_of(rig, "mine/x"), -1);
    assert_int_not_equal(mode_of(rig, "mine"), -1);
}

TEST(a_directory_is_deleted_only_when_empty)
{
    g_autoptr(Rig) rig = rig_new(DIRECTORY_TYPE);
    assert_true(rig_up(rig, "{'path': 'd', 'mode': '0777'}"));
    assert_int_equal(mode_of(rig, "d"), 0777);
    assert_true(rig_shell(rig, "touch d/notes && chmod 700 d") && rig_refresh(rig));
    assert_value(rig->object.outputs, "{'path': 'd', 'mode': '0700'}");
    assert_false(rig_delete(rig));
    assert_contains(rig->error->message, "holds \"notes\"");
    assert_true(rig_shell(rig, "rm d/notes") && rig_delete(rig));
    assert_int_equal(mode_of(rig, "d"), -1);
}

TEST(a_folder_that_was_already_there_is_neither_changed_nor_deleted)
{
    g_autoptr(Rig) rig = rig_new(DIRECTORY_TYPE);
    assert_true(rig_shell(rig, "mkdir -m 755 d && touch f"));
    assert_false(rig_up(rig, "{'path': 'f'}"));
    assert_false(rig_up(rig, "{'path': 'd', 'mode': '0700'}"));
    assert_true(rig_up(rig, "{'path': 'd'}") && rig_refresh(rig) && rig_delete(rig));
    assert_int_equal(mode_of(rig, "d"), 0755);
    assert_true(rig_import(rig, "d", NULL) && rig_delete(rig));
    assert_int_equal(mode_of(rig, "d"), -1);
}

TEST(a_directory_takes_over_a_folder_that_was_made_on_the_way)
{
    g_autoptr(Rig) rig = rig_new(DIRECTORY_TYPE);
    assert_true(rig_up(rig, "{'path': 'outer/inner'}"));
    object_assign(&rig->object, &(Object){0});
    assert_true(rig_up(rig, "{'path': 'outer', 'mode': '0700'}"));
    assert_true(rig_import(rig, "outer/inner", NULL) && rig_delete(rig));
    assert_int_equal(mode_of(rig, "outer"), 0700);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_created_updated_and_deleted_without_litter),
        cmocka_unit_test(an_update_never_shows_a_reader_half_a_file),
        cmocka_unit_test(a_create_neither_overwrites_nor_follows_a_link),
        cmocka_unit_test(a_link_in_a_files_place_is_left_alone),
        cmocka_unit_test(each_bad_input_gets_a_complaint_with_its_path),
        cmocka_unit_test(modes_are_read_as_they_were_meant_or_refused),
        cmocka_unit_test(a_number_never_stands_for_two_usual_modes),
        cmocka_unit_test(unknown_inputs_make_a_change_and_unknown_outputs),
        cmocka_unit_test(another_spelling_of_the_path_is_no_replace),
        cmocka_unit_test(a_read_finds_drift_but_not_in_an_unset_mode),
        cmocka_unit_test(content_that_is_not_text_or_is_huge_is_measured_and_repaired),
        cmocka_unit_test(secret_content_is_private_and_stays_secret_when_it_drifts),
        cmocka_unit_test(content_that_turns_secret_becomes_private),
        cmocka_unit_test(a_secret_path_stays_out_of_the_id),
        cmocka_unit_test(a_file_is_imported_by_path_and_adopted_with_hints),
        cmocka_unit_test(missing_folders_are_made_and_go_with_the_last_file),
        cmocka_unit_test(a_directory_is_deleted_only_when_empty),
        cmocka_unit_test(a_folder_that_was_already_there_is_neither_changed_nor_deleted),
        cmocka_unit_test(a_directory_takes_over_a_folder_that_was_made_on_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
