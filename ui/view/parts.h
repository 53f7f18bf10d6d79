/* The parts of the screen. Each only draws. */
#pragma once

#include "ui/app.h"

void draw_header(const App *app, Canvas *canvas, Rect rect);
int alerts_height(const App *app);
void draw_alerts(const App *app, Canvas *canvas, Rect rect);
void draw_graph(const App *app, Canvas *canvas, Rect rect);
void draw_steps(const App *app, Canvas *canvas, Rect rect);
void draw_detail(const App *app, Canvas *canvas, Rect rect);
void draw_aside(const App *app, Canvas *canvas, Rect rect);
void draw_dialog(const App *app, Canvas *canvas);
/* The end of what is typed, and a cursor. */
void draw_input(const Dialog *dialog, Pen *pen);
void draw_dialog_keys(const App *app, Pen *pen);
void draw_footer(const App *app, Canvas *canvas, Rect rect);

/* Shared pieces, in frame.c. */

/* Draws a border, and returns a pen for the title on its top edge. */
Pen draw_frame(Canvas *canvas, Rect rect, Ink ink);
Pen draw_pane(const App *app, Canvas *canvas, Pane pane, Rect rect);
Ink title_ink(const App *app, Pane pane);

/* A thumb on the right edge, if `count` rows do not all fit in `height`. */
void draw_scrollbar(Canvas *canvas, Rect rect, int top, int height, int count);
/* Returns a pen for what is left of the bottom edge. */
Pen draw_page(Canvas *canvas, Rect frame, Rect content, const Page *page);
/* Highlights one row of a list pane. */
void draw_selection(const App *app, Canvas *canvas, Pane pane, int row);
/* A name in its column, highlighted if the search matches it. */
void draw_name(const App *app, Pen *pen, Ink ink, const PlanResource *resource, int columns);
/* Writes at the right end, and takes that room from the pen. */
void pen_end_with(Pen *pen, Ink ink, const char *text);
/* The same for the last line of `text`. Nothing is written unless `spare` columns would remain. */
gboolean pen_end_with_line(Pen *pen, const Styled *text, int spare);
