#include "report/explain.h"

#include "report/plan_graph.h"
#include "report/plan_text.h"
#include "resource/urn.h"
#include "tests/support/check.h"
#include "tests/support/plans.h"

static char *why_text(const Plan *plan, const char *name)
{
    g_autoptr(Styled) out = styled_new();
    explain_why(out, plan, test_named(plan, name));
    return styled_text(out);
}

static char *text_of(void (*explain)(Styled *, const Plan *), const Plan *plan)
{
    g_autoptr(Styled) out = styled_new();
    explain(out, plan);
    return styled_text(out);
}

static void gather(const Styled *piece, gpointer data)
{
    g_autofree char *text = styled_text(piece);
    g_string_append(data, text);
}

static char *whole_text(const Plan *plan, gboolean show_sames)
{
    GString *text = g_string_new(NULL);
    plan_text_write(plan, &(PlanText){{.width = 100}, show_sames, gather, text});
    return g_string_free(text, FALSE);
}

static void decide(Plan *plan, const char *flag)
{
    Decision decision;
    assert_true(decision_parse_flag(flag, &decision, NULL));
    g_array_append_val(plan->decisions, decision);
}

TEST(a_chain_leads_from_a_replace_to_the_line_of_its_root)
{
    g_autoptr(Plan) plan = test_plan_cascade();
    g_autofree char *text = why_text(plan, "db");
    assert_string_equal(
        text, "db.subnet_id forces a replace\n"
              "└ it comes from subnet.id, and subnet is replaced: vpc_id forces it\n"
              "  └ it comes from vpc.id, and vpc is replaced: cidr_block forces it\n"
              "    └ config cidr changed, \"10.0.0.0/16\" → \"10.1.0.0/16\"  Pulumi.dev.yaml:4\n"
              "\n"
              "Delete first, because that is the default for its provider. "
              "To switch: --create-first db\n");
}

TEST(every_root_gets_its_chain)
{
    g_autoptr(Plan) plan = test_plan_new();
    PlanResource *key = test_resource(plan, "key", "aws_kms_key", ACTION_REPLACE);
    PlanResource *db = test_resource(plan, "db", "aws_db_instance", ACTION_REPLACE);
    test_root(key, CAUSE_OPERATOR, NULL, NULL);
    test_root(db, CAUSE_CODE, "engine", "the code changed engine");
    test_link(db, "kms_key_id", key);
    plan_seal(plan);

    g_autofree char *text = why_text(plan, "db");
    assert_contains(text, "db.engine forces a replace\n└ the code changed engine\n");
    assert_contains(text, "└ it comes from key.id, and key is replaced\n  └ you asked for it\n");
}

TEST(a_replace_that_hangs_on_an_unknown_only_may_happen)
{
    g_autoptr(Plan) plan = test_plan_chain(2);
    PlanResource *second = plan->resources->pdata[1];
    second->certain = FALSE;
    g_autofree char *verdict = explain_verdict(second);
    g_autofree char *text = why_text(plan, "r1");
    assert_string_equal(verdict, "may be replaced, create first");
    assert_contains(text, "r1.name may force a replace");
    assert_contains(text, "If it is unchanged, there is no replace.");
}

TEST(drift_shows_three_values_and_offers_to_ignore_it)
{
    g_autoptr(Plan) plan = test_plan_new();
    PlanResource *role = test_resource(plan, "role", "aws_iam_role", ACTION_REPLACE);
    Change *change = test_change(role, "path", "'/was/'", "'/wanted/'");
    value_assign(&change->live, test_value("'/by-hand/'"));
    change->drifted = TRUE;
    test_root(role, CAUSE_DRIFT, "path", NULL)->needs_refresh = TRUE;
    plan_seal(plan);

    g_autofree char *text = why_text(plan, "role");
    const char *parts[] = {"/was/", "/by-hand/", "/wanted/", "Only refresh", "--ignore role:path"};
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(text, parts[i]);
}

TEST(a_long_chain_keeps_both_ends)
{
    g_autoptr(Plan) plan = test_plan_chain(100);
    g_autofree char *text = why_text(plan, "r99");
    assert_contains(text, "r95 is replaced: name forces it\n        └ … and so on through 91 more, "
                          "until r3 is replaced: name forces it\n          └ it comes from r2.id");
    assert_contains(text, "the code changed it");
    assert_lacks(text, "r50");
}

TEST(a_delete_offers_the_rename)
{
    g_autoptr(Plan) plan = test_plan_new();
    PlanResource *created = test_resource(plan, "main-db", "aws_db_instance", ACTION_CREATE);
    test_resource(plan, "db", "aws_db_instance", ACTION_DELETE)->rename_to = created->urn;
    plan_seal(plan);
    g_autofree char *text = why_text(plan, "db");
    assert_contains(text, "no longer in the program");
    assert_contains(text, "--rename db=main-db");
}

TEST(consent_names_every_place_and_its_hazards_lead_with_data_loss)
{
    g_autoptr(Plan) plan = test_plan_cascade();
    g_autofree char *hazards = text_of(explain_consent_hazards, plan);
    assert_string_equal(hazards, "! data-loss: db holds data, and is replaced\n"
                                 "! outage: db is down for 6 waves\n");
    g_autofree char *text = text_of(explain_consent, plan);
    assert_string_equal(text, "Stack     shop/dev\n"
                              "Backend   .belay/state.db\n"
                              "Providers tf-aws: region us-east-1\n"
                              "Changes   ±3 replace  ~1 update  +1 create  1 same\n"
                              "Steps     8 in 6 waves\n");
}

TEST(decisions_about_one_resource_become_one_block_of_options)
{
    g_autoptr(Plan) plan = test_plan_cascade();
    PlanResource *db = (PlanResource *)test_named(plan, "db");
    db->renamed_from = urn_with_name(db->urn, "old db");
    decide(plan, "--create-first db");
    decide(plan, "--rename 'old db=db'");
    decide(plan, "--ignore db:tags.owner");
    decide(plan, "--replace vpc");

    g_autofree char *text = text_of(explain_decisions, plan);
    assert_contains(text, "  db:  # Pulumi.yaml:25\n"
                          "    options:\n"
                          "      deleteBeforeReplace: false\n"
                          "      aliases:\n"
                          "        - name: \"old db\"\n"
                          "      ignoreChanges:\n"
                          "        - tags.owner\n"
                          "--replace vpc is for one run, and has no form in code.\n");
}

TEST(a_glob_gives_each_resource_one_block_and_a_superseded_object_none)
{
    g_autoptr(Plan) plan = test_plan_new();
    test_resource(plan, "db", "aws_db_instance", ACTION_DELETE)->superseded = TRUE;
    test_resource(plan, "db", "aws_db_instance", ACTION_SAME);
    test_resource(plan, "db2", "aws_db_instance", ACTION_REPLACE);
    plan_seal(plan);
    decide(plan, "--create-first db2");
    decide(plan, "--ignore 'db*:tags'");

    g_autofree char *text = text_of(explain_decisions, plan);
    g_auto(GStrv) around_db = g_strsplit(text, "\n  db:", -1);
    assert_int_equal(g_strv_length(around_db), 2);
    assert_contains(text, "      deleteBeforeReplace: false\n"
                          "      ignoreChanges:\n"
                          "        - tags\n");
    assert_lacks(text, "for one run");
}

TEST(the_text_groups_replaces_and_ends_with_hazards)
{
    g_autoptr(Plan) plan = test_plan_cascade();
    g_autofree char *text = whole_text(plan, FALSE);
    const char *in_order[] = {
        "Root cause of 3 replaces",
        "Pulumi.dev.yaml:4",
        "± vpc",
        "± subnet",
        "± db",
        "~ lb",
        "shop-logs",
        "  1  - delete  db",
        "data-loss",
        "fix: --create-first db",
        "Summary: ±3 replace",
    };
    const char *rest = text;
    for (guint i = 0; i < G_N_ELEMENTS(in_order); i++) {
        assert_contains(rest, in_order[i]);
        rest = strstr(rest, in_order[i]);
    }
    assert_lacks(text, "zone");
    g_autofree char *with_sames = whole_text(plan, TRUE);
    assert_contains(with_sames, "zone  aws_route53_zone  is unchanged");
}

TEST(a_provider_upgrade_is_one_root_for_all_that_it_replaces)
{
    g_autoptr(Plan) plan = test_plan_new();
    for (guint i = 0; i < 20; i++) {
        g_autofree char *name = g_strdup_printf("queue%u", i);
        test_root(test_resource(plan, name, "aws_sqs_queue", ACTION_REPLACE), CAUSE_PROVIDER,
                  "fifo", "tf-aws went from 5.0.0 to 6.0.0");
    }
    plan_seal(plan);
    g_autofree char *text = whole_text(plan, FALSE);
    assert_contains(text, "Root cause of 20 replaces");
    assert_ptr_equal(strstr(text, "5.0.0"), g_strrstr(text, "5.0.0"));
}

TEST(the_text_of_a_chain_grows_in_step_with_it)
{
    g_autoptr(Plan) small = test_plan_chain(40);
    g_autoptr(Plan) large = test_plan_chain(400);
    g_autofree char *small_text = whole_text(small, FALSE);
    g_autofree char *large_text = whole_text(large, FALSE);
    assert_true(strlen(large_text) < 11 * strlen(small_text));
}

TEST(names_cannot_steer_the_terminal_or_break_out_of_dot)
{
    g_autoptr(Plan) plan = test_plan_new();
    test_resource(plan, "a\033[2J\"];", "aws_vpc", ACTION_CREATE);
    plan_seal(plan);
    g_autofree char *text = whole_text(plan, FALSE);
    g_autofree char *dot = plan_graph_dot(plan);
    assert_lacks(text, "\033");
    assert_lacks(dot, "\033");
    assert_contains(dot, "[2J\\\"];\\naws_vpc");
}

TEST(a_very_long_chain_is_told_by_its_two_ends)
{
    g_autoptr(Plan) plan = test_plan_chain(400);
    g_autoptr(Styled) out = styled_new();
    explain_why(out, plan, test_named(plan, "r399"));
    g_autofree char *text = styled_text(out);
    assert_contains(text, "r398 is replaced");
    assert_contains(text, "through 397 more, until r0 is replaced");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_very_long_chain_is_told_by_its_two_ends),
        cmocka_unit_test(a_chain_leads_from_a_replace_to_the_line_of_its_root),
        cmocka_unit_test(every_root_gets_its_chain),
        cmocka_unit_test(a_replace_that_hangs_on_an_unknown_only_may_happen),
        cmocka_unit_test(drift_shows_three_values_and_offers_to_ignore_it),
        cmocka_unit_test(a_long_chain_keeps_both_ends),
        cmocka_unit_test(a_delete_offers_the_rename),
        cmocka_unit_test(consent_names_every_place_and_its_hazards_lead_with_data_loss),
        cmocka_unit_test(decisions_about_one_resource_become_one_block_of_options),
        cmocka_unit_test(a_glob_gives_each_resource_one_block_and_a_superseded_object_none),
        cmocka_unit_test(the_text_groups_replaces_and_ends_with_hazards),
        cmocka_unit_test(a_provider_upgrade_is_one_root_for_all_that_it_replaces),
        cmocka_unit_test(the_text_of_a_chain_grows_in_step_with_it),
        cmocka_unit_test(names_cannot_steer_the_terminal_or_break_out_of_dot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
