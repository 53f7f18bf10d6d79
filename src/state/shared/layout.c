#include "state/shared/layout.h"

#include "base/each.h"
#include "base/error.h"
#include "state/shared/blob.h"

static gboolean refuse_legacy(GError **error)
{
    return fail(error, "it has Pulumi's legacy layout, without projects; `pulumi state upgrade` "
                       "converts it");
}

static gboolean check_unmarked(Bucket *bucket, GError **error)
{
    g_autoptr(GPtrArray) items = bucket_list(bucket, STACKS_FOLDER, error);
    FOR_EACH (const BucketItem, item, items) {
        if (blob_is_named(item->key, ".json"))
            return refuse_legacy(error);
    }
    return items != NULL;
}

static gboolean declares(GBytes *meta, const char *version)
{
    g_autofree char *text = g_strndup(g_bytes_get_data(meta, NULL), g_bytes_get_size(meta));
    g_autofree char *pattern = g_strdup_printf("\\bversion: +%s\\s*$", version);
    return text && g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

gboolean layout_check(Bucket *bucket, gboolean *out_is_new, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) meta = bucket_get(bucket, META_KEY, &problem);
    *out_is_new = bucket_lacks(problem);
    if (*out_is_new)
        return check_unmarked(bucket, error);
    if (!meta) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    if (declares(meta, "0"))
        return refuse_legacy(error);
    return declares(meta, "1") ||
           fail(error, META_KEY " does not say \"version: 1\", the only layout that belay knows");
}

gboolean layout_declare(Bucket *bucket, GError **error)
{
    static const char text[] = "version: 1\n";
    g_autoptr(GBytes) meta = g_bytes_new_static(text, sizeof text - 1);
    return bucket_put(bucket, META_KEY, meta, NULL, error);
}
