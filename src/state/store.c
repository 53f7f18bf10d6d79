/* What every kind of store does alike. */
#include "state/store_private.h"

#include "base/error.h"
#include "base/intern.h"
#include "state/entry_format.h"

gboolean store_blame(const Store *store, const char *verb, GError **error)
{
    if (error && !g_error_matches(*error, BELAY_ERROR, BELAY_ERROR_PASSPHRASE) &&
        !g_error_matches(*error, BELAY_ERROR, BELAY_ERROR_LOCKED))
        g_prefix_error(error, "cannot %s %s: ", verb, store->location);
    return FALSE;
}

void store_notify(Store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(store->notice);
    store->notice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

gboolean store_check_locked(const Store *store, GError **error)
{
    return store->locked || fail(error, "the stack must be locked before it is changed");
}

static void change_clear(gpointer data)
{
    g_clear_pointer(&((RecordChange *)data)->body, value_unref);
}

Store *store_open(const StoreOptions *options, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    store->directory = g_strdup(options->project_directory);
    store->project = intern(options->project);
    store->stack = intern(options->stack);
    store->user = g_strconcat(g_get_user_name(), "@", g_get_host_name(), NULL);
    store->cipher.vault = options->vault;
    store->offered_salt = intern(options->salt);
    store->changes = g_array_new(FALSE, FALSE, sizeof(RecordChange));
    g_array_set_clear_func(store->changes, change_clear);
    store->steps = g_array_new(FALSE, FALSE, sizeof(StepRecord));
    /* Either way this tries the backend, and learns the salt. */
    gboolean attached = options->backend ? shared_attach(store, options->backend, error)
                                         : local_attach(store, error);
    return attached ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store)
{
    store_unlock(store);
    if (store->class)
        store->class->finalize(store);
    g_clear_pointer(&store->expectations, g_hash_table_unref);
    g_array_unref(store->changes);
    g_array_unref(store->steps);
    g_free(store->notice);
    g_free(store->user);
    g_free(store->directory);
    g_free(store);
}

const char *store_location(Store *store)
{
    return store->location;
}

const char *store_salt(Store *store)
{
    return store->cipher.salt ? store->cipher.salt : store->offered_salt;
}

char *store_notice(Store *store)
{
    return g_steal_pointer(&store->notice);
}

char *store_revision(Store *store, GError **error)
{
    char *revision = store->class->revision(store, error);
    if (!revision)
        store_blame(store, "read", error);
    return revision;
}

Snapshot *store_read(Store *store, const char *project, const char *stack, gint64 number,
                     GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_new();
    Reading reading = {store, intern(project), intern(stack), number, snapshot};
    if (!store->class->read(&reading, error)) {
        store_blame(store, "read", error);
        return NULL;
    }
    snapshot_sort(snapshot);
    return g_steal_pointer(&snapshot);
}

gboolean reading_add(const Reading *reading, const RecordChange *record, GError **error)
{
    if (g_strcmp0(record->kind, KIND_DEPLOYMENT) == 0) {
        value_assign(&reading->snapshot->extra, value_ref(record->body));
        return TRUE;
    }
    g_autoptr(Entry) entry = entry_from_value(record->body, error);
    OperationKind operation = OPERATION_CREATING;
    if (!entry)
        return FALSE;
    entry->key = record->subject;
    if (g_strcmp0(record->kind, KIND_RESOURCE) == 0)
        g_ptr_array_add(reading->snapshot->entries, g_steal_pointer(&entry));
    else if (operation_kind_parse(record->kind, &operation))
        snapshot_take_operation(reading->snapshot, record->key, operation, g_steal_pointer(&entry));
    else
        return fail(error, "a record is of an unknown kind");
    return TRUE;
}

Snapshot *store_load(Store *store, GError **error)
{
    return store_read(store, store->project, store->stack, 0, error);
}

Snapshot *store_load_stack(Store *store, const char *project, const char *stack, GError **error)
{
    return store_read(store, project ? project : store->project, stack, 0, error);
}

gboolean store_lock(Store *store, GError **error)
{
    store->locked = store->locked || store->class->lock(store, error);
    return store->locked || store_blame(store, "write", error);
}

void store_unlock(Store *store)
{
    store_drop_writes(store);
    if (store->locked)
        store->class->unlock(store);
    store->locked = FALSE;
}

char *store_lock_holder(Store *store)
{
    return store->locked ? NULL : store->class->lock_holder(store);
}

gboolean store_break_lock(Store *store, GError **error)
{
    return store->class->break_lock(store, error);
}

gboolean store_change_passphrase(Store *store, Vault *vault, const char *salt, GError **error)
{
    Cipher cipher = {vault, intern(salt)};
    if (!store_check_locked(store, error) || !store_flush(store, error))
        return FALSE;
    if (!store->class->change_passphrase(store, &cipher, error))
        return store_blame(store, "write", error);
    store->cipher = cipher;
    return TRUE;
}

gboolean store_delete(Store *store, GError **error)
{
    if (!store_check_locked(store, error) || !store->class->remove(store, error))
        return store_blame(store, "write", error);
    store->cipher.salt = NULL;
    store_unlock(store);
    return TRUE;
}
