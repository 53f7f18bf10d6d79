/* Plans built by hand, for the tests of whatever shows one. Values are as test_value() reads. */
#pragma once

#include "plan/plan.h"

/* An empty plan of `up` for shop/dev. Seal it when it is complete. */
Plan *test_plan_new(void);
/* `type` is a Terraform type, such as "aws_vpc". A replace is certain, and deletes first. */
PlanResource *test_resource(Plan *plan, const char *name, const char *type, Action action);
/* NULL is absent. */
Change *test_change(PlanResource *resource, const char *path, const char *stored,
                    const char *desired);
Cause *test_root(PlanResource *resource, CauseKind kind, const char *path, const char *detail);
/* The input `path` is the id of `upstream`: adds the dependency, the change and the cause. */
void test_link(PlanResource *resource, const char *path, PlanResource *upstream);
/* `after` may be NULL. */
PlanStep *test_step(Plan *plan, Action op, const PlanResource *resource, const PlanStep *after,
                    WaitReason reason);
/* The first resource with this name. */
const PlanResource *test_named(const Plan *plan, const char *name);

/* Sealed. A config change replaces vpc, subnet and db (which holds data), deleting first; lb is
 * updated, logs is created, and zone stays. */
Plan *test_plan_cascade(void);
/* Sealed. r0 to r<length - 1> are replaced, each because of the one before, creating first. */
Plan *test_plan_chain(guint length);
