/* The entry point for libFuzzer. FUZZ_TARGET names the parser. */
#include "tests/fuzz/targets.h"

#include <stdint.h>

static void abort_on_log(const char *domain, GLogLevelFlags level, const char *message,
                         gpointer data)
{
    g_log_default_handler(domain, level, message, data);
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data,
                           size_t size); // NOLINT(readability-identifier-naming)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* libFuzzer saves the input on an abort, but not on the trap that GLib would raise. */
    g_log_set_default_handler(abort_on_log, NULL);
    const FuzzTarget *target = fuzz_targets;
    while (target->name && g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) != 0)
        target++;
    if (!target->name)
        g_error("FUZZ_TARGET names no target");
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    target->parse(bytes);
    return 0;
}
