#include "ui/term/display.h"

#include "base/error.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"
#define RESET_ALL PASTE_OFF "\033[?1000;1006l\033[0m\033[?25h\033[?1049l"

enum {
    ESCAPE_DELAY_MS = 25,
    WHEEL_ROWS = 3,
    PASTE_BEGINS = KEY_MAX + 1000,
    PASTE_ENDS
};

typedef struct {
    gboolean ready;
    attr_t attributes;
    int pair;
} Brush;

struct Display {
    FILE *tty;
    SCREEN *screen;
    Theme theme;
    Brush brushes[INK_COUNT][INK_COUNT]; /* By wash and ink, made when first needed. */
    gint64 pasted_at;                    /* When pasted text last came; 0 outside a paste. */
};

static void send_sequence(Display *display, const char *sequence)
{
    /* A terminal that is gone is noticed by the loop that polls it. */
    (void)fputs(sequence, display->tty);
    (void)fflush(display->tty);
}

/* Curses is not safe in a signal handler, so a crash resets the terminal by hand. */
static void reset_after_crash(int signal_number)
{
    int tty = open("/dev/tty", O_RDWR);
    struct termios modes;
    if (tcgetattr(tty, &modes) == 0 && write(tty, RESET_ALL, sizeof RESET_ALL - 1) > 0) {
        modes.c_lflag |= ICANON | ECHO | ISIG | IEXTEN;
        modes.c_iflag |= ICRNL;
        modes.c_oflag |= OPOST | ONLCR;
        tcsetattr(tty, TCSANOW, &modes);
    }
    (void)raise(signal_number);
}

static void guard_against_crashes(void)
{
    static const int FATAL[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGQUIT};
    const struct sigaction reset = {.sa_handler = reset_after_crash, .sa_flags = SA_RESETHAND};
    for (gsize i = 0; i < G_N_ELEMENTS(FATAL); i++) {
        struct sigaction current;
        if (sigaction(FATAL[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(FATAL[i], &reset, NULL);
    }
}

static void configure_curses(void)
{
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    mouseinterval(0);
    set_escdelay(ESCAPE_DELAY_MS);
    define_key("\033[200~", PASTE_BEGINS);
    define_key("\033[201~", PASTE_ENDS);
    if (has_colors()) {
        start_color();
        use_default_colors();
    }
}

Display *display_open(GError **error)
{
    g_autoptr(Display) display = g_new0(Display, 1);
    display->tty = fopen("/dev/tty", "r+e");
    if (!display->tty) {
        fail(error, "cannot open the terminal: %s; --plain needs none", g_strerror(errno));
        return NULL;
    }
    use_tioctl(TRUE);
    display->screen = newterm(NULL, display->tty, display->tty);
    if (!display->screen || !tigetstr("cup")) {
        fail(error, "cannot draw on a terminal of type \"%s\"; set TERM, or use --plain",
             g_getenv("TERM") ? g_getenv("TERM") : "");
        return NULL;
    }
    guard_against_crashes();
    configure_curses();
    return g_steal_pointer(&display);
}

void display_set_theme(Display *display, const Theme *theme)
{
    display->theme = *theme;
    memset(display->brushes, 0, sizeof display->brushes);
}

void display_take_keys(Display *display)
{
    raw();
    nonl();
    send_sequence(display, PASTE_ON);
}

void display_close(Display *display)
{
    if (display->screen) {
        display_leave(display);
        delscreen(display->screen);
    }
    if (display->tty)
        (void)fclose(display->tty);
    g_free(display);
}

void display_leave(Display *display)
{
    send_sequence(display, PASTE_OFF);
    endwin();
}

void display_enter(Display *display)
{
    clearok(curscr, TRUE);
    refresh();
    send_sequence(display, PASTE_ON);
}

int display_fd(const Display *display)
{
    return fileno(display->tty);
}

void display_use_mouse(G_GNUC_UNUSED Display *display, gboolean on)
{
    mousemask(on ? BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0, NULL);
}

void display_copy(Display *display, const char *text)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    g_autofree char *sequence = g_strdup_printf("\033]52;c;%s\a", encoded);
    send_sequence(display, sequence);
}

static Keystroke function_key(wint_t code)
{
    static const Keystroke KEYS[][2] = {
        {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},           {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},   {KEY_HOME, PRESS_HOME},           {KEY_END, PRESS_END},
        {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},     {KEY_BTAB, PRESS_SHIFT_TAB},
        {KEY_ENTER, PRESS_ENTER},   {KEY_BACKSPACE, PRESS_BACKSPACE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (KEYS[i][0] == code)
            return KEYS[i][1];
    return 0;
}

static gboolean decode_mouse(Gesture *gesture)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return FALSE;
    *gesture = (Gesture){GESTURE_WHEEL, .x = mouse.x, .y = mouse.y};
    if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        gesture->rows = mouse.bstate & BUTTON4_PRESSED ? -WHEEL_ROWS : WHEEL_ROWS;
    else
        gesture->kind = GESTURE_CLICK;
    return gesture->rows || mouse.bstate & BUTTON1_PRESSED;
}

static gboolean decode_function(Display *display, wint_t code, Gesture *gesture)
{
    if (code == PASTE_BEGINS || code == PASTE_ENDS)
        display->pasted_at = code == PASTE_BEGINS ? g_get_monotonic_time() : 0;
    if (display->pasted_at)
        return FALSE;
    if (code == KEY_MOUSE)
        return decode_mouse(gesture);
    *gesture = (Gesture){GESTURE_KEY, .key = function_key(code)};
    return gesture->key != 0;
}

static Gesture decode_character(Display *display, Keystroke key)
{
    gint64 now = g_get_monotonic_time();
    /* If the end of a paste was lost, a typed Esc or Ctrl-C is the way out. */
    if ((key == PRESS_ESCAPE || key == CONTROL('c')) && now - display->pasted_at > G_USEC_PER_SEC)
        display->pasted_at = 0;
    if (display->pasted_at) {
        display->pasted_at = now;
        return (Gesture){GESTURE_PASTED, .key = key};
    }
    return (Gesture){GESTURE_KEY, .key = key == '\n'   ? PRESS_ENTER
                                         : key == '\b' ? PRESS_BACKSPACE
                                                       : key};
}

/* After an Esc. A sequence that terminfo does not list must not be taken for a string of keys. */
static gboolean skip_unknown_sequence(void)
{
    wint_t code = 0;
    int kind = get_wch(&code);
    if (kind != OK || (code != '[' && code != 'O')) {
        if (kind == OK)
            unget_wch((wchar_t)code);
        else if (kind == KEY_CODE_YES)
            ungetch((int)code);
        return FALSE;
    }
    while (get_wch(&code) == OK && code < '@')
        continue;
    return TRUE;
}

gboolean display_read(Display *display, Gesture *out_gesture)
{
    wint_t code = 0;
    for (int kind = get_wch(&code); kind != ERR; kind = get_wch(&code)) {
        if (kind == KEY_CODE_YES && decode_function(display, code, out_gesture))
            return TRUE;
        if (kind == OK && (code != PRESS_ESCAPE || !skip_unknown_sequence())) {
            *out_gesture = decode_character(display, code);
            return TRUE;
        }
    }
    return FALSE;
}

Canvas *display_canvas(Display *display)
{
    struct winsize size;
    if (ioctl(display_fd(display), TIOCGWINSZ, &size) == 0 &&
        is_term_resized(size.ws_row, size.ws_col)) {
        resize_term(size.ws_row, size.ws_col);
        clearok(curscr, TRUE);
    }
    return canvas_new(COLS, LINES, !g_get_charset(NULL));
}

static const Brush *brush_for(Display *display, const Cell *cell)
{
    static const attr_t ATTRIBUTES[] = {A_BOLD, A_DIM, A_ITALIC, A_UNDERLINE, A_REVERSE};
    Brush *brush = &display->brushes[cell->wash][cell->ink];
    if (brush->ready)
        return brush;
    Look look = theme_look(&display->theme, cell->ink, cell->wash, has_colors() ? COLORS : 0);
    for (guint i = 0; i < G_N_ELEMENTS(ATTRIBUTES); i++)
        if (look.attributes & 1U << i)
            brush->attributes |= ATTRIBUTES[i];
    if (look.foreground != COLOUR_DEFAULT || look.background != COLOUR_DEFAULT)
        brush->pair = MAX(alloc_pair(look.foreground, look.background), 0);
    brush->ready = TRUE;
    return brush;
}

static void show_cell(Display *display, const Cell *cell, int x, int y)
{
    wchar_t text[CELL_CHARACTERS + 1] = {0};
    for (int i = 0; i < CELL_CHARACTERS; i++)
        text[i] = (wchar_t)cell->text[i];
    const Brush *brush = brush_for(display, cell);
    cchar_t character;
    if (setcchar(&character, text, brush->attributes, 0, &brush->pair) == OK)
        mvadd_wch(y, x, &character);
}

void display_show(Display *display, const Canvas *canvas)
{
    erase();
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++)
            if (canvas_cell(canvas, x, y)->text[0])
                show_cell(display, canvas_cell(canvas, x, y), x, y);
    refresh();
}
