#include "provider/pulumi/schema.h"

#include "base/error.h"
#include "base/value_json.h"

/* The keys of `properties`; with a `mark`, only those for which it is true. */
static json_t *names_of(json_t *properties, const char *mark)
{
    json_t *names = json_array();
    const char *name = NULL;
    json_t *property = NULL;
    json_object_foreach (properties, name, property)
        if (!mark || json_is_true(json_object_get(property, mark)))
            json_array_append_new(names, json_string(name));
    return names;
}

/* As Pulumi spells a path: a list or a map stands for its items. Any object that is not a reference
 * is a map, of strings unless it says otherwise. */
static const char *items_suffix(json_t *property)
{
    const char *type = json_string_value(json_object_get(property, "type"));
    if (!type || json_object_get(property, "$ref") || json_object_get(property, "oneOf"))
        return "";
    if (g_str_equal(type, "array"))
        return "[*]";
    return g_str_equal(type, "object") ? ".*" : "";
}

static json_t *replacing_paths_of(json_t *properties)
{
    json_t *paths = json_array();
    const char *name = NULL;
    json_t *property = NULL;
    json_object_foreach (properties, name, property)
        if (json_is_true(json_object_get(property, "replaceOnChanges")))
            json_array_append_new(paths, json_sprintf("%s%s", name, items_suffix(property)));
    return paths;
}

static json_t *constants_of(json_t *properties)
{
    json_t *constants = json_object();
    const char *name = NULL;
    json_t *property = NULL;
    json_object_foreach (properties, name, property)
        if (json_object_get(property, "const"))
            json_object_set(constants, name, json_object_get(property, "const"));
    return constants;
}

/* One with a default or a constant need not be written. */
static json_t *required_of(json_t *listed, json_t *properties)
{
    json_t *required = json_array();
    for (size_t i = 0; i < json_array_size(listed); i++) {
        json_t *name = json_array_get(listed, i);
        json_t *property = json_object_get(properties, json_string_value(name));
        if (property && !json_object_get(property, "default") &&
            !json_object_get(property, "defaultInfo") && !json_object_get(property, "const"))
            json_array_append(required, name);
    }
    return required;
}

static json_t *aliases_of(json_t *listed)
{
    json_t *types = json_array();
    for (size_t i = 0; i < json_array_size(listed); i++) {
        json_t *alias = json_array_get(listed, i);
        json_t *type = json_is_string(alias) ? alias : json_object_get(alias, "type");
        if (json_is_string(type))
            json_array_append(types, type);
    }
    return types;
}

static json_t *digest_resource(json_t *resource)
{
    json_t *inputs = json_object_get(resource, "inputProperties");
    json_t *outputs = json_object_get(resource, "properties");
    return json_pack("{so so so so so so so so sb}", "replaceOnChanges",
                     replacing_paths_of(outputs), "inputs", names_of(inputs, NULL), "required",
                     required_of(json_object_get(resource, "requiredInputs"), inputs), "outputs",
                     names_of(outputs, NULL), "secretInputs", names_of(inputs, "secret"),
                     "secretOutputs", names_of(outputs, "secret"), "constants",
                     constants_of(inputs), "aliases",
                     aliases_of(json_object_get(resource, "aliases")), "isComponent",
                     json_is_true(json_object_get(resource, "isComponent")));
}

static json_t *digest_function(json_t *function)
{
    json_t *arguments = json_object_get(function, "inputs");
    json_t *inputs = json_object_get(arguments, "properties");
    json_t *outputs = json_object_get(json_object_get(function, "outputs"), "properties");
    return json_pack("{so so so sb}", "inputs", names_of(inputs, NULL), "required",
                     required_of(json_object_get(arguments, "required"), inputs), "outputs",
                     names_of(outputs, NULL), "isOpen", outputs == NULL);
}

static GVariant *digest_all(json_t *members, json_t *(*digest_one)(json_t *))
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(ss)"));
    const char *token = NULL;
    json_t *member = NULL;
    json_object_foreach (members, token, member) {
        g_autoptr(json_t) digest = digest_one(member);
        g_autofree char *text = json_dumps(digest, JSON_COMPACT);
        g_variant_builder_add(&list, "(ss)", token, text);
    }
    return g_variant_builder_end(&list);
}

GVariant *pu_schema_digest(const char *json, gsize size, GError **error)
{
    json_error_t problem;
    g_autoptr(json_t) schema = json_loadb(json, size, JSON_DECODE_INT_AS_REAL, &problem);
    if (!schema) {
        fail(error, "its schema is not JSON: %s", problem.text);
        return NULL;
    }
    g_autoptr(json_t) provider = json_pack("{sO?}", "", json_object_get(schema, "provider"));
    GVariant *lists[] = {
        [MEMBER_RESOURCE] = digest_all(json_object_get(schema, "resources"), digest_resource),
        [MEMBER_FUNCTION] = digest_all(json_object_get(schema, "functions"), digest_function),
        [MEMBER_PROVIDER] = digest_all(provider, digest_resource),
    };
    return g_variant_ref_sink(g_variant_new_tuple(lists, G_N_ELEMENTS(lists)));
}
