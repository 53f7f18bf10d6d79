#include "resource/urn.h"

#include "base/intern.h"

#define URN_PREFIX "urn:pulumi:"

enum {
    FIELD_TYPES = 2,
    FIELD_NAME = 3,
};

static const char *intern_range(const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, end - start);
    return intern(text);
}

/* Where a field starts, or NULL. Only the last, the name, may itself hold "::". */
static const char *field_start(const char *urn, guint field)
{
    const char *cursor = g_str_has_prefix(urn, URN_PREFIX) ? urn : NULL;
    for (guint i = 0; cursor && i < field; i++) {
        cursor = strstr(cursor, "::");
        cursor = cursor ? cursor + 2 : NULL;
    }
    return cursor;
}

static const char *type_chain(const char *urn)
{
    const char *name = field_start(urn, FIELD_NAME);
    return name ? intern_range(field_start(urn, FIELD_TYPES), name - 2) : intern("");
}

const char *urn_make(const char *stack, const char *project, const char *parent, const char *type,
                     const char *name)
{
    const char *chain = parent ? type_chain(parent) : STACK_TYPE;
    gboolean nested = !g_str_equal(chain, STACK_TYPE);
    g_autofree char *urn = g_strconcat(URN_PREFIX, stack, "::", project, "::", nested ? chain : "",
                                       nested ? "$" : "", type, "::", name, NULL);
    return intern(urn);
}

gboolean urn_is_valid(const char *text)
{
    return field_start(text, FIELD_NAME) != NULL;
}

const char *urn_name(const char *urn)
{
    const char *name = field_start(urn, FIELD_NAME);
    return intern(name ? name : urn);
}

const char *urn_type(const char *urn)
{
    const char *chain = type_chain(urn);
    const char *last = strrchr(chain, '$');
    return last ? intern(last + 1) : chain;
}

const char *urn_with_name(const char *urn, const char *name)
{
    const char *old_name = field_start(urn, FIELD_NAME);
    g_autofree char *renamed =
        g_strdup_printf("%.*s%s", old_name ? (int)(old_name - urn) : 0, urn, name);
    return intern(renamed);
}

gboolean type_is_provider(const char *type)
{
    return g_str_has_prefix(type, PROVIDER_TYPE_PREFIX);
}

const char *type_package(const char *type)
{
    if (type_is_provider(type))
        return intern(type + strlen(PROVIDER_TYPE_PREFIX));
    return intern_range(type, type + strcspn(type, ":"));
}

const char *type_expand(const char *token)
{
    const char *colon = strchr(token, ':');
    g_autofree char *whole = NULL;
    if (!colon)
        whole = g_strdup_printf(TF_PACKAGE_PREFIX "%.*s:index:%s", (int)strcspn(token, "_"), token,
                                token);
    else if (!strchr(colon + 1, ':'))
        whole = g_strdup_printf("%.*s:index%s", (int)(colon - token), token, colon);
    return intern(whole ? whole : token);
}

const char *type_short_name(const char *type)
{
    if (type_is_provider(type)) {
        g_autofree char *name = g_strconcat("provider:", type_package(type), NULL);
        return intern(name);
    }
    if (g_str_has_prefix(type, TF_PACKAGE_PREFIX) && strchr(type, ':'))
        return intern(strrchr(type, ':') + 1);
    if (g_str_has_prefix(type, "belay:index:"))
        return intern(type + strlen("belay:index:"));
    return intern(g_str_has_prefix(type, "belay:") ? type + strlen("belay:") : type);
}

gboolean urn_is_implicit(const char *urn)
{
    const char *type = urn_type(urn);
    const char *name = urn_name(urn);
    if (!type_is_provider(type))
        return g_str_equal(type, STACK_TYPE);
    return g_str_equal(name, "default") ||
           (g_str_has_prefix(name, "default_") && g_ascii_isdigit(name[strlen("default_")]));
}

const char *provider_reference_urn(const char *reference)
{
    const char *id = reference ? g_strrstr(reference, "::") : NULL;
    g_autofree char *urn = id && id > reference ? g_strndup(reference, id - reference) : NULL;
    return intern(urn);
}
