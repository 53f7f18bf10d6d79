/* The package and its provider: finds the type of each call, and does what all types share. */
#include "provider/builtin/package.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/text.h"
#include "provider/builtin/inputs.h"
#include "resource/urn.h"

static const BuiltinType patch_type = {
    .token = PATCH_TYPE,
    .inputs = {{.name = "target", .required = TRUE, .replaces = TRUE}, {.name = "set"}},
    .computed = "outputs",
};

static const BuiltinType *const types[] = {
    &directory_type, &file_type, &command_type, &random_string_type, &patch_type,
};

#define TYPE_COUNT G_N_ELEMENTS(types)

typedef struct {
    Member member;
    const char *inputs[MAX_INPUTS + 1];
    const char *required[MAX_INPUTS + 1];
    const char *outputs[MAX_INPUTS + 2];
} Description;

typedef struct {
    Package package;
    Site site;
    Description resources[TYPE_COUNT];
    Description provider;
} BuiltinPackage;

typedef struct {
    Provider provider;
    Site *site;
} BuiltinProvider;

/* An index into `types`, or -1. */
static int find_type(const char *token, GError **error)
{
    const char *tokens[TYPE_COUNT + 1] = {0};
    for (int i = 0; i < (int)TYPE_COUNT; i++) {
        if (g_ascii_strcasecmp(types[i]->token, token) == 0)
            return i;
        tokens[i] = types[i]->token;
    }
    g_autofree char *suggestion = text_suggest(token, tokens);
    fail(error, "the package belay has no resource type \"%s\"%s", token, suggestion);
    return -1;
}

static const BuiltinType *type_of_call(const Call *call, GError **error)
{
    int index = find_type(call->type, error);
    if (index < 0)
        return NULL;
    if (!types[index]->apply) {
        fail(error, "%s has no object of its own", call->type);
        return NULL;
    }
    return types[index];
}

static BuiltinJob make_job(Provider *provider, const Call *call, const Object *old,
                           const Value *inputs)
{
    return (BuiltinJob){((BuiltinProvider *)provider)->site, call, old, inputs};
}

/* Has `step`, a type's read or apply, make the object that the job leaves. */
static gboolean produce(gboolean (*step)(const BuiltinJob *, Object *, GError **),
                        const BuiltinJob *job, Object *out_object, GError **error)
{
    g_auto(Object) object = {
        .id = job->old ? g_strdup(job->old->id) : g_uuid_string_random(),
        .inputs = job->inputs ? value_copy(job->inputs) : value_new_map(),
        .outputs = value_new_map(),
    };
    if (job->old && job->old->private_state)
        object.private_state = value_ref(job->old->private_state);
    if (!step(job, &object, error))
        return FALSE;
    value_assign(&object.outputs, value_merge(object.inputs, object.outputs));
    if (object.id)
        object_assign(out_object, &object);
    return TRUE;
}

/* The hints of an import are as the program wrote them: they may be unchecked, or incomplete. */
static Value *tidy_hints(const BuiltinType *type, const BuiltinJob *job)
{
    BuiltinJob quiet = {.site = job->site, .call = &(Call){0}, .inputs = job->inputs};
    return inputs_check(type, &quiet, NULL);
}

static gboolean builtin_read(Provider *provider, const Call *call, const Object *old,
                             Object *out_live, GError **error)
{
    const BuiltinType *type = type_of_call(call, error);
    if (!type)
        return FALSE;
    BuiltinJob job = make_job(provider, call, old, old->inputs);
    g_autoptr(Value) hints = job_imports(&job) ? tidy_hints(type, &job) : NULL;
    if (hints)
        job.inputs = hints;
    return produce(type->read, &job, out_live, error);
}

static gboolean builtin_plan(Provider *provider, const Call *call, const PlanRequest *request,
                             Proposal *out_proposal, GError **error)
{
    const BuiltinType *type = type_of_call(call, error);
    BuiltinJob job = make_job(provider, call, request->old, request->inputs);
    Value *inputs = type ? inputs_check(type, &job, error) : NULL;
    if (!inputs)
        return FALSE;
    job.inputs = inputs;

    *out_proposal = (Proposal){
        .inputs = inputs,
        .outputs = value_copy(inputs),
        .changed = TRUE,
        .before = job.old && job.old->inputs ? value_ref(job.old->inputs) : value_new_map(),
        .after = value_ref(inputs),
    };
    if (job.old)
        inputs_compare(type, &job, out_proposal);
    if (out_proposal->replace_paths)
        job.old = NULL;
    if (type->computed)
        value_map_take(out_proposal->outputs, type->computed, type->predict(&job));
    return TRUE;
}

static gboolean builtin_apply(Provider *provider, const Call *call, const Object *old,
                              const Proposal *proposal, Object *out_object, GError **error)
{
    const BuiltinType *type = type_of_call(call, error);
    BuiltinJob job = make_job(provider, call, old, proposal->inputs);
    return type && produce(type->apply, &job, out_object, error);
}

static gboolean builtin_delete(Provider *provider, const Call *call, const Object *old,
                               GError **error)
{
    const BuiltinType *type = type_of_call(call, error);
    BuiltinJob job = make_job(provider, call, old, old->inputs);
    return type && (!type->delete || type->delete (&job, error));
}

static void free_provider(Provider *provider)
{
    provider_clear(provider);
    g_free(provider);
}

static Provider *configure(Package *package, G_GNUC_UNUSED const Call *call,
                           G_GNUC_UNUSED const Value *config, G_GNUC_UNUSED GError **error)
{
    static const ProviderClass class = {
        .read = builtin_read,
        .plan = builtin_plan,
        .apply = builtin_apply,
        .delete = builtin_delete,
        .free = free_provider,
    };
    BuiltinProvider *self = g_new0(BuiltinProvider, 1);
    self->provider = (Provider){.class = &class, .config = value_new_map()};
    self->site = &((BuiltinPackage *)package)->site;
    return &self->provider;
}

static const Member *describe(Package *package, MemberKind kind, const char *token, GError **error)
{
    BuiltinPackage *self = (BuiltinPackage *)package;
    if (kind == MEMBER_PROVIDER)
        return &self->provider.member;
    if (kind == MEMBER_FUNCTION) {
        fail(error, "the package belay has no function \"%s\"", token);
        return NULL;
    }
    int index = find_type(token, error);
    return index < 0 ? NULL : &self->resources[index].member;
}

static void fill_description(Description *description, const BuiltinType *type)
{
    guint count = 0, required = 0;
    for (const BuiltinInput *input = type->inputs; input->name; input++, count++) {
        description->inputs[count] = description->outputs[count] = input->name;
        if (input->required)
            description->required[required++] = input->name;
    }
    description->outputs[count] = type->computed;
    description->member = (Member){.token = intern(type->token),
                                   .inputs = description->inputs,
                                   .required = description->required,
                                   .outputs = description->outputs};
}

static void free_package(Package *package)
{
    BuiltinPackage *self = (BuiltinPackage *)package;
    g_mutex_clear(&self->site.tree_lock);
    g_free(self->site.directory);
    g_free(self);
}

Package *builtin_package_new(const char *project_directory)
{
    static const PackageClass class = {
        .describe = describe, .configure = configure, .free = free_package};
    BuiltinPackage *self = g_new0(BuiltinPackage, 1);
    self->package = (Package){.class = &class, .spec.name = intern("belay")};
    self->site.directory =
        g_canonicalize_filename(project_directory ? project_directory : ".", NULL);
    g_mutex_init(&self->site.tree_lock);
    for (gsize i = 0; i < TYPE_COUNT; i++)
        fill_description(&self->resources[i], types[i]);
    fill_description(&self->provider, &(BuiltinType){.token = PROVIDER_TYPE_PREFIX "belay"});
    return &self->package;
}
