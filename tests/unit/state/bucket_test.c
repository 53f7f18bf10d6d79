#include "state/bucket/bucket.h"
#include "tests/support/check.h"

#include <errno.h>
#include <unistd.h>

/* Takes the place of the C library's, and answers as FAT does. */
int link(G_GNUC_UNUSED const char *from, G_GNUC_UNUSED const char *to)
{
    errno = EPERM;
    return -1;
}

TEST(a_folder_without_hard_links_is_told_what_it_lacks)
{
    g_autoptr(Scratch) folder = scratch_new();
    Bucket *bucket = bucket_open("file://.", folder, NULL);
    g_autoptr(GBytes) content = g_bytes_new_static("{}", 2);
    g_autoptr(GError) error = NULL;
    assert_false(bucket_put(bucket, "new.json", content, BUCKET_ABSENT, &error));
    assert_contains(error->message, "needs a file system with hard links");
    assert_null(scratch_read(folder, "new.json"));
    bucket_free(bucket);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_without_hard_links_is_told_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
