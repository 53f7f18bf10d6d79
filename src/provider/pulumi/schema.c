#include "provider/pulumi/schema.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/text.h"
#include "base/value_json.h"
#include "resource/urn.h"

struct PuSchema {
    const char *package;
    GVariant *content;
    GHashTable *members[MEMBER_PROVIDER + 1]; /* For each kind, by interned token as written. */
};

static void member_free(gpointer data)
{
    Member *member = data;
    g_free((gpointer)member->inputs);
    g_free((gpointer)member->required);
    g_free((gpointer)member->outputs);
    g_free((gpointer)member->secret_inputs);
    g_free((gpointer)member->secret_outputs);
    g_free((gpointer)member->replace_on_changes);
    g_free((gpointer)member->former_tokens);
    value_unref((Value *)member->constants);
    g_free(member);
}

PuSchema *pu_schema_new(const char *package, GVariant *content)
{
    PuSchema *schema = g_new(PuSchema, 1);
    *schema = (PuSchema){.package = package, .content = content ? g_variant_ref(content) : NULL};
    for (guint kind = 0; kind < G_N_ELEMENTS(schema->members); kind++)
        schema->members[kind] = g_hash_table_new_full(NULL, NULL, NULL, member_free);
    return schema;
}

void pu_schema_free(PuSchema *schema)
{
    for (guint kind = 0; kind < G_N_ELEMENTS(schema->members); kind++)
        g_hash_table_unref(schema->members[kind]);
    g_clear_pointer(&schema->content, g_variant_unref);
    g_free(schema);
}

/* With room for `spare` more. */
static const char **names_at(const Value *digest, const char *key, guint spare)
{
    const Value *list = value_get(digest, key);
    const char **names = g_new0(const char *, value_count(list) + spare + 1);
    for (guint i = 0; i < value_count(list); i++)
        names[i] = intern(value_string(value_at(list, i)));
    return names;
}

static const char **readable_names(const Value *digest, MemberKind kind)
{
    const char **names = names_at(digest, "outputs", 2);
    guint count = value_count(value_get(digest, "outputs"));
    if (kind != MEMBER_FUNCTION) {
        names[count] = "id";
        names[count + 1] = "urn";
    }
    return names;
}

/* With no digest, it allows anything. */
static Member *member_new(MemberKind kind, const char *token, const char *digest_text)
{
    g_autoptr(Value) digest = digest_text ? value_parse(digest_text, NULL) : NULL;
    Member *member = g_new(Member, 1);
    *member = (Member){
        .token = intern(token),
        .inputs = names_at(digest, "inputs", 0),
        .required = names_at(digest, "required", 0),
        .outputs = readable_names(digest, kind),
        .secret_inputs = names_at(digest, "secretInputs", 0),
        .secret_outputs = names_at(digest, "secretOutputs", 0),
        .replace_on_changes = names_at(digest, "replaceOnChanges", 0),
        .former_tokens = names_at(digest, "aliases", 0),
        .constants = value_ref(value_get(digest, "constants")),
        .is_open = !digest || value_bool(value_get(digest, "isOpen")),
        .is_component = value_bool(value_get(digest, "isComponent")),
    };
    return member;
}

static char *with_own_module(const char *token)
{
    const char *name = strrchr(token, ':');
    return name ? g_strdup_printf("%.*s/%s%s", (int)(name - token), token, name + 1, name)
                : g_strdup(token);
}

static Member *find_spelled(GVariant *list, MemberKind kind, const char *spelling)
{
    const char *found[2] = {NULL, NULL};
    for (gsize i = 0; i < g_variant_n_children(list); i++) {
        const char *token = NULL;
        const char *digest = NULL;
        g_variant_get_child(list, i, "(&s&s)", &token, &digest);
        if (g_str_equal(token, spelling))
            return member_new(kind, token, digest);
        if (g_ascii_strcasecmp(token, spelling) == 0) {
            found[0] = token;
            found[1] = digest;
        }
    }
    return found[0] ? member_new(kind, found[0], found[1]) : NULL;
}

static void refuse_token(GVariant *list, MemberKind kind, const char *token, GError **error)
{
    g_autofree const char **known = g_new0(const char *, g_variant_n_children(list) + 1);
    for (gsize i = 0; i < g_variant_n_children(list); i++)
        g_variant_get_child(list, i, "(&s&s)", &known[i], NULL);
    g_autofree char *longer = with_own_module(token);
    g_autofree char *near = text_suggest(token, known);
    g_autofree char *near_longer = text_suggest(longer, known);
    fail(error, "unknown %s \"%s\"%s", kind == MEMBER_FUNCTION ? "function" : "type", token,
         *near ? near : near_longer);
}

static Member *find_member(const PuSchema *schema, MemberKind kind, const char *token,
                           GError **error)
{
    if (!schema->content)
        return member_new(kind, token, NULL);
    g_autoptr(GVariant) list = g_variant_get_child_value(schema->content, kind);
    if (kind == MEMBER_PROVIDER) {
        Member *provider = find_spelled(list, kind, "");
        provider->token = token;
        return provider;
    }

    g_autofree char *longer = with_own_module(token);
    Member *member = find_spelled(list, kind, token);
    member = member ? member : find_spelled(list, kind, longer);
    if (!member)
        refuse_token(list, kind, token, error);
    return member;
}

const Member *pu_schema_member(PuSchema *schema, MemberKind kind, const char *token, GError **error)
{
    g_autofree char *provider_type = g_strconcat(PROVIDER_TYPE_PREFIX, schema->package, NULL);
    token = intern(kind == MEMBER_PROVIDER ? provider_type : token);
    Member *member = g_hash_table_lookup(schema->members[kind], token);
    if (!member && (member = find_member(schema, kind, token, error)))
        g_hash_table_insert(schema->members[kind], (gpointer)token, member);
    return member;
}
