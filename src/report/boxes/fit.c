/* Chooses the neighbours that fit, draws them, and counts the rest. */
#include "report/boxes.h"

#include "report/boxes/draw.h"
#include "report/boxes/grid.h"

enum {
    ROOMY_HEIGHT = 12, /* In fewer rows, neighbours lose their frames if that shows more. */
};

/* Takes each member in turn, if the picture still fits with it. */
static void fit_members(Diagram *diagram, const Scene *scene, int height, gboolean compact)
{
    const Neighbourhood *neighbourhood = scene->neighbourhood;
    diagram_rank(diagram, neighbourhood, SET_OF(0), compact);
    if (height < BOX_HEIGHT) {
        diagram->slots[0].framed = FALSE;
        return;
    }
    for (guint member = 1; member < neighbourhood->count; member++) {
        Diagram larger;
        if (diagram_rank(&larger, neighbourhood, diagram->members | SET_OF(member), compact) &&
            diagram_place(&larger, height) && scene_fits(scene, &larger))
            *diagram = larger;
    }
}

static void choose_diagram(Diagram *diagram, const Scene *scene, int height)
{
    fit_members(diagram, scene, height, FALSE);
    if (height >= ROOMY_HEIGHT)
        return;
    Diagram compact;
    fit_members(&compact, scene, height, TRUE);
    if (__builtin_popcountll(compact.members) > __builtin_popcountll(diagram->members))
        *diagram = compact;
}

/* What is left out in one direction. */
typedef struct {
    Tally tally;
    const PlanResource *root; /* The root cause, if it is among that. */
} Rest;

static Rest find_rest(const Neighbourhood *neighbourhood, Set shown, Direction direction)
{
    Rest rest = {neighbourhood->totals[direction],
                 direction == UPSTREAM ? neighbourhood->root : NULL};
    Set side = direction == UPSTREAM ? neighbourhood->upstream : ~neighbourhood->upstream;
    FOR_EACH_IN (member, shown & side & ~SET_OF(0)) {
        const PlanResource *resource = neighbourhood->members[member].resource;
        /* A cause need not be a dependency, and then it was never counted. */
        rest.tally.all -= rest.tally.all > 0;
        rest.tally.changed -= rest.tally.changed > 0 && resource->action != ACTION_SAME;
        if (resource == rest.root)
            rest.root = NULL;
    }
    return rest;
}

static void describe_rest(GString *text, Rest rest, const char *where, gboolean brief)
{
    if (rest.tally.all == 0)
        return;
    g_string_append_printf(text, "%s+%u more %s", text->len ? "  ·  " : "", rest.tally.all, where);
    if (!brief && rest.root)
        g_string_append_printf(text, ", root cause %s", rest.root->name);
    else if (!brief && rest.tally.changed > 0)
        g_string_append_printf(text, ", %u changed", rest.tally.changed);
}

/* In the longest wording that fits. */
static void draw_footer(Styled *out, const Neighbourhood *neighbourhood, Set shown, guint width)
{
    Rest upstream = find_rest(neighbourhood, shown, UPSTREAM);
    Rest downstream = find_rest(neighbourhood, shown, DOWNSTREAM);
    g_autofree char *footer = NULL;
    for (int brief = FALSE; brief <= TRUE && !footer; brief++) {
        g_autoptr(GString) text = g_string_new(NULL);
        describe_rest(text, upstream, "upstream", brief);
        describe_rest(text, downstream, "downstream", brief);
        footer = label_new(text->str);
        if (text_width(footer) > width)
            g_clear_pointer(&footer, g_free);
    }
    if (!footer)
        footer = g_strdup_printf("+%u more", upstream.tally.all + downstream.tally.all);
    g_autoptr(Grid) grid = grid_new(width, 1);
    grid_text(grid, 0, 0, ROLE_MUTED, footer, width);
    grid_render(grid, out);
}

void boxes_render(Styled *out, const Plan *plan, const PlanResource *centre, const BoxStyle *style)
{
    if (style->width == 0 || style->height == 0)
        return;
    Neighbourhood neighbourhood;
    neighbourhood_find(&neighbourhood, plan, centre);
    g_auto(Scene) scene;
    scene_init(&scene, &neighbourhood, style);

    /* The last row is kept for counting what is left out. */
    Diagram diagram;
    choose_diagram(&diagram, &scene, (int)MIN(style->height - 1, MAX_ROWS));
    scene_draw(&scene, &diagram, out);
    if (style->height > 1)
        draw_footer(out, &neighbourhood, diagram.members, style->width);
}
