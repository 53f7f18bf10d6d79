#include "provider/terraform/value/propose.h"

#include "base/each.h"
#include "base/path.h"
#include "provider/terraform/value/set_index.h"

#define ATTRIBUTE (TF_REQUIRED | TF_OPTIONAL | TF_COMPUTED)

static gboolean is_plain_attribute(const TfShape *shape)
{
    return (shape->traits & ATTRIBUTE) && !(shape->traits & (TF_BLOCK | TF_NESTED));
}

/* Whether only a configuration can have put some part of `value` there. */
static gboolean has_configured_part(const TfShape *shape, const Value *value)
{
    for (guint i = 0; i < value_count(value); i++) {
        const TfShape *inner = tf_shape_item(shape, value, i);
        const Value *item = value_at(value, i);
        if (!inner || value_is_unset(item))
            continue;
        if ((inner->traits & ATTRIBUTE) && !(inner->traits & TF_COMPUTED))
            return TRUE;
        if (!is_plain_attribute(inner) && has_configured_part(inner, item))
            return TRUE;
    }
    return FALSE;
}

/* Whether `config` leaves nothing for the provider to fill in. An inner set is taken as a whole. */
static gboolean is_exact(const TfShape *shape, const Value *config)
{
    if (!shape || !config || shape->kind == TF_SET)
        return TRUE;
    return is_plain_attribute(shape) && !((shape->traits & TF_COMPUTED) && value_is_unset(config));
}

/* Whether `prior` is `config` with computed attributes filled in, which pairs the items of sets. */
static gboolean could_come_from(const TfShape *shape, const Value *prior, const Value *config)
{
    if (is_exact(shape, config))
        return value_equal(prior, config);
    if (is_plain_attribute(shape))
        return TRUE;
    for (guint i = 0; i < value_count(prior); i++)
        if (!could_come_from(tf_shape_item(shape, prior, i), value_at(prior, i),
                             tf_counterpart(config, prior, i)))
            return FALSE;
    return TRUE;
}

static const Value *claim_origin(const TfShape *element, TfSetIndex *origins, const Value *config)
{
    GQueue *unclaimed = tf_set_index_candidates(origins, config);
    for (GList *link = unclaimed->head; link; link = link->next) {
        const Value *prior = link->data;
        if (could_come_from(element, prior, config)) {
            g_queue_delete_link(unclaimed, link);
            return prior;
        }
    }
    return NULL;
}

static Value *propose_set(const TfShape *element, const Value *prior, const Value *config)
{
    if (value_kind(config) == VALUE_MAP)
        return tf_propose(element, could_come_from(element, prior, config) ? prior : NULL, config);

    g_autoptr(TfSetIndex) origins = tf_set_index_new(element, prior, config, is_exact);
    Value *proposed = value_new_list();
    for (guint i = 0; i < value_count(config); i++) {
        const Value *item = value_at(config, i);
        value_list_take(proposed, tf_propose(element, claim_origin(element, origins, item), item));
    }
    return proposed;
}

static gboolean keeps_prior(const TfShape *shape, const Value *prior)
{
    /* An optional nested attribute that was configured, and no longer is, has been removed. */
    gboolean is_removable = (shape->traits & TF_NESTED) && (shape->traits & TF_OPTIONAL);
    return prior && (shape->traits & TF_COMPUTED) &&
           !(is_removable && has_configured_part(shape, prior));
}

Value *tf_propose(const TfShape *shape, const Value *prior, const Value *config)
{
    if (value_is_unset(config) && keeps_prior(shape, prior))
        return value_ref(prior);
    if (value_is_unset(prior) || !value_count(config) || !(shape->inner_traits & TF_COMPUTED))
        return value_ref(config);
    if (shape->kind == TF_SET)
        return propose_set(shape->element, prior, config);

    Value *proposed = value_kind(config) == VALUE_MAP ? value_new_map() : value_new_list();
    for (guint i = 0; i < value_count(config); i++) {
        Value *item = tf_propose(tf_shape_item(shape, config, i), tf_counterpart(prior, config, i),
                                 value_at(config, i));
        value_add(proposed, value_key_at(config, i), item);
    }
    return proposed;
}

static gboolean leads_among_set_items(const TfShape *shape, const Value *value, const Path *path,
                                      guint depth)
{
    if (!shape || depth == path->length)
        return FALSE;
    if (shape->kind == TF_SET && value_kind(value) == VALUE_LIST && value_count(value) > 1)
        return TRUE;
    for (guint i = 0; i < value_count(value); i++) {
        if (path_part_selects(&path->parts[depth], value, i) &&
            leads_among_set_items(tf_shape_item(shape, value, i), value_at(value, i), path,
                                  depth + 1))
            return TRUE;
    }
    return FALSE;
}

gboolean tf_path_is_ambiguous(const TfShape *shape, const Value *value, const char *text)
{
    g_autoptr(Path) path = path_parse(tf_path_respell(shape, text), NULL);
    return path && leads_among_set_items(shape, value, path, 0);
}

Value *tf_hold_paths(const TfShape *shape, const Value *value, const Value *prior,
                     const GPtrArray *paths)
{
    Value *held = value_ref(value);
    FOR_EACH (const char, text, paths) {
        g_autoptr(Path) path = path_parse(tf_path_respell(shape, text), NULL);
        if (path)
            value_assign(&held, path_copy(held, prior, path));
    }
    return held;
}

static Value *drop_computed(const TfShape *shape, const Value *value, gpointer data)
{
    if (!tf_shape_is_settable(shape))
        return NULL;
    return tf_shape_rewrite_items(shape, value, drop_computed, data);
}

Value *tf_drop_computed(const TfShape *shape, const Value *config)
{
    return drop_computed(shape, config, NULL);
}
