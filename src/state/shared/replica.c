#include "state/shared/replica.h"

#include "base/each.h"
#include "base/error.h"
#include "base/sha256.h"
#include "state/shared/blob.h"
#include "state/shared/layout.h"
#include "state/shared/salvage.h"

/* A batch's name: the hash of its checkpoint, and its number. */
#define BATCH_PATTERN "^([0-9a-f]{32}|none)-[0-9]+\\.json\\z"

enum {
    READ_ATTEMPTS = 5,
};

void replica_free(Replica *replica)
{
    g_clear_pointer(&replica->state, checkpoint_free);
    g_clear_pointer(&replica->batches, g_ptr_array_unref);
    g_bytes_unref(replica->content);
    value_unref(replica->run);
    value_unref(replica->steps);
    g_free(replica->key);
    g_free(replica->version);
    g_free(replica->base);
    g_free(replica->stamp);
    g_free(replica);
}

/* Of a checkpoint's variants, Pulumi takes the newest. */
static gboolean find_checkpoint(Replica *replica, GError **error)
{
    g_autofree char *plain = g_strdup_printf(CHECKPOINT_KEY, replica->project, replica->stack);
    g_autoptr(GPtrArray) items = bucket_list(replica->bucket, plain, error);
    const BucketItem *newest = NULL;
    FOR_EACH (const BucketItem, item, items) {
        if (blob_is_named(item->key, plain) && (!newest || item->modified >= newest->modified))
            newest = item;
    }
    replica->key = g_strdup(newest ? newest->key : plain);
    replica->version = g_strdup(newest ? newest->version : BUCKET_ABSENT);
    return items != NULL;
}

/* File managers and editors leave files of their own in a folder. */
static GPtrArray *list_batches(const Replica *replica, GError **error)
{
    g_autofree char *folder = g_strdup_printf(JOURNAL_FOLDER, replica->project, replica->stack);
    GPtrArray *items = bucket_list(replica->bucket, folder, error);
    g_autoptr(GRegex) batch_name = g_regex_new(BATCH_PATTERN, G_REGEX_RAW, 0, NULL);
    for (guint i = items ? items->len : 0; i-- > 0;) {
        const BucketItem *item = items->pdata[i];
        if (!g_regex_match(batch_name, item->key + strlen(folder), 0, NULL))
            g_ptr_array_remove_index(items, i);
    }
    return items;
}

/* The journal is listed first: whatever has left it by then is in the checkpoint. */
static Replica *survey(Bucket *bucket, const char *project, const char *stack, GError **error)
{
    g_autoptr(Replica) replica = g_new(Replica, 1);
    *replica = (Replica){.bucket = bucket, .project = project, .stack = stack};
    replica->batches = list_batches(replica, error);
    if (!replica->batches || !find_checkpoint(replica, error))
        return NULL;
    GString *stamp = g_string_new(replica->version);
    FOR_EACH (const BucketItem, batch, replica->batches)
        g_string_append(stamp, batch->version);
    replica->stamp = g_string_free(stamp, FALSE);
    return g_steal_pointer(&replica);
}

static Checkpoint *parse_checkpoint(const Replica *replica, GError **error)
{
    g_autoptr(GError) problem = NULL;
    Checkpoint *state = checkpoint_parse(replica->key, replica->content, &problem);
    if (!state)
        fail(error,
             "%s\nIf it is damaged, move it away, and put in its place a copy of the newest "
             "checkpoint in " HISTORY_FOLDER ", or else of %s" BACKUP_SUFFIX
             ", which is one write behind",
             problem->message, replica->project, replica->stack, replica->key);
    return state;
}

static gboolean read_checkpoint(Replica *replica, GError **error)
{
    if (g_str_equal(replica->version, BUCKET_ABSENT))
        replica->state = checkpoint_new();
    else if ((replica->content = bucket_get(replica->bucket, replica->key, error)))
        replica->state = parse_checkpoint(replica, error);
    g_autofree char *hash = replica->content ? sha256_of(replica->content) : g_strdup("none");
    replica->base =
        g_strdup_printf(JOURNAL_FOLDER "%.32s-", replica->project, replica->stack, hash);
    return replica->state != NULL;
}

static gboolean apply_changes(Checkpoint *state, const Value *batch, GError **error)
{
    const Value *changes = value_get(batch, "changes");
    if (value_kind(changes) != VALUE_LIST)
        return fail(error, "a batch of the journal is malformed");
    for (guint i = 0; i < value_count(changes); i++) {
        const Value *change = value_at(changes, i);
        if (!checkpoint_set(state, blob_int(change, "key"), blob_text(change, "kind"),
                            value_get(change, "body"), error))
            return FALSE;
    }
    if (blob_text(batch, "salt"))
        state->salt = blob_text(batch, "salt");
    return TRUE;
}

static gboolean replay(Replica *replica, const Value *batch, GError **error)
{
    const Value *run = value_get(batch, "run");
    const Value *steps = value_get(batch, "steps");
    if (!replica->run || blob_int(run, "started") != blob_int(replica->run, "started"))
        value_assign(&replica->steps, value_new_list());
    value_assign(&replica->run, value_ref(run));
    for (guint i = 0; i < value_count(steps); i++)
        value_list_take(replica->steps, value_ref(value_at(steps, i)));
    if (value_count(value_get(batch, "changes")) > 0)
        replica->last_change = replica->last_batch;
    return apply_changes(replica->state, batch, error);
}

static gboolean is_folded(const Replica *replica, const char *key)
{
    const char *last = replica->state->includes;
    return last && strncmp(key, last, strlen(replica->base)) == 0 && strcmp(key, last) <= 0;
}

/* Replays the batches that continue some other checkpoint, and never became part of this one. */
static gboolean read_strays(Replica *replica, GError **error)
{
    g_autoptr(Checkpoint) strays = checkpoint_new();
    FOR_EACH (const BucketItem, item, replica->batches) {
        if (g_str_has_prefix(item->key, replica->base) || is_folded(replica, item->key))
            continue;
        g_autoptr(Value) batch = blob_get(replica->bucket, item->key, error);
        if (!batch || !apply_changes(strays, batch, error))
            return FALSE;
    }
    replica->salvaged = salvage_creates(replica->state, strays);
    return TRUE;
}

static gboolean read_journal(Replica *replica, GError **error)
{
    FOR_EACH (const BucketItem, item, replica->batches) {
        if (!g_str_has_prefix(item->key, replica->base))
            continue;
        replica->last_batch = g_ascii_strtoull(item->key + strlen(replica->base), NULL, 10);
        g_autoptr(Value) batch = blob_get(replica->bucket, item->key, error);
        if (!batch || !replay(replica, batch, error))
            return FALSE;
    }
    return TRUE;
}

/* With no error, NULL means that the bucket still matches `known_stamp`. */
static Replica *read_if_changed(Bucket *bucket, const char *project, const char *stack,
                                const char *known_stamp, GError **error)
{
    for (guint attempt = 1;; attempt++) {
        g_autoptr(Replica) replica = survey(bucket, project, stack, error);
        if (!replica || g_strcmp0(replica->stamp, known_stamp) == 0)
            return NULL;
        g_autoptr(GError) problem = NULL;
        if (read_checkpoint(replica, &problem) && read_strays(replica, &problem) &&
            read_journal(replica, &problem))
            return g_steal_pointer(&replica);
        /* What was listed is gone if a run has ended meanwhile. */
        if (!bucket_lacks(problem) || attempt == READ_ATTEMPTS) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return NULL;
        }
    }
}

Replica *replica_read(Bucket *bucket, const char *project, const char *stack, GError **error)
{
    return read_if_changed(bucket, project, stack, NULL, error);
}

gboolean replica_refresh(Replica **replica, GError **error)
{
    Replica *old = *replica;
    GError *problem = NULL;
    Replica *fresh = read_if_changed(old->bucket, old->project, old->stack, old->stamp, &problem);
    if (problem) {
        g_propagate_error(error, problem);
        return FALSE;
    }
    if (fresh) {
        *replica = fresh;
        replica_free(old);
    }
    return TRUE;
}

gboolean replica_is_ahead(const Replica *replica)
{
    return replica->last_change > 0 || replica->salvaged > 0;
}

char *replica_revision(const Replica *replica)
{
    if (!replica_is_ahead(replica) && checkpoint_last_key(replica->state) == 0)
        return g_strdup(EMPTY_REVISION);
    return g_strdup_printf("%s%u-%u", strrchr(replica->base, '/') + 1, replica->last_change,
                           replica->salvaged);
}

static char *last_batch_key(const Replica *replica)
{
    return g_strdup_printf("%s%08u.json", replica->base, replica->last_batch);
}

gboolean replica_append(Replica *replica, const Value *batch, GError **error)
{
    /* A write that failed may yet have landed, so its number is not used again. */
    replica->last_batch++;
    g_clear_pointer(&replica->stamp, g_free);
    BucketItem *item = bucket_item_new(last_batch_key(replica), NULL, 0);
    g_ptr_array_add(replica->batches, item);
    return blob_put(replica->bucket, item->key, batch, BUCKET_ABSENT, error) &&
           replay(replica, batch, error);
}

GBytes *replica_format(Replica *replica, GError **error)
{
    g_autofree char *last = last_batch_key(replica);
    Checkpoint state = *replica->state;
    state.includes = last;
    return checkpoint_format(&state, replica->key, replica->project, replica->stack, error);
}

gboolean replica_back_up(const Replica *replica, GError **error)
{
    g_autofree char *key = g_strconcat(replica->key, BACKUP_SUFFIX, NULL);
    return !replica->content || bucket_put(replica->bucket, key, replica->content, NULL, error);
}

gboolean replica_settle(Replica *replica, GBytes *content, GError **error)
{
    g_clear_pointer(&replica->stamp, g_free);
    if (content && !replica_back_up(replica, error))
        return FALSE;
    if (content && !bucket_put(replica->bucket, replica->key, content, replica->version, error))
        return FALSE;
    return bucket_remove_items(replica->bucket, replica->batches, error);
}
