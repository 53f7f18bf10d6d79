#include "tests/unit/engine/cloud.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "resource/options.h"
#include "resource/urn.h"

typedef struct {
    Value *inputs;
    GPtrArray *held;              /* Interned ids. */
    const char *account, *within; /* Interned; may be NULL. */
} Thing;

typedef struct {
    Provider provider;
    Cloud *cloud;
} Region;

static void thing_free(gpointer data)
{
    Thing *thing = data;
    value_unref(thing->inputs);
    names_unref(thing->held);
    g_free(thing);
}

const Value *cloud_get(const Cloud *cloud, const char *id)
{
    const Thing *thing = g_hash_table_lookup(cloud->things, intern(id));
    return thing ? thing->inputs : NULL;
}

static const char *find_with(const Cloud *cloud, const char *property, const Value *value)
{
    GHashTableIter iter;
    gpointer id = NULL;
    gpointer thing = NULL;
    g_hash_table_iter_init(&iter, cloud->things);
    while (value && g_hash_table_iter_next(&iter, &id, &thing))
        if (value_equal(value_get(((Thing *)thing)->inputs, property), value))
            return id;
    return NULL;
}

static gboolean refuse(Cloud *cloud, const Call *call, const char *why, GError **error)
{
    g_string_append_printf(cloud->refusals, "%s: %s\n", urn_name(call->urn), why);
    return fail(error, "%s", why);
}

static gboolean begin_change(Cloud *cloud, const char *op, const Call *call, GError **error)
{
    if (cloud->fails_in > 0 && --cloud->fails_in == 0)
        return fail(error, "the cloud is busy");
    g_string_append_printf(cloud->calls, "%s %s, ", op, urn_name(call->urn));
    if (cloud->on_call)
        cloud->on_call(op, cloud->data);
    return TRUE;
}

static gboolean end_change(Cloud *cloud, const char *id, GError **error)
{
    if (cloud->loses_in == 0 || --cloud->loses_in > 0)
        return TRUE;
    cloud->lost_id = id;
    return fail_with(error, BELAY_ERROR_UNCERTAIN, "the line went dead");
}

static const char *account_of(const Provider *provider)
{
    return intern(value_string(value_get(provider->config, "account")));
}

static gboolean can_see(const Provider *provider, const char *id)
{
    const Thing *thing = g_hash_table_lookup(((const Region *)provider)->cloud->things, intern(id));
    return thing && thing->account == account_of(provider);
}

static gboolean read_thing(Provider *provider, G_GNUC_UNUSED const Call *call, const Object *old,
                           Object *out_live, G_GNUC_UNUSED GError **error)
{
    Cloud *cloud = ((Region *)provider)->cloud;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cloud->lock);
    Value *inputs = (Value *)cloud_get(cloud, old->id);
    if (can_see(provider, old->id))
        object_assign(out_live, &(Object){old->id, inputs, inputs, NULL});
    return TRUE;
}

static gboolean differs(const Value *before, const Value *after)
{
    return value_has_unknown(after) || !value_equal(before, after);
}

static gboolean plan_thing(G_GNUC_UNUSED Provider *provider, G_GNUC_UNUSED const Call *call,
                           const PlanRequest *request, Proposal *out, G_GNUC_UNUSED GError **error)
{
    static const char *const forcing[] = {"name", "size", "holds", "anchor", "within"};
    const Value *before = request->old ? request->old->inputs : NULL;
    *out = (Proposal){
        .inputs = value_ref(request->inputs),
        .outputs = value_ref(request->inputs),
        .changed = differs(before, request->inputs),
        .before = value_ref(before),
        .after = value_ref(request->inputs),
    };
    for (guint i = 0; before && i < G_N_ELEMENTS(forcing); i++)
        if (differs(value_get(before, forcing[i]), value_get(request->inputs, forcing[i])))
            names_add(&out->replace_paths, forcing[i]);
    return TRUE;
}

static const char *find_objection(const Cloud *cloud, const char *id, const Value *inputs)
{
    static const char *const keys[] = {"name", "slot"};
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *holder = find_with(cloud, keys[i], value_get(inputs, keys[i]));
        if (holder && holder != id)
            return "a duplicate";
    }
    const Value *holds = value_get(inputs, "holds");
    for (guint i = 0; i < value_count(holds); i++)
        if (!cloud_get(cloud, value_string(value_at(holds, i))))
            return "it holds nothing";
    const char *within = value_string(value_get(inputs, "within"));
    if (within && !cloud_get(cloud, within))
        return "it is within nothing";
    const Value *anchor = value_get(inputs, "anchor");
    return anchor && !find_with(cloud, "name", anchor) ? "it is anchored to nothing" : NULL;
}

static const char *add_thing(Cloud *cloud, const char *account, const Value *inputs)
{
    Thing *thing = g_new0(Thing, 1);
    thing->account = account;
    thing->within = intern(value_string(value_get(inputs, "within")));
    const Value *holds = value_get(inputs, "holds");
    for (guint i = 0; i < value_count(holds); i++)
        names_add(&thing->held, value_string(value_at(holds, i)));
    if (value_get(inputs, "anchor"))
        names_add(&thing->held, find_with(cloud, "name", value_get(inputs, "anchor")));

    g_autofree char *id = g_strdup_printf("id-%u", ++cloud->made);
    g_hash_table_insert(cloud->things, (gpointer)intern(id), thing);
    return intern(id);
}

static gboolean apply_thing(Provider *provider, const Call *call, const Object *old,
                            const Proposal *proposal, Object *out, GError **error)
{
    Cloud *cloud = ((Region *)provider)->cloud;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cloud->lock);
    const char *id = old ? intern(old->id) : intern(cloud->reused_id);
    const char *objection =
        old && !can_see(provider, id) ? "it is gone" : find_objection(cloud, id, proposal->inputs);
    if (objection)
        return refuse(cloud, call, objection, error);
    if (!begin_change(cloud, old ? "update" : "create", call, error))
        return FALSE;

    id = id ? id : add_thing(cloud, account_of(provider), proposal->inputs);
    value_assign(&((Thing *)g_hash_table_lookup(cloud->things, id))->inputs,
                 value_ref(proposal->inputs));
    if (!end_change(cloud, id, error))
        return FALSE;
    g_autoptr(Value) outputs = value_merge(proposal->inputs, cloud->surprise);
    object_assign(out, &(Object){(char *)id, proposal->inputs, outputs, NULL});
    return TRUE;
}

static gboolean holds_id(G_GNUC_UNUSED gpointer key, gpointer thing, gpointer id)
{
    return names_contain(((Thing *)thing)->held, id);
}

static GPtrArray *with_contents(const Cloud *cloud, const char *id)
{
    GPtrArray *ids = NULL;
    names_add(&ids, id);
    FOR_EACH (const char, outer, ids) {
        GHashTableIter iter;
        gpointer inner = NULL;
        gpointer thing = NULL;
        g_hash_table_iter_init(&iter, cloud->things);
        while (g_hash_table_iter_next(&iter, &inner, &thing))
            if (((Thing *)thing)->within == outer)
                names_add(&ids, inner);
    }
    return ids;
}

static gboolean delete_thing(Provider *provider, const Call *call, const Object *old,
                             GError **error)
{
    Cloud *cloud = ((Region *)provider)->cloud;
    g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&cloud->delete_lock);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cloud->lock);
    if (!can_see(provider, old->id))
        return refuse(cloud, call, "it is gone", error);
    g_autoptr(GPtrArray) ids = with_contents(cloud, old->id);
    FOR_EACH (char, id, ids)
        if (g_hash_table_find(cloud->things, holds_id, id))
            return refuse(cloud, call, "it is in use", error);
    if (!begin_change(cloud, "delete", call, error))
        return FALSE;
    FOR_EACH (const char, id, ids)
        g_hash_table_remove(cloud->things, id);
    return end_change(cloud, NULL, error);
}

static Value *ping(Provider *provider, const Call *call, const Value *arguments, GError **error)
{
    Cloud *cloud = ((Region *)provider)->cloud;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cloud->lock);
    return begin_change(cloud, "ping", call, error) ? value_ref(arguments) : NULL;
}

static void free_region(Provider *provider)
{
    value_unref(provider->config);
    g_free(provider);
}

static Provider *configure(Package *package, G_GNUC_UNUSED const Call *call, const Value *config,
                           G_GNUC_UNUSED GError **error)
{
    static const ProviderClass class = {.read = read_thing,
                                        .plan = plan_thing,
                                        .apply = apply_thing,
                                        .delete = delete_thing,
                                        .invoke = ping,
                                        .free = free_region};
    Region *region = g_new(Region, 1);
    Cloud *cloud = (Cloud *)package;
    *region = (Region){
        {.class = &class, .deletes_first = cloud->deletes_first, .config = value_ref(config)},
        cloud};
    return &region->provider;
}

static gboolean compare_configs(Package *package, G_GNUC_UNUSED const Call *call,
                                const Value *before, const Value *after, Proposal *out,
                                G_GNUC_UNUSED GError **error)
{
    if (differs(value_get(before, "region"), value_get(after, "region")))
        names_add(&out->replace_paths, "region");
    out->delete_first = ((Cloud *)package)->deletes_first;
    return TRUE;
}

static const Member *describe(G_GNUC_UNUSED Package *package, MemberKind kind,
                              G_GNUC_UNUSED const char *token, G_GNUC_UNUSED GError **error)
{
    static const char *const properties[] = {"name", "slot",   "size",   "note", "holds",
                                             "uses", "anchor", "within", NULL};
    static const char *const settings[] = {"region", "account", "token", NULL};
    static const char *const none[] = {NULL};
    static Member thing = {.inputs = properties, .required = none, .outputs = properties};
    static Member provider = {.inputs = settings, .required = none, .outputs = settings};
    static Member function = {.inputs = properties, .required = none, .outputs = properties};
    thing.token = intern("cloud:index:Thing");
    provider.token = intern(PROVIDER_TYPE_PREFIX "cloud");
    function.token = intern("cloud:index:ping");
    if (kind == MEMBER_FUNCTION)
        return &function;
    return kind == MEMBER_PROVIDER ? &provider : &thing;
}

static void free_cloud(Package *package)
{
    Cloud *cloud = (Cloud *)package;
    g_mutex_clear(&cloud->lock);
    g_mutex_clear(&cloud->delete_lock);
    g_hash_table_unref(cloud->things);
    g_string_free(cloud->calls, TRUE);
    g_string_free(cloud->refusals, TRUE);
    g_free(cloud);
}

Cloud *cloud_new(void)
{
    static const PackageClass class = {.describe = describe,
                                       .configure = configure,
                                       .free = free_cloud,
                                       .compare_configs = compare_configs};
    Cloud *cloud = g_new0(Cloud, 1);
    cloud->package = (Package){.class = &class, .spec.name = intern("cloud")};
    g_mutex_init(&cloud->lock);
    g_mutex_init(&cloud->delete_lock);
    cloud->things = g_hash_table_new_full(NULL, NULL, NULL, thing_free);
    cloud->calls = g_string_new(NULL);
    cloud->refusals = g_string_new(NULL);
    return cloud;
}
