#include "ui/model/detail.h"

const char *tab_title(Tab tab)
{
    static const char *const TITLES[TAB_COUNT] = {"Why", "Diff", "Outputs", "Around", "Log"};
    return TITLES[tab];
}

Tab tab_beside(Tab tab)
{
    return tab == TAB_WHY || tab == TAB_LOG ? TAB_DIFF : TAB_COUNT;
}

void detail_expire(Detail *detail)
{
    page_expire(&detail->page);
    page_expire(&detail->aside);
}

void detail_open(Detail *detail, Tab tab)
{
    detail_expire(detail);
    detail->tab = tab;
    detail->page.top = tab == TAB_LOG ? G_MAXINT : 0;
}

void detail_follow(Detail *detail, const PlanResource *resource, const PlanStep *step)
{
    if (detail->resource == resource && detail->step == step)
        return;
    detail->resource = resource;
    detail->step = step;
    detail_open(detail, detail->tab);
}
