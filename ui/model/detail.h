/* What the detail pane shows of the selection. */
#pragma once

#include "plan/plan.h"
#include "ui/model/scroll.h"

typedef enum {
    TAB_WHY,
    TAB_DIFF,
    TAB_OUTPUTS,
    TAB_AROUND,
    TAB_LOG,
    TAB_COUNT,
} Tab;

typedef struct {
    Tab tab;
    gboolean side_by_side;
    gboolean unfolded;

    Page page, aside;
    /* What the pages were written for. Only ever compared. */
    gconstpointer resource, step;
    int height;
} Detail;

const char *tab_title(Tab tab);
/* What a wide terminal shows beside `tab`; TAB_COUNT if that needs the whole width. */
Tab tab_beside(Tab tab);

/* The pages are out of date. */
void detail_expire(Detail *detail);
void detail_open(Detail *detail, Tab tab);
/* Starts again from the top if the selection has changed. */
void detail_follow(Detail *detail, const PlanResource *resource, const PlanStep *step);
