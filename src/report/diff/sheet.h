/* The page that one change is drawn on, unified or side by side. */
#pragma once

#include "report/diff.h"

#define INDENT_STEP 2
#define COLUMN_RULE " │ "
#define COLUMN_RULE_WIDTH 3

typedef enum {
    SIGN_NONE, /* A value shown for itself: no room is left for a sign. */
    SIGN_SAME,
    SIGN_ADDED,
    SIGN_REMOVED,
    SIGN_CHANGED,
} Sign;

typedef struct {
    Styled *out;
    DiffStyle style;
    Styled *before, *after; /* Lines of each version, which wait for sheet_flush(). */
} Sheet;

/* Where a value is drawn, and what is said of it. */
typedef struct {
    guint indent;
    const char *label;  /* A key or an index, safe to show. NULL leaves out the heading. */
    const char *note;   /* Or NULL. */
    const char *format; /* That of the string which the value was read from, or NULL. */
    gboolean forces_replace;
} Place;

Sheet sheet_new(Styled *out, const DiffStyle *style);
void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

/* Moves the waiting lines to the output: one version above the other, or beside it. */
void sheet_flush(Sheet *sheet);
/* Draws a line for a value that holds others, and gives the indent for those. */
guint sheet_heading(Sheet *sheet, const Place *place, const char *note);

Role sign_role(Sign sign);
/* Begins a line with its sign, and then its label, which may be NULL. */
void line_begin(Styled *out, guint indent, Sign sign, const char *label);
/* Begins a line on which a value is to follow the label. */
void line_begin_entry(Styled *out, const Place *place, Sign sign);
/* Ends a line with what is said of the place, and with `note`, which may be NULL. */
void line_annotate(Styled *out, const Place *place, const char *note);
/* Adds the first line of `more` to the last line of `out`. */
void line_append(Styled *out, const Styled *more);

/* Adds `count` blocks side by side, each wrapped to its width. */
void columns_render(Styled *out, guint indent, Styled *const *blocks, const guint *widths,
                    guint count);
/* The width of the widest line. */
guint block_width(const Styled *block);
