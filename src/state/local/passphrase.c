#include "state/local/local.h"

#include "base/each.h"

typedef struct {
    const Store *store;
    Cipher cipher;
    GArray *ids;       /* Of the records that hold a secret. */
    GPtrArray *bodies; /* GBytes: what each becomes. */
} Reencryption;

static gboolean reencrypt_record(sqlite3_stmt *row, gpointer data, GError **error)
{
    Reencryption *job = data;
    gint64 id = sqlite3_column_int64(row, 0);
    const void *old_body = sqlite3_column_blob(row, 1);
    g_autoptr(Value) value =
        record_unpack(old_body, sqlite3_column_bytes(row, 1), &job->store->cipher, error);
    if (!value_has_secret(value))
        return value != NULL;
    GBytes *body = record_pack(value, &job->cipher, error);
    if (!body)
        return FALSE;
    g_array_append_val(job->ids, id);
    g_ptr_array_add(job->bodies, body);
    return TRUE;
}

static gboolean reencrypt_stack(Database *database, gpointer data, GError **error)
{
    Reencryption *job = data;
    const char *stack = job->store->stack;
    if (!database_each(database,
                       QUERY("SELECT id, body FROM records WHERE stack = ?", SQL_TEXT(stack)),
                       reencrypt_record, job, error))
        return FALSE;
    FOR_EACH (GBytes, body, job->bodies) {
        if (!database_run(database,
                          QUERY("UPDATE records SET body = ? WHERE id = ?", SQL_BLOB(body),
                                SQL_INT(g_array_index(job->ids, gint64, body_index))),
                          error))
            return FALSE;
    }
    return database_run(database,
                        QUERY("UPDATE stacks SET salt = ? WHERE name = ?",
                              SQL_TEXT(job->cipher.salt), SQL_TEXT(stack)),
                        error);
}

gboolean local_change_passphrase(Store *store, const Cipher *cipher, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Reencryption job = {store, *cipher, ids, bodies};
    if (!local_transact(store, reencrypt_stack, &job, error))
        return FALSE;
    local_refresh_copy(store);
    return TRUE;
}
