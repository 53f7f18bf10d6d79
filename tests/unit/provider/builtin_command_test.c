#include "base/error.h"
#include "tests/unit/provider/builtin_rig.h"

#include <sys/wait.h>
#include <unistd.h>

#define COMMAND_TYPE "belay:local:Command"

/* A background process holds the lock on `held` for as long as it lives. */
#define HOLD_LOCK "exec 9>held; flock 9; sleep 600 & echo $! > pid; exec 9>&-; echo ready"
#define AWAIT_RELEASE "flock -w 60 held true"

TEST(output_is_relayed_live_and_loses_one_final_newline)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_true(rig_shell(rig, "mkdir sub && printf here > sub/f"));
    assert_true(rig_up(rig, "{'create': 'cat - f; echo; echo $N; echo; printf warn >&2',"
                            " 'dir': 'sub', 'environment': {'N': 7}}"));
    assert_string_equal(value_string(rig_output(rig, "stdout")), "here\n7\n");
    assert_contains(rig->lines->str, "here\n");
    assert_contains(rig->lines->str, "warn\n");
}

TEST(update_falls_back_to_create_and_sees_the_last_output)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_true(rig_up(rig, "{'create': 'echo a'}"));
    assert_true(rig_up(rig, "{'create': 'echo ${PULUMI_COMMAND_STDOUT}b'}"));
    assert_value(value_get(rig->proposal.outputs, "stdout"), "'?'");
    assert_true(rig_up(rig, "{'create': 'false', 'update': 'echo ${PULUMI_COMMAND_STDOUT}c',"
                            " 'delete': 'printf $PULUMI_COMMAND_STDOUT > gone'}"));
    assert_true(rig_delete(rig));
    assert_file(rig, "gone", "abc");
}

TEST(changing_only_delete_runs_nothing)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_true(rig_up(rig, "{'create': 'printf x >> log; echo out'}"));
    assert_true(rig_up(rig, "{'create': 'printf x >> log; echo out', 'delete': 'true'}"));
    assert_true(rig->proposal.changed);
    assert_value(value_get(rig->proposal.outputs, "stdout"), "'out'");
    assert_file(rig, "log", "x");
}

TEST(triggers_force_a_replace_with_unknown_output)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_true(rig_up(rig, "{'create': 'echo a', 'triggers': [1]}"));
    assert_true(rig_plan(rig, "{'create': 'echo a', 'triggers': ['?']}"));
    assert_string_equal(rig->proposal.replace_paths->pdata[0], "triggers");
    assert_value(value_get(rig->proposal.outputs, "stdout"), "'?'");
}

TEST(a_failure_gives_the_status_and_the_end_of_stderr)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_false(rig_up(rig, "{'create': 'seq 100 >&2; exit 3'}"));
    assert_int_equal(rig->error->code, BELAY_ERROR_FAILED);
    assert_contains(rig->error->message, "status 3:\n91\n");
    assert_true(g_str_has_suffix(rig->error->message, "\n100"));
    assert_false(rig_up(rig, "{'create': 'true', 'dir': 'missing'}"));
    assert_contains(rig->error->message, "\"missing\", is not a folder");
}

static void cancel_call(G_GNUC_UNUSED const char *line, gpointer data)
{
    g_cancellable_cancel(((Rig *)data)->call.cancellable);
}

TEST(cancellation_kills_the_whole_group)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    rig->call.on_output = cancel_call;
    assert_false(rig_up(rig, "{'create': '" HOLD_LOCK "; wait'}"));
    assert_int_equal(rig->error->code, BELAY_ERROR_UNCERTAIN);
    assert_contains(rig->error->message, "cancelled");
    assert_true(rig_shell(rig, AWAIT_RELEASE));
}

TEST(a_deadline_stops_the_command)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    rig->call.deadline = g_get_monotonic_time() + 20 * G_TIME_SPAN_MILLISECOND;
    assert_false(rig_up(rig, "{'create': 'sleep 600'}"));
    assert_int_equal(rig->error->code, BELAY_ERROR_UNCERTAIN);
    assert_contains(rig->error->message, "timed out");
}

static void die(G_GNUC_UNUSED const char *line, G_GNUC_UNUSED gpointer data)
{
    raise(SIGKILL);
}

TEST(the_whole_group_dies_with_belay)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    rig->call.on_output = die;
    pid_t belay = fork();
    if (belay == 0)
        _exit(rig_up(rig, "{'create': '" HOLD_LOCK "; wait'}"));
    int status = 0;
    waitpid(belay, &status, 0);
    assert_true(WIFSIGNALED(status));
    assert_true(rig_shell(rig, AWAIT_RELEASE));
}

TEST(a_background_process_neither_holds_up_the_step_nor_dies_with_it)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_true(rig_up(rig, "{'create': '" HOLD_LOCK "'}"));
    assert_value(rig_output(rig, "stdout"), "'ready'");
    assert_true(rig_shell(rig, "! flock -n held true && kill $(cat pid)"));
}

TEST(output_past_the_limit_is_dropped_and_does_not_prevent_the_delete)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    rig->call.on_output = NULL;
    assert_true(rig_up(rig, "{'create': 'head -c 4000000 /dev/zero | base64 -w0', 'delete': ':'}"));
    assert_int_equal(strlen(value_string(rig_output(rig, "stdout"))), 4 << 20);
    assert_contains(rig->complaints->str, "first 4 MiB");
    assert_true(rig_delete(rig));
}

TEST(output_that_is_not_text_is_made_valid)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_true(rig_shell(rig, "printf 'a\\377\\0b' > f") && rig_up(rig, "{'create': 'cat f'}"));
    assert_string_equal(value_string(rig_output(rig, "stdout")), "a\uFFFD\uFFFDb");
}

TEST(the_passphrase_is_withheld)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    g_setenv("PULUMI_CONFIG_PASSPHRASE", "words", TRUE);
    g_setenv("PULUMI_CONFIG_PASSPHRASE_FILE", "file", TRUE);
    assert_true(rig_up(rig, "{'create': 'env'}"));
    assert_contains(rig->lines->str, "PATH=");
    assert_lacks(rig->lines->str, "PULUMI_CONFIG_PASSPHRASE");
}

TEST(a_secret_input_makes_the_output_secret_and_hides_it)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_true(rig_up(rig, "{'create': 'echo $T | base64; echo $T >&2',"
                            " 'environment': {'T': {'$secret': 'hunter2'}}}"));
    assert_true(value_is_secret(value_get(rig->proposal.outputs, "stdout")));
    assert_true(value_is_secret(rig_output(rig, "stdout")));
    assert_string_equal(rig->lines->str, "[secret]\n");
}

TEST(an_adopted_command_is_not_run_again)
{
    g_autoptr(Rig) rig = rig_new(COMMAND_TYPE);
    assert_true(rig_import(rig, "done", "{'create': 'false', 'environment': {'N': 1}}"));
    assert_true(rig_plan(rig, "{'create': 'false', 'environment': {'N': 1}}"));
    assert_false(rig->proposal.changed);
    assert_value(rig_output(rig, "stdout"), "''");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_is_relayed_live_and_loses_one_final_newline),
        cmocka_unit_test(update_falls_back_to_create_and_sees_the_last_output),
        cmocka_unit_test(changing_only_delete_runs_nothing),
        cmocka_unit_test(triggers_force_a_replace_with_unknown_output),
        cmocka_unit_test(a_failure_gives_the_status_and_the_end_of_stderr),
        cmocka_unit_test(cancellation_kills_the_whole_group),
        cmocka_unit_test(a_deadline_stops_the_command),
        cmocka_unit_test(the_whole_group_dies_with_belay),
        cmocka_unit_test(a_background_process_neither_holds_up_the_step_nor_dies_with_it),
        cmocka_unit_test(output_past_the_limit_is_dropped_and_does_not_prevent_the_delete),
        cmocka_unit_test(output_that_is_not_text_is_made_valid),
        cmocka_unit_test(the_passphrase_is_withheld),
        cmocka_unit_test(a_secret_input_makes_the_output_secret_and_hides_it),
        cmocka_unit_test(an_adopted_command_is_not_run_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
