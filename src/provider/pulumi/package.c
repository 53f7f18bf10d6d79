#include "provider/pulumi/package.h"

#include "provider/plugin/cache.h"
#include "provider/plugin/standby.h"
#include "provider/pulumi/provider.h"
#include "provider/pulumi/schema.h"

#define SCHEMA_SECONDS 300

typedef struct {
    Package base;
    Installation installation;
    Project *project;
    GCancellable *cancellable;
    Standby standby; /* Not for a dynamic provider, which starts with its configuration. */
    GMutex lock;     /* For the schema. */
    PuSchema *schema;
} PuPackage;

static gpointer start_plugin(gpointer data, GCancellable *cancellable, GError **error)
{
    const PuPackage *package = data;
    return pu_plugin_new(&package->installation, package->project, NULL, cancellable, error);
}

/* NULL with no error if the plugin has none. */
static GVariant *fetch_schema(gpointer data, GCancellable *cancellable, GError **error)
{
    PuPackage *package = data;
    PuPlugin *plugin = standby_take(&package->standby, cancellable, error);
    if (!plugin)
        return NULL;
    auto_message Pu__SchemaReply *reply = pu_plugin_call(
        plugin, &(Call){.cancellable = cancellable, .deadline = deadline_after(SCHEMA_SECONDS)},
        &(PuRequest){"GetSchema", .reply = &pu__schema_reply__descriptor}, error);
    standby_keep(&package->standby, plugin);
    pu_forgive_missing(error);
    if (!reply || reply->schema.len == 0)
        return NULL;
    return pu_schema_digest((const char *)reply->schema.data, reply->schema.len, error);
}

/* A script stays the same while the code that it runs changes. */
static gboolean is_compiled(const char *program)
{
    g_autoptr(GMappedFile) file = program ? g_mapped_file_new(program, FALSE, NULL) : NULL;
    return file && g_mapped_file_get_length(file) > 2 &&
           memcmp(g_mapped_file_get_contents(file), "#!", 2) != 0;
}

static GVariant *load_schema(PuPackage *package, GError **error)
{
    static const CacheTopic schema = {"", PU_SCHEMA_FORMAT, fetch_schema};
    const char *program = package->installation.program;
    if (package_is_dynamic(package->base.spec.name))
        return NULL;
    return is_compiled(program)
               ? cache_recall(program, &schema, package, package->cancellable, error)
               : fetch_schema(package, package->cancellable, error);
}

static const Member *package_describe(Package *base, MemberKind kind, const char *token,
                                      GError **error)
{
    PuPackage *package = (PuPackage *)base;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&package->lock);
    if (!package->schema) {
        GError *cause = NULL;
        g_autoptr(GVariant) content = load_schema(package, &cause);
        if (cause) {
            g_propagate_prefixed_error(error, cause, "cannot describe %s: ", base->spec.name);
            return NULL;
        }
        package->schema = pu_schema_new(base->spec.name, content);
    }
    return pu_schema_member(package->schema, kind, token, error);
}

/* A provider may be started on behalf of one of its resources. */
static Call call_about_provider(const PuPackage *package, const Call *call)
{
    Call own = *call;
    if (call->urn && type_is_provider(urn_type(call->urn))) {
        own.type = urn_type(call->urn);
        return own;
    }
    g_autofree char *type = g_strconcat(PROVIDER_TYPE_PREFIX, package->base.spec.name, NULL);
    own.urn = urn_make("stack", package->project->name, NULL, type, "default");
    own.type = urn_type(own.urn);
    return own;
}

static Provider *package_configure(Package *base, const Call *call, const Value *config,
                                   GError **error)
{
    PuPackage *package = (PuPackage *)base;
    Call own = call_about_provider(package, call);
    PuPlugin *plugin = package_is_dynamic(base->spec.name)
                           ? pu_plugin_new(&package->installation, package->project, config,
                                           call->cancellable, error)
                           : standby_take(&package->standby, call->cancellable, error);
    return plugin ? pu_provider_new(&base->spec, plugin, &own, config, error) : NULL;
}

static gboolean package_compare_configs(Package *base, const Call *call, const Value *before,
                                        const Value *after, Proposal *out_proposal, GError **error)
{
    PuPackage *package = (PuPackage *)base;
    if (package_is_dynamic(base->spec.name))
        return TRUE;
    Call own = call_about_provider(package, call);
    PuPlugin *plugin = standby_take(&package->standby, call->cancellable, error);
    if (!plugin)
        return FALSE;
    gboolean ok = pu_compare_configs(plugin, &own, before, after, out_proposal, error);
    standby_keep(&package->standby, plugin);
    return ok;
}

static void package_warm_up(Package *base, GCancellable *cancellable)
{
    if (!package_is_dynamic(base->spec.name))
        standby_warm_up(&((PuPackage *)base)->standby, cancellable);
}

static void package_free(Package *base)
{
    PuPackage *package = (PuPackage *)base;
    standby_clear(&package->standby);
    g_clear_pointer(&package->schema, pu_schema_free);
    project_unref(package->project);
    g_clear_object(&package->cancellable);
    g_mutex_clear(&package->lock);
    g_free(package);
}

Package *pu_package_new(const Installation *installation, const Project *project,
                        GCancellable *cancellable)
{
    static const PackageClass class = {
        .describe = package_describe,
        .configure = package_configure,
        .free = package_free,
        .compare_configs = package_compare_configs,
        .warm_up = package_warm_up,
    };
    PuPackage *package = g_new0(PuPackage, 1);
    package->base = (Package){.class = &class, .spec = installation->spec, .is_pulumi = TRUE};
    package->installation = *installation;
    package->project = project_ref(project);
    g_set_object(&package->cancellable, cancellable);
    standby_init(&package->standby, start_plugin, (GDestroyNotify)pu_plugin_free, package);
    g_mutex_init(&package->lock);
    return &package->base;
}
