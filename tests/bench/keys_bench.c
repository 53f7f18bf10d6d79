/* Usage: keys_bench [RESOURCES]
 * Times $BELAY_BIN on a pseudo-terminal, from a key's press to the frame that answers it. The plan
 * replaces every resource: one root, and chains of five that hang on it. */
#include "tests/support/check.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

enum {
    RESOURCES = 10000,
    CHAIN = 5,
    SAMPLES = 20,
    TARGET_MS = 16,
    QUIET_MS = 25,
    SETTLE_MS = 700,
    PATIENCE_MS = 120000
};

typedef struct {
    const char *name;
    const char *before; /* Typed first, and not timed. */
    const char *keys;   /* Pressed in turn. */
    const char *result; /* If the key leads to a new plan, what its frame shows. */
    const char *after;
} Case;

static const Case CASES[] = {
    {"Move in the graph", "", "j", NULL, "g"},
    {"Move to and from the root", "", "Gg", NULL, ""},
    {"Page down", "", "\004", NULL, "g"},
    {"Move in the steps", "\t", "j", NULL, "\t\tg"},
    {"Move, with boxes", "4", "jk", NULL, "1"},
    {"Regroup by cause", "", "v", NULL, ""},
    {"Type a search", "/r1", "7\177", NULL, "\025\rg"},
    {"Open the confirmation", "", "Xq", NULL, ""},
    {"Switch a leaf's order", "G", "s", "undo", "g"},
    {"Switch the root's order", "", "s", "undo", ""},
};

static void write_program(const Scratch *folder, guint count, int release)
{
    g_autoptr(GString) text = g_string_new("name: bench\nruntime: yaml\nresources:\n");
    for (guint i = 0; i < count; i++) {
        g_string_append_printf(
            text, "  r%u:\n    type: belay:random:String\n    properties:\n      length: 8\n", i);
        if (i == 0)
            g_string_append_printf(text, "      keepers: {release: v%d}\n", release);
        else
            g_string_append_printf(text, "      keepers:\n        from: ${r%u.result}\n",
                                   i % CHAIN == 1 ? 0 : i - 1);
    }
    scratch_write(folder, "Pulumi.yaml", text->str);
}

static void deploy(const char *belay, const Scratch *folder)
{
    char *argv[] = {(char *)belay, "-C", (char *)folder, "up", "--yes", NULL};
    int status = 0;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status,
                      &error) ||
        !g_spawn_check_wait_status(status, &error))
        g_error("%s: %s", belay, error->message);
}

/* FALSE if nothing came in time. */
static gboolean read_more(int terminal, GString *output, int milliseconds)
{
    char buffer[1 << 16];
    if (poll(&(struct pollfd){terminal, POLLIN, 0}, 1, milliseconds) <= 0)
        return FALSE;
    ssize_t length = read(terminal, buffer, sizeof buffer);
    g_string_append_len(output, buffer, MAX(length, 0));
    return length > 0;
}

/* Until `output` holds a frame, and `text`. */
static void await(int terminal, GString *output, const char *text)
{
    while (!output->len || !strstr(output->str, text))
        if (!read_more(terminal, output, PATIENCE_MS))
            g_error("belay never showed a frame with \"%s\"", text);
    while (read_more(terminal, output, 0))
        continue;
}

static void await_quiet(int terminal, int milliseconds)
{
    g_autoptr(GString) output = g_string_new(NULL);
    while (read_more(terminal, output, milliseconds))
        continue;
}

static void press(int terminal, const char *keys, gsize count)
{
    if (write(terminal, keys, count) != (ssize_t)count)
        g_error("belay has gone");
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of all its threads. Unlike latency, this hardly depends on what else the machine is doing. */
static double cpu_milliseconds(pid_t process)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        g_error("belay has gone");
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

static void print_times(const char *name, const char *suffix, double *times)
{
    qsort(times, SAMPLES, sizeof *times, compare_times);
    printf("| %s%s | %.1f | %.1f |", name, suffix, times[SAMPLES / 2], times[SAMPLES - 1]);
}

static void measure(int terminal, pid_t process, const Case *test)
{
    double answers[SAMPLES];
    double results[SAMPLES];
    press(terminal, test->before, strlen(test->before));
    await_quiet(terminal, SETTLE_MS);
    double cpu = cpu_milliseconds(process);
    for (gsize i = 0; i < SAMPLES; i++) {
        g_autoptr(GString) output = g_string_new(NULL);
        g_autoptr(GTimer) timer = g_timer_new();
        press(terminal, &test->keys[i % strlen(test->keys)], 1);
        await(terminal, output, "");
        answers[i] = g_timer_elapsed(timer, NULL) * 1e3;
        await(terminal, output, test->result ? test->result : "");
        results[i] = g_timer_elapsed(timer, NULL) * 1e3;
        await_quiet(terminal, QUIET_MS);
    }
    cpu = (cpu_milliseconds(process) - cpu) / SAMPLES;
    press(terminal, test->after, strlen(test->after));
    print_times(test->name, "", answers);
    printf(" %.1f | %d |\n", cpu, TARGET_MS);
    if (test->result) {
        print_times(test->name, ", to the new plan", results);
        printf(" | |\n");
    }
}

int main(int argc, char **argv)
{
    guint count = argc > 1 ? (guint)g_ascii_strtoull(argv[1], NULL, 10) : RESOURCES;
    const char *belay = g_getenv("BELAY_BIN") ? g_getenv("BELAY_BIN") : "build/belay";
    g_autoptr(Scratch) folder = scratch_new();
    g_setenv("XDG_STATE_HOME", folder, TRUE);
    g_setenv("XDG_CONFIG_HOME", folder, TRUE);
    g_setenv("TERM", "xterm-256color", TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_unsetenv("PULUMI_BACKEND_URL");
    write_program(folder, count, 1);
    deploy(belay, folder);
    write_program(folder, count, 2);

    int terminal = -1;
    pid_t child = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 50, .ws_col = 160});
    if (child == 0)
        return execl(belay, belay, "-C", folder, "up", NULL);
    if (child < 0)
        g_error("cannot open a pseudo-terminal");
    g_autoptr(GString) output = g_string_new(NULL);
    await(terminal, output, "execute");
    printf("| %u replaces, 160x50 | Median ms | Worst ms | CPU ms | Target ms "
           "|\n|---|---:|---:|---:|---:|\n",
           count);
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++)
        measure(terminal, child, &CASES[i]);
    kill(child, SIGTERM);
    await_quiet(terminal, SETTLE_MS);
    return waitpid(child, NULL, 0) == child ? EXIT_SUCCESS : EXIT_FAILURE;
}
