#include "tests/support/check.h"

#include "base/value_json.h"

#include <ftw.h>
#include <stdio.h>

/* No test may reach a real registry, however it is started. */
__attribute__((constructor)) static void forbid_downloads(void)
{
    g_setenv("BELAY_PLUGIN_DOWNLOADS", "off", TRUE);
}

static Value *decode_special(const Value *value, G_GNUC_UNUSED gpointer data)
{
    if (g_strcmp0(value_string(value), "?") == 0)
        return value_new_unknown();
    g_autoptr(Value) inner = value_rewrite(value_get(value, "$secret"), decode_special, NULL);
    return value_to_secret(inner);
}

Value *test_value(const char *json)
{
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    g_autoptr(Value) parsed = value_parse(text, NULL);
    if (!parsed)
        fail_msg("not JSON: %s", json);
    return value_rewrite(parsed, decode_special, NULL);
}

static json_t *encode_special(const Value *special, gpointer data, GError **error)
{
    if (!value_is_secret(special))
        return json_string("?");
    g_autoptr(Value) plain = value_to_plain(special);
    return json_pack("{so}", "$secret", value_to_json(plain, encode_special, data, error));
}

void check_value(const Value *actual, const char *json, const char *file, int line)
{
    g_autoptr(Value) expected = test_value(json);
    if (value_identical(actual, expected))
        return;
    g_autoptr(json_t) shown = value_to_json(actual, encode_special, NULL, NULL);
    g_autofree char *text = json_dumps(shown, JSON_ENCODE_ANY);
    print_error("expected %s\n but got %s\n", json, actual ? text : "nothing");
    _fail(file, line);
}

void check_contains(const char *text, const char *part, gboolean wanted, const char *file, int line)
{
    if (text && (strstr(text, part) != NULL) == wanted)
        return;
    print_error("expected %s\"%s\" in:\n%s\n", wanted ? "" : "no ", part, text ? text : "(null)");
    _fail(file, line);
}

void check_no_error(const GError *error, const char *file, int line)
{
    if (!error)
        return;
    print_error("unexpected error: %s\n", error->message);
    _fail(file, line);
}

Scratch *scratch_new(void)
{
    Scratch *scratch = g_dir_make_tmp("belay-test-XXXXXX", NULL);
    assert_non_null(scratch);
    return scratch;
}

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *status,
                      G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

void scratch_free(Scratch *scratch)
{
    nftw(scratch, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
}

void scratch_write(const Scratch *scratch, const char *name, const char *content)
{
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(
        g_file_set_contents_full(path, content, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
}

char *scratch_read(const Scratch *scratch, const char *name)
{
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    char *content = NULL;
    g_file_get_contents(path, &content, NULL, NULL);
    return content;
}
