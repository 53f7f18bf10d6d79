#include "cli/console/prompt.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/console/interrupts.h"

#include <poll.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

gboolean prompt_available(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

/* A byte at a time, so that nothing meant for a later reader is left in a buffer. */
static char *read_answer(Interrupts *interrupts)
{
    g_autoptr(GString) answer = g_string_new(NULL);
    struct pollfd fds[] = {{STDIN_FILENO, POLLIN, 0}, {interrupts_fd(interrupts), POLLIN, 0}};
    while (!interrupts_next(interrupts)) {
        if (poll(fds, G_N_ELEMENTS(fds), -1) < 0 || !fds[0].revents)
            continue;
        char byte;
        if (read(STDIN_FILENO, &byte, 1) != 1)
            return NULL;
        if (byte == '\n')
            return g_string_free(g_steal_pointer(&answer), FALSE);
        g_string_append_c(answer, byte);
    }
    return NULL;
}

static char *ask(const char *question, gboolean echo)
{
    g_autoptr(Interrupts) interrupts = interrupts_new(NULL);
    struct termios before;
    if (!interrupts || tcgetattr(STDIN_FILENO, &before) != 0)
        return NULL;
    struct termios during = before;
    if (!echo)
        during.c_lflag &= ~(tcflag_t)ECHO;
    tcsetattr(STDIN_FILENO, TCSANOW, &during);

    g_autofree char *printable = text_printable(question);
    fflush(stdout);
    fprintf(stderr, "%s%s", printable, g_str_has_suffix(printable, " ") ? "" : " ");
    char *answer = read_answer(interrupts);

    tcsetattr(STDIN_FILENO, TCSANOW, &before);
    if (!echo || !answer)
        fputc('\n', stderr);
    return answer;
}

char *prompt_line(const char *question)
{
    return ask(question, TRUE);
}

char *prompt_hidden(const char *question)
{
    return ask(question, FALSE);
}

gboolean prompt_yes(const char *question)
{
    g_autofree char *answer = prompt_line(question);
    return answer && g_ascii_strcasecmp(g_strstrip(answer), "yes") == 0;
}

char *prompt_new_passphrase(GError **error)
{
    g_autofree char *first = prompt_available() ? prompt_hidden("New passphrase:") : NULL;
    g_autofree char *second = first ? prompt_hidden("The same again:") : NULL;
    if (second && g_str_equal(first, second))
        return g_steal_pointer(&first);
    fail_with(error, BELAY_ERROR_PASSPHRASE, "%s",
              second ? "the two passphrases differ" : "no passphrase was given");
    return NULL;
}
