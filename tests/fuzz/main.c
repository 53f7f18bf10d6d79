/* The entry point for libFuzzer. FUZZ_TARGET names the parser. */
#include "tests/fuzz/targets.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data,
                           size_t size); // NOLINT(readability-identifier-naming)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const FuzzTarget *target = fuzz_targets;
    while (target->name && g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) != 0)
        target++;
    if (!target->name)
        g_error("FUZZ_TARGET names no target");
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    target->parse(bytes);
    return 0;
}
