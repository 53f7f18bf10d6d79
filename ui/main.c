#include "cli/cli.h"
#include "ui/tui.h"

/* Read by jemalloc. With one arena, the engine's thread reuses what the main thread has freed. */
const char *const malloc_conf = "narenas:1";

int main(int argc, char **argv)
{
    return (int)cli_main(argc, argv, &tui_class);
}
