#include "tests/support/plans.h"

#include "base/each.h"
#include "base/intern.h"
#include "resource/urn.h"
#include "tests/support/check.h"

Plan *test_plan_new(void)
{
    Plan *plan = plan_new(COMMAND_UP, "shop", "dev");
    plan->backend = intern(".belay/state.db");
    plan->refreshed = TRUE;
    return plan;
}

PlanResource *test_resource(Plan *plan, const char *name, const char *type, Action action)
{
    g_autofree char *token = g_strconcat("tf-aws:index:", type, NULL);
    const char *urn = urn_make(plan->stack, plan->project, NULL, token, name);
    PlanResource *resource = plan_add_resource(plan, urn, name, token, action);
    resource->certain = TRUE;
    resource->strategy = action == ACTION_REPLACE ? STRATEGY_DELETE_FIRST : STRATEGY_NONE;
    resource->source = (Position){intern("Pulumi.yaml"), 5 + 10 * resource->index, 3};
    return resource;
}

Change *test_change(PlanResource *resource, const char *path, const char *stored,
                    const char *desired)
{
    g_autoptr(Value) before = stored ? test_value(stored) : NULL;
    g_autoptr(Value) after = desired ? test_value(desired) : NULL;
    Change *change = changes_add(&resource->changes, path, before, after);
    change->forces_replace = resource->action == ACTION_REPLACE;
    return change;
}

Cause *test_root(PlanResource *resource, CauseKind kind, const char *path, const char *detail)
{
    Cause *cause = causes_add(&resource->causes, kind, path);
    cause->detail = g_strdup(detail);
    return cause;
}

void test_link(PlanResource *resource, const char *path, PlanResource *upstream)
{
    g_autofree char *id = g_strdup_printf("'%s-1'", upstream->name);
    test_change(resource, path, id, "'?'");
    Cause *cause = causes_add(&resource->causes, CAUSE_UPSTREAM, path);
    cause->upstream = upstream->urn;
    cause->upstream_path = intern("id");
    g_ptr_array_add(resource->dependencies, upstream);
}

PlanStep *test_step(Plan *plan, Action op, const PlanResource *resource, const PlanStep *after,
                    WaitReason reason)
{
    PlanStep *step = plan_add_step(plan, op, resource);
    if (after)
        step_add_wait(step, after->id, reason);
    return step;
}

const PlanResource *test_named(const Plan *plan, const char *name)
{
    FOR_EACH (const PlanResource, resource, plan->resources) {
        if (g_str_equal(resource->name, name))
            return resource;
    }
    fail_msg("the plan has no resource named %s", name);
}

static void add_cascade_hazards(Plan *plan, PlanResource *db)
{
    Hazard *outage = plan_add_hazard(plan, HAZARD_OUTAGE, FALSE, "db is down for 6 waves");
    g_ptr_array_add(outage->resources, db);
    g_ptr_array_add(outage->fixes, g_strdup("--create-first db"));
    Hazard *loss = plan_add_hazard(plan, HAZARD_DATA_LOSS, FALSE, "db holds data, and is replaced");
    g_ptr_array_add(loss->resources, db);
}

Plan *test_plan_cascade(void)
{
    Plan *plan = test_plan_new();
    g_ptr_array_add(plan->places, (gpointer)intern("tf-aws: region us-east-1"));
    PlanResource *vpc = test_resource(plan, "vpc", "aws_vpc", ACTION_REPLACE);
    PlanResource *subnet = test_resource(plan, "subnet", "aws_subnet", ACTION_REPLACE);
    PlanResource *db = test_resource(plan, "db", "aws_db_instance", ACTION_REPLACE);
    PlanResource *lb = test_resource(plan, "lb", "aws_lb", ACTION_UPDATE);
    PlanResource *logs = test_resource(plan, "logs", "aws_s3_bucket", ACTION_CREATE);
    test_resource(plan, "zone", "aws_route53_zone", ACTION_SAME);

    test_change(vpc, "cidr_block", "'10.0.0.0/16'", "'10.1.0.0/16'");
    test_root(vpc, CAUSE_CONFIG, "cidr_block",
              "config cidr changed, \"10.0.0.0/16\" → \"10.1.0.0/16\"")
        ->source = (Position){intern("Pulumi.dev.yaml"), 4, 3};
    test_link(subnet, "vpc_id", vpc);
    test_link(db, "subnet_id", subnet);
    test_link(lb, "subnet", subnet);
    db->holds_data = TRUE;
    logs->inputs = test_value("{'bucket': 'shop-logs'}");

    const PlanStep *step = test_step(plan, ACTION_DELETE, db, NULL, WAIT_DEPENDENT);
    test_step(plan, ACTION_CREATE, logs, NULL, WAIT_DEPENDENCY);
    step = test_step(plan, ACTION_DELETE, subnet, step, WAIT_DEPENDENT);
    step = test_step(plan, ACTION_DELETE, vpc, step, WAIT_DEPENDENT);
    step = test_step(plan, ACTION_CREATE, vpc, step, WAIT_REPLACE);
    step = test_step(plan, ACTION_CREATE, subnet, step, WAIT_DEPENDENCY);
    test_step(plan, ACTION_CREATE, db, step, WAIT_DEPENDENCY);
    test_step(plan, ACTION_UPDATE, lb, step, WAIT_DEPENDENCY);

    add_cascade_hazards(plan, db);
    plan_seal(plan);
    return plan;
}

Plan *test_plan_chain(guint length)
{
    Plan *plan = test_plan_new();
    PlanResource *previous = NULL;
    const PlanStep *step = NULL;
    for (guint i = 0; i < length; i++) {
        g_autofree char *name = g_strdup_printf("r%u", i);
        PlanResource *resource = test_resource(plan, name, "aws_sqs_queue", ACTION_REPLACE);
        resource->strategy = STRATEGY_CREATE_FIRST;
        if (previous) {
            test_link(resource, "name", previous);
        } else {
            test_change(resource, "name", "'a'", "'b'");
            test_root(resource, CAUSE_CODE, "name", "the code changed it");
        }
        step = test_step(plan, ACTION_CREATE, resource, step, WAIT_DEPENDENCY);
        previous = resource;
    }
    for (guint i = length; i > 0; i--)
        step = test_step(plan, ACTION_DELETE, plan->resources->pdata[i - 1], step, WAIT_DEPENDENT);
    plan_seal(plan);
    return plan;
}
