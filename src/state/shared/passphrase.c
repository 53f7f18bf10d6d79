#include "state/shared/shared.h"

#include "base/each.h"
#include "state/shared/blob.h"
#include "state/shared/layout.h"

static gboolean is_copy(const Store *store, const char *key)
{
    g_autofree char *checkpoint = g_strdup_printf(CHECKPOINT_KEY, store->project, store->stack);
    if (!g_str_has_prefix(key, checkpoint))
        return blob_is_named(key, ".json") && !blob_is_named(key, ".history.json") &&
               !blob_is_named(key, ".steps.json");
    /* Beside the checkpoint lie its backup, and the copies that Pulumi names by their time. */
    const char *suffix = strrchr(key, '.');
    g_autofree char *original = g_strndup(key, suffix - key);
    return blob_is_named(original, checkpoint) &&
           (g_str_equal(suffix, BACKUP_SUFFIX) ||
            g_regex_match_simple("^\\.\\d{19}$", suffix, G_REGEX_RAW, 0));
}

/* One that has an earlier salt, or is no checkpoint that belay reads, stays as it is. */
static gboolean reencrypt_copy(const Store *store, const char *key, const Cipher *cipher,
                               GError **error)
{
    Bucket *bucket = store->shared->bucket;
    g_autoptr(GBytes) content = bucket_get(bucket, key, error);
    g_autoptr(Checkpoint) copy = content ? checkpoint_parse(key, content, NULL) : NULL;
    if (!copy || !copy->salt || copy->salt != store->cipher.salt)
        return content != NULL;
    if (!checkpoint_reencrypt(copy, store->cipher.vault, cipher, error))
        return FALSE;
    g_autoptr(GBytes) rewritten = checkpoint_format(copy, key, store->project, store->stack, error);
    return rewritten && bucket_put(bucket, key, rewritten, NULL, error);
}

static gboolean reencrypt_copies(const Store *store, const Cipher *cipher, GError **error)
{
    g_autofree char *beside = g_strdup_printf(CHECKPOINT_KEY ".", store->project, store->stack);
    g_autofree char *history = g_strdup_printf(HISTORY_FOLDER, store->project, store->stack);
    g_autofree char *backups = g_strdup_printf(BACKUPS_FOLDER, store->project, store->stack);
    const char *const prefixes[] = {beside, history, backups};
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        g_autoptr(GPtrArray) items = bucket_list(store->shared->bucket, prefixes[i], error);
        if (!items)
            return FALSE;
        FOR_EACH (const BucketItem, item, items) {
            if (is_copy(store, item->key) && !reencrypt_copy(store, item->key, cipher, error))
                return FALSE;
        }
    }
    return TRUE;
}

/* The checkpoint goes last, so that until all is done the old passphrase can try again. */
gboolean shared_change_passphrase(Store *store, const Cipher *cipher, GError **error)
{
    Bucket *bucket = store->shared->bucket;
    if (!shared_fold(store, FALSE, error) || !reencrypt_copies(store, cipher, error))
        return FALSE;
    g_autoptr(Replica) replica = replica_read(bucket, store->project, store->stack, error);
    if (!replica || !checkpoint_reencrypt(replica->state, store->cipher.vault, cipher, error))
        return FALSE;
    g_autoptr(GBytes) content = replica_format(replica, error);
    return content && bucket_put(bucket, replica->key, content, replica->version, error);
}
