#include "state/shared/claim.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "net/backoff.h"
#include "state/deployment/format.h"
#include "state/shared/blob.h"
#include "state/shared/layout.h"

#include <errno.h>
#include <signal.h>

enum {
    RACE_ATTEMPTS = 10,
};

struct Claim {
    Bucket *bucket;
    char *folder, *key;
    char *machine;     /* Stands for the set of processes that this one can see; may be NULL. */
    GPtrArray *others; /* BucketItem: the other locks, at the last look. */
};

static char *identify_machine(void)
{
    g_autofree char *boot = NULL;
    g_autofree char *pid_namespace = g_file_read_link("/proc/self/ns/pid", NULL);
    if (!pid_namespace ||
        !g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
        return NULL;
    return g_strjoin(" ", g_get_host_name(), g_strstrip(boot), pid_namespace, NULL);
}

Claim *claim_new(Bucket *bucket, const char *project, const char *stack)
{
    g_autofree char *id = g_uuid_string_random();
    Claim *claim = g_new0(Claim, 1);
    claim->bucket = bucket;
    claim->folder = g_strdup_printf(LOCKS_FOLDER, project, stack);
    claim->key = g_strconcat(claim->folder, id, ".json", NULL);
    claim->machine = identify_machine();
    return claim;
}

void claim_free(Claim *claim)
{
    g_clear_pointer(&claim->others, g_ptr_array_unref);
    g_free(claim->machine);
    g_free(claim->key);
    g_free(claim->folder);
    g_free(claim);
}

static gboolean list_others(Claim *claim, GError **error)
{
    g_clear_pointer(&claim->others, g_ptr_array_unref);
    claim->others = bucket_list(claim->bucket, claim->folder, error);
    FOR_EACH (const BucketItem, item, claim->others) {
        if (g_str_equal(item->key, claim->key)) {
            g_ptr_array_remove_index(claim->others, item_index);
            break;
        }
    }
    return claim->others != NULL;
}

static gboolean has_died(const Claim *claim, const Value *lock)
{
    pid_t pid = (pid_t)blob_int(lock, "pid");
    return claim->machine && g_strcmp0(blob_text(lock, "belayMachine"), claim->machine) == 0 &&
           pid > 0 && kill(pid, 0) != 0 && errno == ESRCH;
}

static char *describe(const Value *lock, const char *key)
{
    const char *user = blob_text(lock, "username");
    const char *host = blob_text(lock, "hostname");
    const char *since = blob_text(lock, "timestamp");
    g_autofree char *text = user && host && since
                                ? g_strdup_printf("%s@%s (pid %d) since %s", user, host,
                                                  (int)blob_int(lock, "pid"), since)
                                : g_strdup_printf("whoever wrote %s", key);
    return text_printable(text);
}

/* `*out_holder` stays NULL if no other lock counts. */
static gboolean find_holder(Claim *claim, char **out_holder, GError **error)
{
    if (!list_others(claim, error))
        return FALSE;
    FOR_EACH (const BucketItem, item, claim->others) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(Value) lock = blob_get(claim->bucket, item->key, &problem);
        if (!bucket_lacks(problem) && !has_died(claim, lock)) {
            *out_holder = describe(lock, item->key);
            break;
        }
    }
    return TRUE;
}

char *claim_holder(Claim *claim)
{
    char *holder = NULL;
    find_holder(claim, &holder, NULL);
    return holder;
}

static gboolean write_own(Claim *claim, GError **error)
{
    g_autoptr(Value) lock = value_new_map();
    blob_set_int(lock, "pid", getpid());
    blob_set_text(lock, "username", g_get_user_name());
    blob_set_text(lock, "hostname", g_get_host_name());
    blob_set_text(lock, "belayMachine", claim->machine);
    value_map_take(lock, "timestamp", deployment_now());
    return blob_put(claim->bucket, claim->key, lock, NULL, error);
}

gboolean claim_stake(Claim *claim, GError **error)
{
    return list_others(claim, error) && write_own(claim, error);
}

static gboolean refuse(const char *holder, GError **error)
{
    return fail_with(error, BELAY_ERROR_LOCKED,
                     "the stack is locked by %s; if that process is gone, `belay stack unlock` "
                     "recovers what it did and frees the stack",
                     holder);
}

/* Racers that see each other all withdraw, and come back at random times. Whoever finds a lock
 * before writing gives up: its writer either holds the stack or will come back. */
gboolean claim_acquire(Claim *claim, GError **error)
{
    for (guint attempt = 1;; attempt++) {
        g_autofree char *holder = NULL;
        if (!find_holder(claim, &holder, error))
            return FALSE;
        if (holder)
            return refuse(holder, error);
        gboolean looked = write_own(claim, error) && find_holder(claim, &holder, error);
        if (looked && !holder)
            return TRUE;
        if (!claim_release(claim, looked ? error : NULL) || !looked)
            return FALSE;
        if (attempt == RACE_ATTEMPTS)
            return refuse(holder, error);
        backoff_wait(attempt, NULL);
    }
}

gboolean claim_evict(Claim *claim, GError **error)
{
    return bucket_remove_items(claim->bucket, claim->others, error);
}

gboolean claim_release(Claim *claim, GError **error)
{
    return bucket_remove(claim->bucket, claim->key, error);
}

gboolean claim_check(Claim *claim, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) lock = bucket_get(claim->bucket, claim->key, &problem);
    if (bucket_lacks(problem))
        return fail_with(error, BELAY_ERROR_LOCKED, "the stack's lock was broken");
    if (!lock)
        g_propagate_error(error, g_steal_pointer(&problem));
    return lock != NULL;
}
