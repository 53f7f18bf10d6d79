/* Gives a diagram its columns, and draws it. */
#pragma once

#include "report/boxes.h"
#include "report/boxes/diagram.h"

typedef struct {
    const Neighbourhood *neighbourhood;
    const BoxStyle *style;
    char *names[MAX_MEMBERS], *types[MAX_MEMBERS];
    guint name_widths[MAX_MEMBERS], type_widths[MAX_MEMBERS];
} Scene;

void scene_init(Scene *scene, const Neighbourhood *neighbourhood, const BoxStyle *style);
void scene_clear(Scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

/* Whether `diagram` fits the width, with enough of each name to tell it by. */
gboolean scene_fits(const Scene *scene, const Diagram *diagram);
void scene_draw(const Scene *scene, const Diagram *diagram, Styled *out);
