/* Runs in which the cloud, or the program, does not do as it did in the plan. */
#include "program/load.h"
#include "tests/unit/engine/stage.h"

#define OLD THING("old", "")

/* In the run, `a` is updated, and its note comes out as 9 where the plan had 2. */
static Stage *surprised(const char *before, const char *after, Outcome outcome)
{
    g_autofree char *first = g_strconcat(THING("a", "note: 1") OLD, before, NULL);
    g_autofree char *second = g_strconcat(THING("a", "note: 2"), after, NULL);
    g_autoptr(Value) surprise = test_value("{'note': 9}");
    Stage *stage = stage_new();
    stage_deploy(stage, first);
    stage_program(stage, second);
    assert_non_null(stage_plan(stage, ""));
    stage->cloud->surprise = surprise;
    stage->allow_unforeseen = TRUE;
    assert_int_equal(stage_run(stage), outcome);
    stage->cloud->surprise = NULL;
    return stage;
}

static void assert_departs(const char *before, const char *after, const char *why)
{
    g_autoptr(Stage) stage = surprised(before, after, OUTCOME_DEPARTED);
    assert_contains(stage->refusal, why);
    assert_lacks(stage->cloud->calls->str, " b,");
    assert_lacks(stage->cloud->calls->str, "delete old");
}

TEST(an_update_that_was_not_planned_stops_the_run)
{
    assert_departs(THING("b", "note: 2"), THING("b", "note: '${a.note}'"),
                   "b: now needs update, but no change was approved");
}

TEST(a_replace_in_the_place_of_an_update_stops_the_run)
{
    assert_departs(THING("b", "size: 2"), THING("b", "size: '${a.note}', note: 1"),
                   "b: now needs replace because of size, but update was approved");
}

TEST(a_change_of_one_more_property_stops_the_run)
{
    assert_departs(THING("b", "slot: 2"), THING("b", "slot: '${a.note}', note: 1"),
                   "b: slot would change, which was not approved");
}

TEST(another_value_than_was_shown_stops_the_run)
{
    assert_departs("", THING("b", "note: '${a.note}'"),
                   "b: note would become 9, but 2 was approved");
}

TEST(an_unknown_does_not_excuse_the_value_beside_it)
{
    assert_departs("", THING("c", "") THING("b", "note: ['${c.id}', '${a.note}']"),
                   "b: note would become another value than was approved");
}

TEST(a_replace_that_turns_into_an_update_is_held_to_its_values)
{
    assert_departs(THING("b", "size: 9, note: 1"),
                   THING("b", "size: '${a.note}', note: '${a.note}'"),
                   "b: note would become 9, but 2 was approved");
}

TEST(a_replace_that_proves_needless_is_skipped)
{
    g_autoptr(Stage) stage =
        surprised(THING("b", "size: 9"), THING("b", "size: '${a.note}'"), OUTCOME_DONE);
    assert_string_equal(stage->cloud->calls->str, "update a, delete old, ");
}

/* A program that is one thing in a plan, and another in the run. */
typedef struct {
    Program program;
    Program *planned, *run;
} Turncoat;

static Program *planned(Program *program)
{
    return ((Turncoat *)program)->planned;
}

static void turncoat_start(Program *program, Monitor *monitor)
{
    Program *face = monitor->is_run ? ((Turncoat *)program)->run : planned(program);
    face->class->start(face, monitor);
}

static void turncoat_stop(Program *program)
{
    Turncoat *turncoat = (Turncoat *)program;
    turncoat->planned->class->stop(turncoat->planned);
    turncoat->run->class->stop(turncoat->run);
}

static PackageSpec turncoat_package_spec(Program *program, const char *package)
{
    return planned(program)->class->package_spec(planned(program), package);
}

static Value *turncoat_provider_config(Program *program, const char *package, GError **error)
{
    return planned(program)->class->provider_config(planned(program), package, error);
}

static char *turncoat_fingerprint(Program *program)
{
    return planned(program)->class->fingerprint(planned(program));
}

static gboolean turncoat_is_stale(Program *program)
{
    return planned(program)->class->is_stale(planned(program));
}

static void turncoat_free(Program *program)
{
    Turncoat *turncoat = (Turncoat *)program;
    turncoat->planned->class->free(turncoat->planned);
    turncoat->run->class->free(turncoat->run);
    g_free(turncoat);
}

static Program *load_turncoat(gpointer data, Diagnostics *diagnostics)
{
    static const ProgramClass class = {
        .start = turncoat_start,
        .stop = turncoat_stop,
        .package_spec = turncoat_package_spec,
        .provider_config = turncoat_provider_config,
        .fingerprint = turncoat_fingerprint,
        .is_stale = turncoat_is_stale,
        .free = turncoat_free,
    };
    const Stage *stage = data;
    g_autofree char *other = g_build_filename(stage->directory, "run", NULL);
    Turncoat *turncoat = g_new(Turncoat, 1);
    *turncoat = (Turncoat){
        {.class = &class},
        stage_load(stage, stage->directory, diagnostics),
        stage_load(stage, other, diagnostics),
    };
    return &turncoat->program;
}

/* Nothing may be deleted, and the next plan must find the state whole. */
static void assert_betrayal_stops(const char *before, const char *in_plan, const char *in_run,
                                  const char *why)
{
    g_autoptr(Stage) stage = stage_new();
    stage_deploy(stage, before);
    g_autofree char *text = g_strconcat("name: test\nruntime: yaml\nresources:\n", in_run, NULL);
    scratch_write(stage->directory, "run/Pulumi.yaml", text);
    stage->options.load_program = load_turncoat;
    stage_program(stage, in_plan);
    assert_non_null(stage_plan(stage, ""));
    assert_int_equal(stage_run(stage), OUTCOME_DEPARTED);
    assert_contains(stage->refusal, why);
    assert_string_equal(stage->cloud->calls->str, "");

    stage_program(stage, before);
    assert_int_equal(stage_plan(stage, "")->steps->len, 0);
}

TEST(a_program_that_registers_less_than_planned_deletes_nothing)
{
    assert_betrayal_stops(THING("a", "") THING("b", "") OLD, THING("a", "") THING("b", ""),
                          THING("a", ""), "the program ended without b, which the plan has");
}

TEST(an_early_delete_waits_for_the_resource_that_needs_it)
{
    assert_betrayal_stops(THING("a", "") THING("old", "name: x"),
                          THING("a", "") THING("new", "name: x"), THING("a", ""),
                          "the program ended without new");
}

TEST(a_resource_that_registers_after_all_is_not_deleted)
{
    assert_betrayal_stops(THING("a", "") OLD, THING("a", ""), THING("a", "") OLD,
                          "old: the program has it after all, but its delete was approved");
}

TEST(a_resource_that_the_plan_lacked_is_not_created)
{
    assert_betrayal_stops(THING("a", "") OLD, THING("a", ""), THING("a", "") THING("b", ""),
                          "b: needs create");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_update_that_was_not_planned_stops_the_run),
        cmocka_unit_test(a_replace_in_the_place_of_an_update_stops_the_run),
        cmocka_unit_test(a_change_of_one_more_property_stops_the_run),
        cmocka_unit_test(another_value_than_was_shown_stops_the_run),
        cmocka_unit_test(an_unknown_does_not_excuse_the_value_beside_it),
        cmocka_unit_test(a_replace_that_turns_into_an_update_is_held_to_its_values),
        cmocka_unit_test(a_replace_that_proves_needless_is_skipped),
        cmocka_unit_test(a_program_that_registers_less_than_planned_deletes_nothing),
        cmocka_unit_test(an_early_delete_waits_for_the_resource_that_needs_it),
        cmocka_unit_test(a_resource_that_registers_after_all_is_not_deleted),
        cmocka_unit_test(a_resource_that_the_plan_lacked_is_not_created),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
