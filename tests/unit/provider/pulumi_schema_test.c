#include "provider/pulumi/schema.h"
#include "tests/support/check.h"

TEST(a_list_or_a_map_that_forces_a_replace_stands_for_its_items)
{
    char json[] =
        "{'resources': {'a:b:C': {'properties': {"
        "'name': {'type': 'string', 'replaceOnChanges': true},"
        "'zones': {'type': 'array', 'items': {'type': 'string'},"
        "          'replaceOnChanges': true},"
        "'tags': {'type': 'object', 'additionalProperties': {'type': 'string'},"
        "         'replaceOnChanges': true},"
        "'labels': {'type': 'object', 'replaceOnChanges': true},"
        "'spec': {'type': 'object', '$ref': '#/types/a:b:Spec', 'replaceOnChanges': true},"
        "'notes': {'type': 'array', 'items': {'type': 'string'}}}}}}";
    g_autoptr(GVariant) digest = pu_schema_digest(g_strdelimit(json, "'", '"'), strlen(json), NULL);
    PuSchema *schema = pu_schema_new("a", digest);
    const Member *member = pu_schema_member(schema, MEMBER_RESOURCE, "a:b:C", NULL);
    g_autofree char *paths = g_strjoinv(" ", (char **)member->replace_on_changes);
    assert_string_equal(paths, "name zones[*] tags.* labels.* spec");
    pu_schema_free(schema);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_or_a_map_that_forces_a_replace_stands_for_its_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
