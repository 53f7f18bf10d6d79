/* From records to a snapshot. */
#include "state/local/local.h"

#include "base/error.h"
#include "base/intern.h"
#include "state/stacks.h"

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
    if (!store->locked)
        store->cipher.salt = row->salt;
}

char *local_revision(Store *store, GError **error)
{
    Database *database = local_database(store, error);
    g_auto(StackRow) row = {0};
    if (!database || !stack_row_read(database, store->stack, &row, error))
        return NULL;
    learn_salt(store, &row);
    return g_steal_pointer(&row.revision);
}

typedef struct {
    const Reading *reading;
    Cipher cipher;
} Decoding;

static gboolean read_record(sqlite3_stmt *row, gpointer data, GError **error)
{
    const Decoding *decoding = data;
    const void *body = sqlite3_column_blob(row, 2);
    g_autoptr(Value) value =
        record_unpack(body, sqlite3_column_bytes(row, 2), &decoding->cipher, error);
    RecordChange record = {sqlite3_column_int64(row, 0), row_text(row, 1),
                           sqlite3_column_int64(row, 3), value};
    return value && reading_add(decoding->reading, &record, error);
}

static gboolean read_snapshot(Database *database, gpointer data, GError **error)
{
    const Reading *reading = data;
    g_auto(StackRow) row = {0};
    if (!stack_row_read(database, reading->stack, &row, error))
        return FALSE;
    if (reading->stack == reading->store->stack)
        learn_salt(reading->store, &row);
    else if (!row.exists)
        return fail(error, "there is no stack \"%s\"", reading->stack);
    Decoding decoding = {reading, {reading->store->cipher.vault, row.salt}};
    reading->snapshot->revision = g_steal_pointer(&row.revision);

    const SqlQuery *current = QUERY("SELECT key, kind, body, subject FROM records "
                                    "WHERE stack = ? AND until IS NULL ORDER BY key",
                                    SQL_TEXT(reading->stack));
    const SqlQuery *earlier =
        QUERY("SELECT key, kind, body, subject FROM records "
              "WHERE stack = ?1 AND since <= ?2 AND (until IS NULL OR until > ?2) ORDER BY key",
              SQL_TEXT(reading->stack), SQL_INT(reading->number));
    return database_each(database, reading->number ? earlier : current, read_record, &decoding,
                         error);
}

gboolean local_read(const Reading *reading, GError **error)
{
    if (reading->project != reading->store->project)
        return fail(
            error,
            "%s is another project, and only projects on a shared backend see each other's state",
            reading->project);
    Database *database = local_database(reading->store, error);
    return database && database_read(database, read_snapshot, (gpointer)reading, error);
}

static gboolean read_stack(sqlite3_stmt *row, gpointer stacks, G_GNUC_UNUSED GError **error)
{
    StackSummary *stack = stacks_add(stacks, row_text(row, 0));
    stack->resources = sqlite3_column_int(row, 1);
    stack->last_run = sqlite3_column_int64(row, 2);
    stack->operations = sqlite3_column_int(row, 3);
    stack->stored = TRUE;
    return TRUE;
}

gboolean local_list_stacks(Store *store, G_GNUC_UNUSED gboolean names_only, GPtrArray *stacks,
                           GError **error)
{
    const SqlQuery query = {
        .sql = "SELECT name, count(*) FILTER (WHERE kind = 'resource'), "
               "(SELECT max(started) FROM runs WHERE stack = name), "
               "count(*) FILTER (WHERE kind NOT IN ('resource', 'deployment')) "
               "FROM stacks LEFT JOIN records ON stack = name AND until IS NULL GROUP BY name"};
    Database *database = local_database(store, error);
    return database && database_each(database, &query, read_stack, stacks, error);
}
