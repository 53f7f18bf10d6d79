#include "tests/support/scratch.h"

#include "tests/support/check.h"

#include <ftw.h>
#include <stdio.h>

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
