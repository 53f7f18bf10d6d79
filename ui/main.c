#include "cli/cli.h"
#include "ui/tui.h"

int main(int argc, char **argv)
{
    return (int)cli_main(argc, argv, &tui_class);
}
