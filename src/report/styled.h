/* Lines of text with a role for each span: what plain output prints and the TUI draws.
 * Whatever is added is made printable, so no escape sequence reaches a terminal. */
#pragma once

#include "plan/action.h"

/* What a piece of text is. Themes map these to colours. */
typedef enum {
    ROLE_TEXT,
    ROLE_MUTED,
    ROLE_STRONG,
    ROLE_ACCENT, /* Keys to press, flags to type. */
    ROLE_TYPE,
    ROLE_SOURCE, /* A file and line. */
    ROLE_EDGE,   /* Lines of a graph or a tree. */
    ROLE_CAUSE,  /* The way to a root cause. */
    ROLE_BLAST,  /* What a change reaches. */
    ROLE_SAME,
    ROLE_CREATE,
    ROLE_UPDATE,
    ROLE_REPLACE,
    ROLE_DELETE,
    ROLE_READ, /* Also import and forget. */
    ROLE_ADDED,
    ROLE_REMOVED,
    ROLE_ADDED_WORD,
    ROLE_REMOVED_WORD,
    ROLE_UNKNOWN,
    ROLE_SECRET,
    ROLE_OK,
    ROLE_RUNNING,
    ROLE_WARNING,
    ROLE_DANGER,
    ROLE_COUNT,
} Role;

typedef struct {
    Role role;
    char *text; /* Printable UTF-8 on one line. */
} Span;

typedef struct {
    GArray *spans; /* Span. */
    guint hang;    /* The indent of continuation lines when it wraps; 0 for its own indent. */
} Line;

/* An array of Line. */
typedef GPtrArray Styled;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Styled, g_ptr_array_unref)

Styled *styled_new(void);
/* Begins a line that starts with `indent` spaces. */
Line *styled_line(Styled *styled, guint indent);
/* Begins a line with `text`. */
void styled_say(Styled *styled, guint indent, Role role, const char *text);
/* Each adds to the last line. A newline in the text begins another, under where the text began. */
void styled_add(Styled *styled, Role role, const char *text);
void styled_addf(Styled *styled, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* `line` may be NULL. */
void styled_add_spans(Styled *styled, const Line *line);
/* Pads the last line with spaces up to `column`. */
void styled_pad(Styled *styled, guint column);
/* Adds copies of the lines of `more`, indented. */
void styled_extend(Styled *styled, const Styled *more, guint indent);

/* Broken at spaces where it can be, so that no line is wider than `width`. */
Styled *styled_wrap(const Styled *styled, guint width);
/* Without roles; each line ends with a newline. */
char *styled_text(const Styled *styled);

guint line_width(const Line *line);
/* Terminal columns. */
guint text_width(const char *printable);
guint char_width(gunichar character);
/* `text` on one line, printable, and with secrets masked. */
char *label_new(const char *text);
/* Printable, and no wider than `columns`. It loses its middle, as long names differ at the end. */
char *name_fit(const char *name, int columns);

/* Whether NO_COLOR is set. */
gboolean colour_is_refused(void);

Role action_role(Action action);
const char *action_glyph(Action action);
