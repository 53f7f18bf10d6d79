/* Types and functions, as their packages describe them. */
#include "program/yaml/compile/compiler.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/text.h"
#include "resource/urn.h"

#include <string.h>

static const Member stack_reference = {
    .token = STACK_REFERENCE_TYPE,
    .inputs = (const char *const[]){"name", NULL},
    .required = (const char *const[]){NULL},
    .outputs = (const char *const[]){"name", "outputs", "secretOutputNames", NULL},
};

/* A key that the provider never sees, such as a region, would send a change to the wrong place. */
static void check_provider_config(Compiler *compiler, Package *package, const char *name)
{
    const StackConfig *config = compiler->setting->config;
    g_autoptr(GPtrArray) keys = stack_config_keys(config);
    const char *bare = package_is_terraform(name) ? name + strlen(TF_PACKAGE_PREFIX) : NULL;
    const Member *member =
        bare ? package->class->describe(package, MEMBER_PROVIDER, "", NULL) : NULL;
    FOR_EACH (const char, key, member ? keys : NULL) {
        Position position = stack_config_node(config, key)->key_position;
        const char *own = config_key_within(key, name);
        const char *stray = config_key_within(key, bare);
        if (own)
            check_name(compiler, position, own, member->inputs, name, "setting");
        else if (stray && g_strv_contains(member->inputs, stray) &&
                 !g_str_equal(bare, compiler->setting->project->name))
            compile_warning(compiler, position, "%s does not configure %s; did you mean \"%s:%s\"?",
                            key, name, name, stray);
    }
}

/* Reports a package that cannot be opened once, at its first use. */
static Package *open_package(Compiler *compiler, const char *name, const char *version,
                             const Node *node)
{
    g_autofree char *text = g_strjoin(" ", name, version, NULL);
    gpointer key = (gpointer)intern(text);
    if (g_hash_table_contains(compiler->opened, key))
        return g_hash_table_lookup(compiler->opened, key);

    PackageSpec spec = setting_package_spec(compiler->setting, name);
    if (version)
        spec.version = intern(version);
    g_autoptr(GError) error = NULL;
    Package *package = packages_get(compiler->packages, &spec, &error);
    g_hash_table_insert(compiler->opened, key, package);
    if (!package)
        compile_error(compiler, node->position, "%s", error->message);
    else if (!version)
        check_provider_config(compiler, package, name);
    return package;
}

static const Member *describe(Compiler *compiler, MemberKind kind, const char *token,
                              const char *version, const Node *node)
{
    if (kind == MEMBER_RESOURCE && g_ascii_strcasecmp(token, STACK_REFERENCE_TYPE) == 0)
        return &stack_reference;
    if (kind == MEMBER_RESOURCE && type_is_provider(token))
        kind = MEMBER_PROVIDER;
    if (g_str_equal(type_package(token), "pulumi")) {
        compile_error(compiler, node->position,
                      "unknown type \"%s\"; did you mean \"" STACK_REFERENCE_TYPE
                      "\" or \"" PROVIDER_TYPE_PREFIX "PACKAGE\"?",
                      token);
        return NULL;
    }

    Package *package = open_package(compiler, type_package(token), version, node);
    g_autoptr(GError) error = NULL;
    const Member *member = package ? package->class->describe(package, kind, token, &error) : NULL;
    if (error)
        compile_error(compiler, node->position, "%s", error->message);
    if (member && member->is_component)
        compile_error(compiler, node->position,
                      "%s is a component, which only a program written with an SDK can use",
                      member->token);
    return member;
}

/* The version that the options name, themselves or through their provider's own options. */
static const char *written_version(Compiler *compiler, const char *token, const Node *owner)
{
    const Node *options = node_get(owner, "options");
    const char *provider_text = node_get_text(options, "provider");
    const Symbol *provider = g_hash_table_lookup(compiler->default_providers, type_package(token));
    if (provider_text) {
        g_autofree char *name = g_strdup(provider_text);
        provider = g_hash_table_lookup(compiler->names,
                                       intern(g_strstrip(g_strdelimit(name, "${}", ' '))));
    }
    const char *version = node_get_text(options, "version");
    if (!version && provider && !type_is_provider(token))
        version = node_get_text(node_get(provider->node, "options"), "version");
    return version && !strchr(version, '$') ? version : NULL;
}

const Member *compile_member(Compiler *compiler, MemberKind kind, const char *token,
                             const Node *node, const Node *owner)
{
    if (!g_ascii_isalpha(*token) || strpbrk(token, "$ ")) {
        compile_error(compiler, node->position,
                      "\"%s\" is not a name such as aws_vpc or belay:local:File", token);
        return NULL;
    }
    token = type_expand(token);
    const char *version = written_version(compiler, token, owner);
    installer_set_url(packages_installer(compiler->packages), type_package(token),
                      node_get_text(node_get(owner, "options"), "pluginDownloadURL"));
    g_autofree char *key =
        g_strjoin(" ", kind == MEMBER_FUNCTION ? "fn" : "", token, version, NULL);
    const Member *member = g_hash_table_lookup(compiler->members, key);
    if (member)
        return member;
    member = describe(compiler, kind, token, version, node);
    g_hash_table_insert(compiler->members, g_steal_pointer(&key), (gpointer)member);
    return member;
}

/* Whether a computed or misspelt key of `inputs` may stand for `name`. */
static gboolean may_be_meant(const Member *member, const Expr *inputs, const char *name)
{
    FOR_EACH (const Expr, item, inputs->items) {
        if (!item->name)
            return TRUE;
        g_autofree char *suggestion = text_suggest(item->name, (const char *const[]){name, NULL});
        if (*suggestion && !g_strv_contains(member->inputs, item->name))
            return TRUE;
    }
    return FALSE;
}

void check_inputs(Compiler *compiler, const Member *member, const Expr *inputs, const Node *owner)
{
    if (!member || member->is_open || inputs->kind != EXPR_MAP)
        return;
    const char *type = type_short_name(member->token);
    FOR_EACH (const Expr, item, inputs->items) {
        Position position = item->node->key_position;
        if (!item->name || g_strv_contains(member->inputs, item->name))
            continue;
        if (g_strv_contains(member->outputs, item->name))
            compile_error(compiler, position, "%s of %s is an output, and cannot be set",
                          item->name, type);
        else
            check_name(compiler, position, item->name, member->inputs, type, "property");
    }

    for (const char *const *name = member->required; *name; name++)
        if (!expr_get(inputs, *name) && !may_be_meant(member, inputs, *name))
            compile_error(compiler, owner->key_position, "%s needs the property \"%s\"", type,
                          *name);
}
