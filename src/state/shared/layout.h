/* Where a backend keeps things. All but the journal are Pulumi's own places. */
#pragma once

#include "state/bucket/bucket.h"

#define META_KEY ".pulumi/meta.yaml"
#define STACKS_FOLDER ".pulumi/stacks/"

/* Each of these takes a project and a stack. */
#define CHECKPOINT_KEY STACKS_FOLDER "%s/%s.json"
#define TAGS_KEY STACKS_FOLDER "%s/%s.pulumi-tags"
#define LOCKS_FOLDER ".pulumi/locks/organization/%s/%s/"
#define HISTORY_FOLDER ".pulumi/history/%s/%s/"
#define BACKUPS_FOLDER ".pulumi/backups/%s/%s/"
#define JOURNAL_FOLDER ".pulumi/belay-journals/%s/%s/"

/* After a checkpoint's key, this names the checkpoint before it. */
#define BACKUP_SUFFIX ".bak"

/* Fails unless the bucket has this layout, or is new. */
gboolean layout_check(Bucket *bucket, gboolean *out_is_new, GError **error);
/* Marks a new bucket as having it. */
gboolean layout_declare(Bucket *bucket, GError **error);
