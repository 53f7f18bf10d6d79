#include "provider/terraform/value/change.h"

#include "base/each.h"
#include "base/path.h"
#include "base/text.h"
#include "base/value_json.h"
#include "provider/terraform/value/set_index.h"
#include "resource/names.h"

static gboolean is_write_only(const TfShape *shape, const Path *path)
{
    for (guint i = 0; shape && i < path->length; i++) {
        shape = tf_shape_child(shape, path->parts[i].key, path->parts[i].index);
        if (shape && (shape->traits & TF_WRITE_ONLY))
            return TRUE;
    }
    return FALSE;
}

static gboolean differs_at(const TfShape *shape, const char *text, const Value *prior,
                           const Value *planned)
{
    g_autoptr(Path) path = path_parse(text, NULL);
    /* No state holds a write-only value, so the provider's word is all there is. */
    if (!path || is_write_only(shape, path))
        return TRUE;
    const Value *before = path_get(prior, path);
    const Value *after = path_get(planned, path);
    return !(value_is_unset(before) && value_is_unset(after)) && !value_equal(before, after);
}

GPtrArray *tf_replace_paths(const TfShape *shape, const Pb__PlanReply *reply, const Value *prior,
                            const Value *planned)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (gsize i = 0; prior && i < reply->n_requires_replace; i++) {
        const char *path = tf_path_from_wire(shape, reply->requires_replace[i]);
        if (path && differs_at(shape, path, prior, planned))
            g_ptr_array_add(paths, (gpointer)path);
    }
    names_drop_repeats(paths);
    g_ptr_array_sort(paths, text_compare_items);
    return paths->len ? g_steal_pointer(&paths) : NULL;
}

/* Noise is a set of shapes: the computed attributes that are unknown, and set nowhere. */
static void add_unknowns(GHashTable *noise, const TfShape *shape, const Value *planned)
{
    if (!shape || !tf_shape_holds(shape, TF_COMPUTED))
        return;
    if ((shape->traits & TF_COMPUTED) && value_kind(planned) == VALUE_UNKNOWN)
        g_hash_table_add(noise, (gpointer)shape);
    for (guint i = 0; i < value_count(planned); i++)
        add_unknowns(noise, tf_shape_item(shape, planned, i), value_at(planned, i));
}

static void remove_configured(GHashTable *noise, const TfShape *shape, const Value *config)
{
    if (!shape || !tf_shape_holds(shape, TF_COMPUTED) || value_is_unset(config))
        return;
    g_hash_table_remove(noise, shape);
    for (guint i = 0; i < value_count(config); i++)
        remove_configured(noise, tf_shape_item(shape, config, i), value_at(config, i));
}

static Value *drop_noise(const TfShape *shape, const Value *value, gpointer noise)
{
    gboolean is_empty_block =
        (shape->traits & TF_BLOCK) && value_kind(value) == VALUE_LIST && value_count(value) == 0;
    if (shape->name &&
        (value_is_unset(value) || is_empty_block || g_hash_table_contains(noise, shape)))
        return NULL;
    return tf_shape_rewrite_items(shape, value, drop_noise, noise);
}

void tf_describe_change(const TfShape *shape, const Value *prior, const Value *config,
                        Proposal *proposal)
{
    g_autoptr(GHashTable) noise = g_hash_table_new(NULL, NULL);
    add_unknowns(noise, shape, proposal->outputs);
    remove_configured(noise, shape, config);
    FOR_EACH (const char, path, proposal->replace_paths)
        g_hash_table_remove(noise, tf_shape_child(shape, path_root(path), 0));
    proposal->after = drop_noise(shape, proposal->outputs, noise);
    if (!proposal->changed && value_identical(prior, proposal->outputs))
        proposal->before = value_ref(proposal->after);
    else
        proposal->before = prior ? drop_noise(shape, prior, noise) : value_new_map();
}

static gboolean fulfils(const TfShape *shape, const Value *result, const Value *planned);

static gboolean is_known(G_GNUC_UNUSED const TfShape *shape, const Value *planned)
{
    return !value_has_unknown(planned);
}

static gboolean any_fulfils(const TfShape *element, const GQueue *results, const Value *planned)
{
    for (const GList *link = results->head; link; link = link->next)
        if (fulfils(element, link->data, planned))
            return TRUE;
    return FALSE;
}

/* Unknown items may sort anywhere once they are known, and may merge. */
static gboolean set_fulfils(const TfShape *element, const Value *result, const Value *planned)
{
    g_autoptr(TfSetIndex) results = tf_set_index_new(element, result, planned, is_known);
    for (guint i = 0; i < value_count(planned); i++) {
        const Value *item = value_at(planned, i);
        if (value_kind(item) != VALUE_UNKNOWN &&
            !any_fulfils(element, tf_set_index_candidates(results, item), item))
            return FALSE;
    }
    return value_count(result) > 0 && value_count(result) <= value_count(planned);
}

static gboolean has_same_items(const TfShape *shape, const Value *result, const Value *planned)
{
    gboolean is_set = shape && shape->kind == TF_SET && value_kind(planned) == VALUE_LIST;
    return !is_set && value_count(planned) > 0 && value_kind(result) == value_kind(planned) &&
           value_count(result) == value_count(planned);
}

static gboolean fulfils(const TfShape *shape, const Value *result, const Value *planned)
{
    if (value_kind(planned) == VALUE_UNKNOWN || value_equal(result, planned))
        return TRUE;
    if (!has_same_items(shape, result, planned))
        return shape && shape->kind == TF_SET && value_has_unknown(planned) &&
               set_fulfils(shape->element, result, planned);
    for (guint i = 0; i < value_count(planned); i++)
        if (!fulfils(tf_shape_item(shape, planned, i), tf_counterpart(result, planned, i),
                     value_at(planned, i)))
            return FALSE;
    return TRUE;
}

static void check_at(GString *path, const TfShape *shape, const Value *planned, const Value *result,
                     Complaints *complaints)
{
    if (fulfils(shape, result, planned))
        return;
    if (!has_same_items(shape, result, planned) || value_is_secret(planned)) {
        g_autofree char *promised = value_brief(planned);
        g_autofree char *actual = value_brief(result);
        g_autofree char *message = g_strdup_printf(
            "the provider planned %s but produced %s; this is a bug in the provider", promised,
            actual);
        complaints_add(complaints, SEVERITY_ERROR, path->str, message);
        return;
    }
    gsize length = path->len;
    for (guint i = 0; i < value_count(planned); i++) {
        tf_path_append_item(path, planned, i);
        check_at(path, tf_shape_item(shape, planned, i), value_at(planned, i),
                 tf_counterpart(result, planned, i), complaints);
        g_string_truncate(path, length);
    }
}

void tf_check_result(const TfShape *shape, const Value *planned, const Value *result,
                     Complaints *complaints)
{
    g_autoptr(GString) path = g_string_new(NULL);
    check_at(path, shape, planned, result, complaints);
}
