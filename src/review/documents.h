/* JSON documents, one after another, from a file or a pipe, in UTF-8 or marked UTF-16.
 *
 * Plans hold secrets in clear, so no error quotes the input. */
#pragma once

#include "base/value_builder.h"

#define DOCUMENTS_MAX_MEBIBYTES 512
/* How a zip archive begins, and so a binary plan of OpenTofu or Terraform. */
#define ZIP_MARK "PK\x03"

typedef struct Documents Documents;

/* Takes `fd`. */
Documents *documents_new(int fd, MemberFilter skips);
void documents_free(Documents *documents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Documents, documents_free)

/* Reads what has come, and blocks only until documents_fd() is readable. */
gboolean documents_feed(Documents *documents, GError **error);
int documents_fd(const Documents *documents);
/* The next of those that have been read whole, or NULL. */
Value *documents_pop(Documents *documents);
/* Whether the input has ended; some may still wait to be popped. */
gboolean documents_ended(const Documents *documents);

/* Waits for the next one. `out_document` is NULL at the end. */
gboolean documents_next(Documents *documents, Value **out_document, GError **error);
