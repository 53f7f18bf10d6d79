/* One frame. */
#pragma once

#include "ui/app.h"

/* Fits the app to a size: lays it out, writes the pages that are out of date, and scrolls. */
void screen_prepare(App *app, int width, int height);
/* Draws only what is visible, on a blank canvas of that size. */
void screen_draw(const App *app, Canvas *canvas);
