/* Pulumi's checkpoint as a table of records. Secrets stay encrypted in it, so it is read, changed
 * and written again without a passphrase, and what no run touched stays as it was. */
#pragma once

#include "state/store_private.h"

typedef struct {
    GTree *records;       /* RecordChange, by key, with encoded bodies and no subjects. */
    const char *salt;     /* Interned, as are the next two; each may be NULL. */
    const char *foreign;  /* The type of a secrets provider that is not the passphrase. */
    const char *includes; /* The key of the last journal batch that belay folded into it. */
} Checkpoint;

Checkpoint *checkpoint_new(void);
/* From the content of the object `key`. Records get their keys from their places in it. */
Checkpoint *checkpoint_parse(const char *key, GBytes *content, GError **error);
void checkpoint_free(Checkpoint *checkpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkpoint, checkpoint_free)

/* As the content of the object `key`. */
GBytes *checkpoint_format(const Checkpoint *checkpoint, const char *key, const char *project,
                          const char *stack, GError **error);

/* With no `body`, the record is removed. */
gboolean checkpoint_set(Checkpoint *checkpoint, gint64 key, const char *kind, const Value *body,
                        GError **error);
/* Their records, borrowed, and in the order of their keys. */
GPtrArray *checkpoint_resources(const Checkpoint *checkpoint);
GPtrArray *checkpoint_operations(const Checkpoint *checkpoint);
gint64 checkpoint_last_key(const Checkpoint *checkpoint);

/* Decrypts it into the snapshot of `reading`. */
gboolean checkpoint_read(const Checkpoint *checkpoint, const Reading *reading, GError **error);
/* After a failure it is only fit to be freed. */
gboolean checkpoint_reencrypt(Checkpoint *checkpoint, Vault *old_vault, const Cipher *cipher,
                              GError **error);
