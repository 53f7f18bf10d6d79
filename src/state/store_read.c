/* From records to a snapshot. */
#include "state/store_private.h"

#include "base/error.h"
#include "base/intern.h"
#include "state/entry_format.h"

#define EMPTY_REVISION "empty"

void stack_row_clear(StackRow *row)
{
    g_clear_pointer(&row->revision, g_free);
}

static gboolean read_stack_row(sqlite3_stmt *row, gpointer out_row, G_GNUC_UNUSED GError **error)
{
    *(StackRow *)out_row = (StackRow){
        .exists = TRUE,
        .salt = intern(row_text(row, 0)),
        .revision = g_strdup(row_text(row, 1)),
        .last_key = sqlite3_column_int64(row, 2),
    };
    return TRUE;
}

gboolean stack_row_read(Database *database, const char *stack, StackRow *out_row, GError **error)
{
    if (!database_each(
            database,
            QUERY("SELECT salt, revision, last_key FROM stacks WHERE name = ?", SQL_TEXT(stack)),
            read_stack_row, out_row, error))
        return FALSE;
    if (!out_row->revision)
        out_row->revision = g_strdup(EMPTY_REVISION);
    return TRUE;
}

/* Only the holder of the lock can have a salt that is newer than the stored one. */
static void learn_salt(Store *store, const StackRow *row)
{
    if (!store->token)
        store->cipher.salt = row->salt;
}

char *store_revision(Store *store, GError **error)
{
    Database *database = store_database(store, error);
    g_auto(StackRow) row = {0};
    if (!database || !stack_row_read(database, store->stack, &row, error)) {
        store_blame(store, "read", error);
        return NULL;
    }
    learn_salt(store, &row);
    return g_steal_pointer(&row.revision);
}

typedef struct {
    Store *store;
    const char *stack; /* Interned. */
    gint64 number;
    Cipher cipher;
    Snapshot *snapshot;
} Reading;

static gboolean read_record(sqlite3_stmt *row, gpointer data, GError **error)
{
    Reading *reading = data;
    gint64 key = sqlite3_column_int64(row, 0);
    const char *kind = row_text(row, 1);
    const void *body = sqlite3_column_blob(row, 2);
    g_autoptr(Value) value =
        record_unpack(body, sqlite3_column_bytes(row, 2), &reading->cipher, error);
    if (!value)
        return FALSE;
    if (g_strcmp0(kind, KIND_DEPLOYMENT) == 0) {
        value_assign(&reading->snapshot->extra, g_steal_pointer(&value));
        return TRUE;
    }

    g_autoptr(Entry) entry = entry_from_value(value, error);
    OperationKind operation = OPERATION_CREATING;
    if (!entry)
        return FALSE;
    entry->key = sqlite3_column_int64(row, 3);
    if (g_strcmp0(kind, KIND_RESOURCE) == 0)
        g_ptr_array_add(reading->snapshot->entries, g_steal_pointer(&entry));
    else if (operation_kind_parse(kind, &operation))
        snapshot_take_operation(reading->snapshot, key, operation, g_steal_pointer(&entry));
    else
        return fail(error, "a record is of an unknown kind");
    return TRUE;
}

static gboolean read_snapshot(Database *database, gpointer data, GError **error)
{
    Reading *reading = data;
    g_auto(StackRow) row = {0};
    if (!stack_row_read(database, reading->stack, &row, error))
        return FALSE;
    if (reading->stack == reading->store->stack)
        learn_salt(reading->store, &row);
    else if (!row.exists)
        return fail(error, "there is no stack \"%s\"", reading->stack);
    reading->cipher.salt = row.salt;
    reading->snapshot->revision = g_steal_pointer(&row.revision);

    const Query *current = QUERY("SELECT key, kind, body, subject FROM records "
                                 "WHERE stack = ? AND until IS NULL ORDER BY key",
                                 SQL_TEXT(reading->stack));
    const Query *earlier =
        QUERY("SELECT key, kind, body, subject FROM records "
              "WHERE stack = ?1 AND since <= ?2 AND (until IS NULL OR until > ?2) ORDER BY key",
              SQL_TEXT(reading->stack), SQL_INT(reading->number));
    return database_each(database, reading->number ? earlier : current, read_record, reading,
                         error);
}

Snapshot *store_read(Store *store, const char *stack, gint64 number, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_new();
    Reading reading = {store, intern(stack), number, store->cipher, snapshot};
    Database *database = store_database(store, error);
    if (!database || !database_read(database, read_snapshot, &reading, error)) {
        store_blame(store, "read", error);
        return NULL;
    }
    snapshot_sort(snapshot);
    return g_steal_pointer(&snapshot);
}

Snapshot *store_load(Store *store, GError **error)
{
    return store_read(store, store->stack, 0, error);
}

Snapshot *store_load_stack(Store *store, const char *stack, GError **error)
{
    return store_read(store, stack, 0, error);
}
