#include "base/each.h"
#include "catalog/catalog.h"
#include "tests/support/check.h"

#define AWS "tf-aws:index:"
#define RULE AWS "aws_security_group_rule"
#define ACL_RULE AWS "aws_network_acl_rule"
#define WEB_RULE "'security_group_id': 'sg-1', 'from_port': 443, 'to_port': 443"

static Catalog *load(const char *extension, Diagnostics *diagnostics)
{
    g_autoptr(Scratch) project = scratch_new();
    g_autoptr(Diagnostics) unexpected = diagnostics_new();
    if (extension)
        scratch_write(project, "belay.types.yaml", extension);
    Catalog *catalog = catalog_new(project, diagnostics ? diagnostics : unexpected);
    FOR_EACH (const Diagnostic, diagnostic, unexpected)
        fail_msg("%s", diagnostic_format(diagnostic));
    return catalog;
}

static GPtrArray *keys_of(const Catalog *catalog, const char *type, const char *json)
{
    g_autoptr(Value) properties = test_value(json);
    return catalog_keys(catalog, type, properties, NULL);
}

static guint count_keys(const Catalog *catalog, const char *type, const char *json)
{
    g_autoptr(GPtrArray) keys = keys_of(catalog, type, json);
    return keys ? keys->len : 0;
}

/* Both must have a key. */
static gboolean collide(const Catalog *catalog, const char *type, const char *json,
                        const char *other_type, const char *other_json)
{
    g_autoptr(GPtrArray) keys = keys_of(catalog, type, json);
    g_autoptr(GPtrArray) others = keys_of(catalog, other_type, other_json);
    assert_true(keys && others);
    FOR_EACH (const UniqueKey, key, keys)
        FOR_EACH (const UniqueKey, other, others)
            if (g_str_equal(key->text, other->text))
                return TRUE;
    return FALSE;
}

TEST(files_and_folders_share_paths_however_they_are_spelled)
{
    g_autoptr(Catalog) catalog = load(NULL, NULL);
    const char *file = "belay:local:File", *path = "{'path': 'out/a'}";
    assert_true(collide(catalog, file, path, "belay:local:Directory", "{'path': './out//a/'}"));
    assert_true(collide(catalog, file, path, "tf-disk:index:local_file", "{'filename': 'out/a'}"));
    assert_false(collide(catalog, file, path, file, "{'path': '/out/a'}"));
    g_autoptr(GPtrArray) keys = keys_of(catalog, file, path);
    assert_string_equal(((UniqueKey *)keys->pdata[0])->description, "path \"out/a\"");
    assert_true(((UniqueKey *)keys->pdata[0])->global);
}

TEST(security_group_rules_collide_across_types_for_each_source)
{
    g_autoptr(Catalog) catalog = load(NULL, NULL);
    const char *old = "{" WEB_RULE ", 'type': 'ingress', 'protocol': '6', 'self': false,"
                      " 'cidr_blocks': ['10.0.0.0/8', '?', '1.1.1.1/32'], 'ipv6_cidr_blocks': [],"
                      " 'source_security_group_id': '?'}";
    const char *new = "{" WEB_RULE ", 'ip_protocol': 'tcp', 'cidr_ipv4': '1.1.1.1/32'}";
    assert_int_equal(count_keys(catalog, RULE, old), 2);
    assert_true(collide(catalog, RULE, old, AWS "aws_vpc_security_group_ingress_rule", new));
    assert_false(collide(catalog, RULE, old, AWS "aws_vpc_security_group_egress_rule", new));
    assert_true(collide(catalog, RULE, old, "aws:ec2/securityGroupRule:SecurityGroupRule",
                        "{'securityGroupId': 'sg-1', 'type': 'ingress', 'protocol': 'TCP',"
                        " 'fromPort': 443, 'toPort': '443', 'cidrBlocks': ['10.0.0.0/8']}"));
}

TEST(acl_rule_numbers_collide_within_a_direction_whatever_the_protocol)
{
    g_autoptr(Catalog) catalog = load(NULL, NULL);
    const char *rule = "{'network_acl_id': 'acl-1', 'rule_number': 100, 'protocol': 'tcp'}";
    assert_true(collide(catalog, ACL_RULE, rule, ACL_RULE,
                        "{'network_acl_id': 'acl-1', 'rule_number': '100', 'egress': false}"));
    assert_false(collide(catalog, ACL_RULE, rule, ACL_RULE,
                         "{'network_acl_id': 'acl-1', 'rule_number': 100, 'egress': true}"));
}

TEST(a_regional_name_collides_only_within_its_region_and_type)
{
    g_autoptr(Catalog) catalog = load(NULL, NULL);
    const char *queue = AWS "aws_sqs_queue", *east = "{'name': 'q', 'region': 'us-east-1'}";
    assert_true(collide(catalog, queue, east, "aws:sqs:Queue", east));
    assert_false(collide(catalog, queue, east, queue, "{'name': 'q', 'region': 'eu-west-1'}"));
    assert_false(collide(catalog, queue, east, AWS "aws_sns_topic", east));
    assert_true(collide(catalog, queue, "{'name': 'q'}", queue, "{'name': 'q', 'region': ''}"));
}

TEST(an_unknown_or_missing_part_gives_no_key)
{
    g_autoptr(Catalog) catalog = load(NULL, NULL);
    assert_int_equal(count_keys(catalog, AWS "aws_sqs_queue", "{'name': '?'}"), 0);
    assert_int_equal(count_keys(catalog, AWS "aws_sqs_queue", "{'name': ''}"), 0);
    assert_int_equal(count_keys(catalog, AWS "aws_sqs_queue", "{'name': 'q', 'region': '?'}"), 0);
    const char *secret = "tf-k8s:index:kubernetes_secret";
    assert_int_equal(count_keys(catalog, secret, "{'metadata': '?'}"), 0);
    assert_int_equal(count_keys(catalog, secret, "{'metadata': {'name': 'a', 'uid': '?'}}"), 1);
}

TEST(a_secret_part_collides_but_is_not_described)
{
    g_autoptr(Catalog) catalog = load(NULL, NULL);
    const char *role = AWS "aws_iam_role", *secret = "{'name': {'$secret': 'Hush'}}";
    assert_true(collide(catalog, role, secret, role, "{'name': 'hush'}"));
    g_autoptr(GPtrArray) keys = keys_of(catalog, role, secret);
    assert_lacks(((UniqueKey *)keys->pdata[0])->description, "ush");
}

TEST(databases_and_buckets_hold_data_and_files_do_not)
{
    g_autoptr(Catalog) catalog = load(NULL, NULL);
    assert_true(catalog_holds_data(catalog, "tf-pg:index:postgresql_database"));
    assert_true(catalog_holds_data(catalog, "aws:s3/bucketV2:BucketV2"));
    assert_true(catalog_holds_data(catalog, "azure-native:storage/v20230101:StorageAccount"));
    assert_false(catalog_holds_data(catalog, "belay:local:File"));
    assert_false(catalog_holds_data(catalog, "acme:index:Widget"));
}

TEST(an_identity_serves_unless_the_table_speaks_of_keys)
{
    g_autoptr(Catalog) catalog = load("acme_off: {unique: []}", NULL);
    g_autoptr(Value) properties = test_value("{'a': 'x', 'b': 2}");
    const char *const identity[] = {"a", "b", NULL};
    g_autoptr(GPtrArray) keys =
        catalog_keys(catalog, "tf-acme:index:acme_on", properties, identity);
    assert_string_equal(((UniqueKey *)keys->pdata[0])->description, "a \"x\", b 2");
    assert_null(catalog_keys(catalog, "tf-acme:index:acme_off", properties, identity));
}

TEST(a_project_adds_types_and_overrides_single_facts)
{
    g_autoptr(Catalog) catalog = load("acme:index:Widget:\n"
                                      "  unique: [serial_no, shelf slot=1]\n"
                                      "aws_sqs_queue: {data: false}\n"
                                      "aws_iam_role: {unique: []}\n",
                                      NULL);
    const char *widget = "acme:index:Widget";
    assert_true(collide(catalog, widget, "{'serial_no': 7, 'shelf': 'a'}", widget,
                        "{'shelf': 'a', 'slot': 1}"));
    assert_false(catalog_holds_data(catalog, AWS "aws_sqs_queue"));
    assert_int_equal(count_keys(catalog, AWS "aws_sqs_queue", "{'name': 'q'}"), 1);
    assert_int_equal(count_keys(catalog, AWS "aws_iam_role", "{'name': 'r'}"), 0);
}

TEST(each_mistake_in_a_projects_table_has_its_line)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Catalog) catalog = load("a: {uniqe: name}\n"
                                      "b: {unique: 'name:upper'}\n"
                                      "c: {unique: 'region?'}\n"
                                      "d: {unique: 'name, zone'}\n"
                                      "e: {data: maybe, also: f}\n"
                                      "g: {unique: [[name]]}\n"
                                      "h: false\n",
                                      diagnostics);
    assert_int_equal(diagnostics->len, 7);
    FOR_EACH (const Diagnostic, diagnostic, diagnostics) {
        assert_string_equal(diagnostic->position.file, "belay.types.yaml");
        assert_int_equal(diagnostic->position.line, diagnostic_index + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_and_folders_share_paths_however_they_are_spelled),
        cmocka_unit_test(security_group_rules_collide_across_types_for_each_source),
        cmocka_unit_test(acl_rule_numbers_collide_within_a_direction_whatever_the_protocol),
        cmocka_unit_test(a_regional_name_collides_only_within_its_region_and_type),
        cmocka_unit_test(an_unknown_or_missing_part_gives_no_key),
        cmocka_unit_test(a_secret_part_collides_but_is_not_described),
        cmocka_unit_test(databases_and_buckets_hold_data_and_files_do_not),
        cmocka_unit_test(an_identity_serves_unless_the_table_speaks_of_keys),
        cmocka_unit_test(a_project_adds_types_and_overrides_single_facts),
        cmocka_unit_test(each_mistake_in_a_projects_table_has_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
