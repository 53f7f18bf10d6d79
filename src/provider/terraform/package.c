#include "provider/terraform/package.h"

#include "provider/plugin/cache.h"
#include "provider/plugin/standby.h"
#include "provider/terraform/provider.h"

typedef struct {
    Package base;
    char *program;
    char *directory;
    TfSchema *schema; /* NULL only while it is being fetched. */
    Standby standby;
} TfPackage;

static gpointer start_plugin(gpointer data, GCancellable *cancellable, GError **error)
{
    const TfPackage *package = data;
    g_autoptr(TfPlugin) plugin = tf_plugin_new(package->program, package->base.spec.source,
                                               package->directory, cancellable, error);
    if (plugin && package->schema && !tf_schema_prime(package->schema, plugin, cancellable, error))
        return NULL;
    return g_steal_pointer(&plugin);
}

static const Member *package_describe(Package *base, MemberKind kind, const char *token,
                                      GError **error)
{
    const TfType *type = tf_schema_type(((TfPackage *)base)->schema, kind, token, error);
    return type ? &type->member : NULL;
}

static Provider *package_configure(Package *base, const Call *call, const Value *config,
                                   GError **error)
{
    TfPackage *package = (TfPackage *)base;
    TfPlugin *plugin = standby_take(&package->standby, call->cancellable, error);
    return plugin ? tf_provider_new(&base->spec, package->schema, plugin, call, config, error)
                  : NULL;
}

static void package_warm_up(Package *base, GCancellable *cancellable)
{
    standby_warm_up(&((TfPackage *)base)->standby, cancellable);
}

static void package_free(Package *base)
{
    TfPackage *package = (TfPackage *)base;
    standby_clear(&package->standby);
    g_clear_pointer(&package->schema, tf_schema_free);
    g_free(package->program);
    g_free(package->directory);
    g_free(package);
}

static GVariant *fetch_schema(gpointer data, GCancellable *cancellable, GError **error)
{
    TfPackage *package = data;
    TfPlugin *plugin = standby_take(&package->standby, cancellable, error);
    if (!plugin)
        return NULL;
    GVariant *content = tf_schema_fetch(plugin, cancellable, error);
    standby_keep(&package->standby, plugin);
    return content;
}

Package *tf_package_new(const PackageSpec *spec, const char *program, const char *directory,
                        GCancellable *cancellable, GError **error)
{
    static const PackageClass class = {
        .describe = package_describe,
        .configure = package_configure,
        .free = package_free,
        .warm_up = package_warm_up,
    };
    static const CacheTopic schema = {"", TF_SCHEMA_FORMAT, fetch_schema};
    TfPackage *package = g_new0(TfPackage, 1);
    package->base = (Package){.class = &class, .spec = *spec};
    package->program = g_strdup(program);
    package->directory = g_strdup(directory);
    standby_init(&package->standby, start_plugin, (GDestroyNotify)tf_plugin_free, package);

    g_autoptr(GVariant) content = cache_recall(program, &schema, package, cancellable, error);
    if (!content) {
        package_free(&package->base);
        return NULL;
    }
    package->schema = tf_schema_new(spec, content);
    return &package->base;
}
