/* What a change is put down to. */
#include "tests/support/plans.h"
#include "tests/unit/engine/stage.h"

static Stage *planned(const char *before, const char *after)
{
    Stage *stage = stage_new();
    stage_deploy(stage, before);
    stage_program(stage, after);
    assert_non_null(stage_plan(stage, ""));
    return stage;
}

TEST(the_far_end_of_a_cascade_is_not_blamed_on_its_own_code)
{
#define HOLDERS THING("b", "anchor: '${a.name}'") THING("c", "holds: ['${b.id}']")
    g_autoptr(Stage) stage =
        planned(THING("a", "name: x, size: 1") HOLDERS, THING("a", "name: x, size: 2") HOLDERS);
    const PlanResource *c = test_named(stage->plan, "c");
    assert_int_equal(c->action, ACTION_REPLACE);
    assert_int_equal(c->causes->len, 1);
    assert_int_equal(c->route_count, 1);
    assert_string_equal(c->routes[0].root->name, "a");
}

TEST(each_key_of_a_map_is_traced_to_its_own_source_and_line)
{
#define SOURCES_AND_MAP(first, second)                            \
    "  a: {type: 'cloud:Thing', properties: {note: " first "}}\n" \
    "  b:\n    type: cloud:Thing\n    properties:\n      note:\n" \
    "        k1: " second "\n        k10: ${a.note}\n        k2: same\n"
    g_autoptr(Stage) stage = planned(SOURCES_AND_MAP("1", "x"), SOURCES_AND_MAP("2", "z"));
    const GPtrArray *causes = test_named(stage->plan, "b")->causes;
    assert_int_equal(causes->len, 2);
    const Cause *written = causes->pdata[0];
    const Cause *computed = causes->pdata[1];
    assert_int_equal(written->kind, CAUSE_CODE);
    assert_string_equal(written->path, "note.k1");
    assert_int_equal(computed->kind, CAUSE_UPSTREAM);
    assert_string_equal(computed->path, "note.k10");
    assert_int_equal(computed->source.line, written->source.line + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_far_end_of_a_cascade_is_not_blamed_on_its_own_code),
        cmocka_unit_test(each_key_of_a_map_is_traced_to_its_own_source_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
