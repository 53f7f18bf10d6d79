#include "tests/unit/ui/console.h"

#include "base/each.h"
#include "tests/support/plans.h"

static gboolean creates_first(const Decisions *decisions)
{
    for (guint i = 0; decisions && i < decisions->len; i++)
        if (g_array_index(decisions, Decision, i).kind == DECISION_CREATE_FIRST)
            return TRUE;
    return FALSE;
}

static void add_hazard(Plan *plan, HazardKind kind, PlanResource *resource, const char *message,
                       const char *fix)
{
    Hazard *hazard = plan_add_hazard(plan, kind, FALSE, "%s", message);
    g_ptr_array_add(hazard->resources, resource);
    g_ptr_array_add(hazard->fixes, g_strdup(fix));
}

static void add_cascade(Plan *plan, PlanResource *chain[3])
{
    PlanResource *vpc = chain[0] = test_resource(plan, "vpc", "aws_vpc", ACTION_REPLACE);
    test_change(vpc, "cidr_block", "'10.0.0.0/16'", "'10.1.0.0/16'");
    test_change(vpc, "tags.team", "'web'", "'platform'")->forces_replace = FALSE;
    test_root(vpc, CAUSE_CONFIG, "cidr_block", "config cidr changed, 10.0.0.0/16 → 10.1.0.0/16")
        ->source = (Position){"Pulumi.dev.yaml", 4, 3};
    chain[1] = test_resource(plan, "subnet", "aws_subnet", ACTION_REPLACE);
    test_link(chain[1], "vpc_id", vpc);
    PlanResource *db = chain[2] = test_resource(plan, "db", "aws_db_instance", ACTION_REPLACE);
    test_link(db, "subnet_id", chain[1]);
    test_change(db, "password", "{'$secret': 'hunter2-old'}", "'plain-new'")->forces_replace =
        FALSE;
    db->outputs = test_value("{'password': 'plain-new', 'port': 5432, 'endpoint': '?'}");
    db->holds_data = TRUE;
    add_hazard(plan, HAZARD_DATA_LOSS, db, "db holds data, and is replaced", "--exclude db");
    for (int i = 0; i < 3; i++)
        chain[i]->strategy =
            creates_first(plan->decisions) ? STRATEGY_CREATE_FIRST : STRATEGY_DELETE_FIRST;
}

static void add_others(Plan *plan, PlanResource *subnet)
{
    test_link(test_resource(plan, "負荷分散-café", "aws_lb", ACTION_UPDATE), "subnets", subnet);
    PlanResource *site = test_resource(plan, "site", "web_site", ACTION_SAME);
    site->component = TRUE;
    PlanResource *old = test_resource(plan, "logs", "aws_s3_bucket", ACTION_DELETE);
    PlanResource *new = test_resource(plan, "access-logs-of-the-storefront-in-the-primary-region-2",
                                      "aws_s3_bucket", ACTION_CREATE);
    old->parent = new->parent = site->urn;
    old->rename_to = new->urn;
    test_resource(plan, "zone", "aws_route53_zone", ACTION_SAME)->outputs =
        test_value("{'name': 'shop.example'}");
    test_resource(plan, "queue", "aws_sqs_queue", ACTION_SAME);
}

static void add_steps(Plan *plan, PlanResource *chain[3])
{
    const PlanStep *last = NULL;
    gboolean create_first = creates_first(plan->decisions);
    FOR_EACH (const PlanResource, resource, plan->resources)
        if (resource->action == ACTION_CREATE)
            test_step(plan, ACTION_CREATE, resource, NULL, WAIT_DEPENDENCY);
    for (int i = 2; i >= 0 && !create_first; i--)
        last = test_step(plan, ACTION_DELETE, chain[i], last, WAIT_DEPENDENT);
    for (int i = 0; i < 3; i++)
        last = test_step(plan, ACTION_CREATE, chain[i], last, i ? WAIT_DEPENDENCY : WAIT_REPLACE);
    last = test_step(plan, ACTION_UPDATE, test_named(plan, "負荷分散-café"), last, WAIT_DEPENDENCY);
    for (int i = 2; i >= 0 && create_first; i--)
        last = test_step(plan, ACTION_DELETE, chain[i], last, WAIT_DEPENDENT);
    test_step(plan, ACTION_DELETE, test_named(plan, "logs"), last, WAIT_DEPENDENT);
}

Plan *sample_plan_unsealed(const Decisions *decisions)
{
    Plan *plan = test_plan_new();
    plan->seconds = 0.4;
    if (decisions)
        g_array_append_vals(plan->decisions, decisions->data, decisions->len);
    PlanResource *chain[3];
    add_cascade(plan, chain);
    add_others(plan, chain[1]);
    add_steps(plan, chain);
    return plan;
}

Plan *sample_plan(const Decisions *decisions)
{
    Plan *plan = sample_plan_unsealed(decisions);
    plan_seal(plan);
    return plan;
}
