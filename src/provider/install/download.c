#include "provider/install/download.h"

#include "base/error.h"
#include "base/value_json.h"
#include "provider/install/digest.h"
#include "provider/install/lockfile.h"
#include "provider/install/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <unistd.h>

#define RECEIPT ".belay-receipt.json"
#define TURN_POLL (50 * G_TIME_SPAN_MILLISECOND)

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static gboolean fetch_archive(const Fetcher *fetcher, const Release *release, const char *path,
                              GError **error)
{
    g_autoptr(GError) first = NULL;
    if (!release->urls[1])
        return fetch_file(fetcher, release->urls[0], path, error);
    if (fetch_file(fetcher, release->urls[0], path, &first) ||
        fetch_file(fetcher, release->urls[1], path, error))
        return TRUE;
    g_prefix_error(error, "%s\n", first->message);
    return FALSE;
}

static gboolean check_hash(const char *actual, const char *expected, const char *authority,
                           GError **error)
{
    return !expected || g_str_equal(actual, expected) ||
           fail(error, "the archive's SHA-256 is %s, but %s says %s", actual, authority, expected);
}

static gboolean write_receipt(const char *folder, const Release *release, const char *hash,
                              GError **error)
{
    g_autoptr(Value) archives = value_copy(release->archives);
    value_map_take(archives, PLUGIN_PLATFORM, value_new_string(hash));
    g_autofree char *text = value_dump(archives);
    g_autofree char *path = g_build_filename(folder, RECEIPT, NULL);
    return g_file_set_contents(path, text, -1, error);
}

static gboolean install(const Fetcher *fetcher, const Release *release, const char *locked,
                        const char *staging, GError **error)
{
    g_autofree char *archive = g_build_filename(staging, "archive", NULL);
    g_autofree char *content = g_build_filename(staging, "content", NULL);
    if (g_mkdir_with_parents(content, 0755) != 0)
        return fail(error, "cannot make %s: %s", content, g_strerror(errno));
    if (!fetch_archive(fetcher, release, archive, error))
        return FALSE;

    const char *published = value_string(value_get(release->archives, PLUGIN_PLATFORM));
    g_autofree char *hash = digest_file(archive, error);
    if (!hash || !check_hash(hash, locked, LOCKFILE_NAME, error) ||
        !check_hash(hash, published, "its publisher", error) ||
        !unpack(archive, content, release->program, fetcher->cancellable, error) ||
        !write_receipt(content, release, hash, error))
        return FALSE;
    remove_tree(release->folder);
    return rename(content, release->folder) == 0 ||
           fail(error, "cannot make %s: %s", release->folder, g_strerror(errno));
}

static gboolean has_program(const Release *release)
{
    g_autoptr(GDir) files = g_dir_open(release->folder, 0, NULL);
    for (const char *file; files && (file = g_dir_read_name(files));)
        if (g_str_has_prefix(file, release->program))
            return TRUE;
    return FALSE;
}

/* Pulumi marks a folder that it has not finished with FOLDER.partial. */
static gboolean install_if_absent(const Fetcher *fetcher, const Release *release,
                                  const char *locked, GError **error)
{
    g_autofree char *partial = g_strconcat(release->folder, ".partial", NULL);
    if (has_program(release) && !g_file_test(partial, G_FILE_TEST_EXISTS))
        return TRUE;

    /* One name for every attempt, so that each clears up after any that was killed. */
    g_autofree char *parent = g_path_get_dirname(release->folder);
    g_autofree char *staging =
        g_strdup_printf("%s/.staging-%s", parent, release->folder + strlen(parent) + 1);
    remove_tree(staging);
    gboolean ok = install(fetcher, release, locked, staging, error);
    remove_tree(staging);
    if (ok)
        unlink(partial);
    return ok;
}

static gboolean await_turn(int turn, GCancellable *cancellable, GError **error)
{
    while (flock(turn, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return fail(error, "cannot lock the plugin's folder: %s", g_strerror(errno));
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        g_usleep(TURN_POLL);
    }
    return TRUE;
}

gboolean download_release(const Fetcher *fetcher, const Release *release, const char *locked,
                          GError **error)
{
    g_autofree char *parent = g_path_get_dirname(release->folder);
    g_autofree char *guard = g_strconcat(release->folder, ".lock", NULL); /* As Pulumi has it. */
    int turn = g_mkdir_with_parents(parent, 0700) == 0
                   ? open(guard, O_RDWR | O_CREAT | O_CLOEXEC, 0600)
                   : -1;
    if (turn < 0)
        return fail(error, "cannot write in %s: %s", parent, g_strerror(errno));
    gboolean ok = await_turn(turn, fetcher->cancellable, error) &&
                  install_if_absent(fetcher, release, locked, error);
    flock(turn, LOCK_UN);
    close(turn);
    return ok;
}

Value *download_receipt(const char *program)
{
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *path = g_build_filename(folder, RECEIPT, NULL);
    g_autofree char *text = NULL;
    g_autoptr(Value) archives =
        g_file_get_contents(path, &text, NULL, NULL) ? value_parse(text, NULL) : NULL;
    if (value_kind(archives) != VALUE_MAP)
        return NULL;
    Value *pin = value_new_map();
    value_map_take(pin, PIN_ARCHIVES, g_steal_pointer(&archives));
    return pin;
}
