#include "base/secrets.h"
#include "provider/plugin/output.h"
#include "provider/terraform/log.h"
#include "tests/support/check.h"

#include <unistd.h>

#define RECORD(level, type, message)                                                      \
    "{\"@level\":\"" level "\",\"@message\":\"" message "\",\"tf_resource_type\":\"" type \
    "\",\"tf_rpc\":\"Apply\"}\n"

typedef struct {
    int pipe[2];
    PluginOutput *output;
    Audience *audience;
} Printer;

static int set_up(void **state)
{
    Printer *printer = g_new(Printer, 1);
    assert_int_equal(pipe(printer->pipe), 0);
    printer->audience = audience_new();
    printer->output = plugin_output_new(-1, printer->pipe[0], tf_log_line, printer->audience);
    *state = printer;
    return 0;
}

static int tear_down(void **state)
{
    g_autofree Printer *printer = *state;
    plugin_output_free(printer->output);
    audience_free(printer->audience);
    close(printer->pipe[0]);
    close(printer->pipe[1]);
    return 0;
}

static void print(const Printer *printer, const char *text)
{
    assert_int_equal(write(printer->pipe[1], text, strlen(text)), strlen(text));
}

static void collect(const char *line, gpointer lines)
{
    g_string_append_printf(lines, "%s;", line);
}

TEST(a_log_line_goes_to_its_call_only_when_that_is_certain)
{
    Printer *printer = *state;
    g_autoptr(GString) lines = g_string_new(NULL);
    Call call = {.on_output = collect, .data = lines};
    Hearer listeners[] = {{&call, "Apply", "a"}, {&call, "Apply", "b"}, {&call, "Apply", "b"}};
    for (guint i = 0; i < G_N_ELEMENTS(listeners); i++)
        audience_join(printer->audience, &listeners[i]);
    print(printer, RECORD("info", "a", "waiting") RECORD("debug", "a", "noise")
                       RECORD("info", "b", "whose?") RECORD("info", "c", "nobody's"));
    plugin_output_flush(printer->output);
    for (guint i = 0; i < G_N_ELEMENTS(listeners); i++)
        audience_leave(printer->audience, &listeners[i]);
    assert_string_equal(lines->str, "waiting;");
}

TEST(a_secret_that_is_printed_a_line_at_a_time_is_masked)
{
    Printer *printer = *state;
    g_autoptr(GString) lines = g_string_new(NULL);
    Hearer hearer = {&(Call){.on_output = collect, .data = lines}, "Apply", "a"};
    secrets_remember("first of the key\n\nsecond of the key");
    audience_join(printer->audience, &hearer);
    print(printer,
          RECORD("info", "a", "first of the key") "first of the key\n\nsecond of the key\n");
    plugin_output_flush(printer->output);
    audience_leave(printer->audience, &hearer);
    g_autofree char *words = plugin_output_last_words(printer->output);
    assert_string_equal(lines->str, SECRET_MASK ";");
    assert_lacks(words, "of the key");
}

TEST(the_cause_of_a_panic_outlasts_its_stacks)
{
    Printer *printer = *state;
    print(printer, "earlier\npanic: nil map\n");
    for (guint i = 0; i < 20000; i++)
        print(printer, "goroutine\n");
    g_autofree char *words = plugin_output_last_words(printer->output);
    assert_true(g_str_has_prefix(words, "panic: nil map\ngoroutine\n"));
    assert_true(strlen(words) < 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_line_goes_to_its_call_only_when_that_is_certain),
        cmocka_unit_test(a_secret_that_is_printed_a_line_at_a_time_is_masked),
        cmocka_unit_test(the_cause_of_a_panic_outlasts_its_stacks),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
