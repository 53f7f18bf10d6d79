#include "provider/terraform/package.h"

#include "provider/plugin/cache.h"
#include "provider/terraform/provider.h"

typedef struct {
    Package base;
    char *program;
    char *directory;
    TfSchema *schema;
    TfPlugin *spare; /* Started for the schema, and not yet configured. Atomic. */
} TfPackage;

static TfPlugin *start_plugin(const TfPackage *package, GCancellable *cancellable, GError **error)
{
    return tf_plugin_new(package->program, package->base.spec.source, package->directory,
                         cancellable, error);
}

static const Member *package_describe(Package *base, MemberKind kind, const char *token,
                                      GError **error)
{
    const TfType *type = tf_schema_type(((TfPackage *)base)->schema, kind, token, error);
    return type ? &type->member : NULL;
}

static TfPlugin *take_plugin(TfPackage *package, const Call *call, GError **error)
{
    g_autoptr(TfPlugin) spare = g_atomic_pointer_exchange(&package->spare, NULL);
    if (spare && !tf_plugin_is_dead(spare))
        return g_steal_pointer(&spare);

    g_autoptr(TfPlugin) plugin = start_plugin(package, call->cancellable, error);
    if (!plugin || !tf_schema_must_be_asked(package->schema))
        return g_steal_pointer(&plugin);
    auto_message Pb__SchemaReply *reply =
        tf_plugin_call(plugin, call, TF_GET_SCHEMA, NULL, NULL, error);
    return reply ? g_steal_pointer(&plugin) : NULL;
}

static Provider *package_configure(Package *base, const Call *call, const Value *config,
                                   GError **error)
{
    TfPackage *package = (TfPackage *)base;
    TfPlugin *plugin = take_plugin(package, call, error);
    return plugin ? tf_provider_new(&base->spec, package->schema, plugin, call, config, error)
                  : NULL;
}

static void package_free(Package *base)
{
    TfPackage *package = (TfPackage *)base;
    g_clear_pointer(&package->spare, tf_plugin_free);
    g_clear_pointer(&package->schema, tf_schema_free);
    g_free(package->program);
    g_free(package->directory);
    g_free(package);
}

static GVariant *load_schema(TfPackage *package, GError **error)
{
    g_auto(SchemaCache) cache = {0};
    if (!schema_cache_init(&cache, package->program, error))
        return NULL;
    GVariant *content = schema_cache_load(&cache, G_VARIANT_TYPE(TF_SCHEMA_FORMAT));
    if (content)
        return content;

    package->spare = start_plugin(package, NULL, error);
    content = package->spare ? tf_schema_fetch(package->spare, error) : NULL;
    if (content)
        schema_cache_save(&cache, content);
    return content;
}

Package *tf_package_new(const PackageSpec *spec, const char *program, const char *directory,
                        GError **error)
{
    static const PackageClass class = {
        .describe = package_describe, .configure = package_configure, .free = package_free};
    TfPackage *package = g_new0(TfPackage, 1);
    package->base = (Package){.class = &class, .spec = *spec};
    package->program = g_strdup(program);
    package->directory = g_strdup(directory);

    g_autoptr(GVariant) content = load_schema(package, error);
    if (!content) {
        package_free(&package->base);
        return NULL;
    }
    package->schema = tf_schema_new(spec, content);
    return &package->base;
}
