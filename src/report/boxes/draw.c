#include "report/boxes/draw.h"

#include "report/boxes/grid.h"
#include "resource/urn.h"

#define ROOT_LABEL "root cause"

enum {
    FRAME_WIDTH = 4, /* A border and a space on each side. */
    MARK_WIDTH = 2,
    LEGIBLE_NAME = 14,
    LONGEST_NAME = 48,
    FRAME_STROKE = MAX_SLOTS, /* The strokes below this are nets. */
};

/* How much text a box has room for. */
typedef struct {
    guint name, type;
} Room;

void scene_init(Scene *scene, const Neighbourhood *neighbourhood, const BoxStyle *style)
{
    *scene = (Scene){.neighbourhood = neighbourhood, .style = style};
    for (guint i = 0; i < neighbourhood->count; i++) {
        const PlanResource *resource = neighbourhood->members[i].resource;
        scene->names[i] = label_new(resource->name);
        scene->types[i] = label_new(
            resource == neighbourhood->root ? ROOT_LABEL : type_short_name(resource->type));
        scene->name_widths[i] = text_width(scene->names[i]);
        scene->type_widths[i] = text_width(scene->types[i]);
    }
}

void scene_clear(Scene *scene)
{
    for (guint i = 0; i < MAX_MEMBERS; i++) {
        g_free(scene->names[i]);
        g_free(scene->types[i]);
    }
}

static int rank_width(const Scene *scene, const Diagram *diagram, guint rank, Room room)
{
    guint width = 1;
    FOR_EACH_IN (index, diagram->ranks[rank].slots) {
        const Slot *slot = &diagram->slots[index];
        guint name = MARK_WIDTH + MIN(scene->name_widths[slot->member], room.name);
        guint type = MIN(scene->type_widths[slot->member], room.type);
        if (slot->framed)
            width = MAX(width, MAX(name, type) + FRAME_WIDTH);
        else if (!slot->dummy)
            width = MAX(width, name + 2);
    }
    return (int)width;
}

/* Each track has a column to its left; after the last come one more, and the arrowheads. */
static int channel_width(const Diagram *diagram, guint rank)
{
    return rank + 1 < diagram->rank_count ? 2 * (int)diagram->ranks[rank].tracks + 2 : 0;
}

static gboolean fits(const Scene *scene, const Diagram *diagram, Room room)
{
    guint width = 0;
    for (guint rank = 0; rank < diagram->rank_count; rank++)
        width += rank_width(scene, diagram, rank, room) + channel_width(diagram, rank);
    return width <= scene->style->width;
}

gboolean scene_fits(const Scene *scene, const Diagram *diagram)
{
    return fits(scene, diagram, (Room){LEGIBLE_NAME, strlen(ROOT_LABEL)});
}

/* Spare columns go to names first, and then to types. */
static Room most_room(const Scene *scene, const Diagram *diagram)
{
    Room room = {1, scene_fits(scene, diagram) ? strlen(ROOT_LABEL) : 0};
    while (room.name < LONGEST_NAME && fits(scene, diagram, (Room){room.name + 1, room.type}))
        room.name++;
    while (room.type < LONGEST_NAME && fits(scene, diagram, (Room){room.name, room.type + 1}))
        room.type++;
    return room;
}

static Role frame_role(const Neighbourhood *neighbourhood, guint member)
{
    if (member == 0)
        return ROLE_STRONG;
    if (neighbourhood->cause & SET_OF(member))
        return ROLE_CAUSE;
    return neighbourhood->blast & SET_OF(member) ? ROLE_BLAST : ROLE_EDGE;
}

/* Of the line from the member `source` into `slot`. */
static Role line_role(const Neighbourhood *neighbourhood, guint source, const Slot *slot)
{
    FOR_EACH_IN (member, slot->reaches) {
        if (neighbourhood->members[member].caused_by & SET_OF(source))
            return ROLE_CAUSE;
    }
    gboolean blast = neighbourhood->blast & SET_OF(source) && neighbourhood->blast & slot->reaches;
    return blast ? ROLE_BLAST : ROLE_EDGE;
}

/* One rank, being drawn. */
typedef struct {
    const Scene *scene;
    const Diagram *diagram;
    Grid *grid;
    int left, right; /* Its first and last columns. */
    int arrows;      /* The last column before the next rank. */
} Column;

static void draw_frame(const Column *column, const Slot *slot)
{
    const Neighbourhood *neighbourhood = column->scene->neighbourhood;
    Grid *grid = column->grid;
    Stroke stroke = {FRAME_STROKE, frame_role(neighbourhood, slot->member),
                     .heavy = slot->member == 0};
    int bottom = slot->top + slot->height - 1;
    grid_line(grid, stroke, column->left, slot->top, column->right, slot->top);
    grid_line(grid, stroke, column->left, bottom, column->right, bottom);
    grid_line(grid, stroke, column->left, slot->top, column->left, bottom);
    grid_line(grid, stroke, column->right, slot->top, column->right, bottom);
    if (slot->next)
        grid_cap(grid, column->right, slot_exit(slot), stroke.heavy ? "┠" : "├");

    /* Half a type says little, and is noise. */
    int width = (int)column->scene->type_widths[slot->member];
    if (width + FRAME_WIDTH > column->right - column->left + 1)
        return;
    gboolean root = neighbourhood->members[slot->member].resource == neighbourhood->root;
    g_autofree char *type = g_strdup_printf(" %s ", column->scene->types[slot->member]);
    grid_text(grid, column->left + 1, bottom, root ? ROLE_CAUSE : ROLE_MUTED, type, width + 2);
}

/* Gives the column after it. */
static int draw_label(const Column *column, const Slot *slot)
{
    const Scene *scene = column->scene;
    const PlanResource *resource = scene->neighbourhood->members[slot->member].resource;
    Role mark_role = action_role(resource->action);
    const char *mark = scene->style->mark
                           ? scene->style->mark(resource, &mark_role, scene->style->data)
                           : action_glyph(resource->action);
    Role role = frame_role(scene->neighbourhood, slot->member);
    if (slot->member != 0 && (slot->framed || role == ROLE_EDGE))
        role = resource->action == ACTION_SAME ? ROLE_MUTED : ROLE_TEXT;

    Grid *grid = column->grid;
    int margin = slot->framed ? 2 : 1;
    int row = slot_exit(slot);
    int x = column->left + margin;
    int room = column->right - margin - x - MARK_WIDTH + 1;
    grid_text(grid, x, row, mark_role, mark, 1);
    return grid_text(grid, x + MARK_WIDTH, row, role, scene->names[slot->member], MAX(room, 0));
}

static void draw_lines(const Column *column, const Slot *slot, int start)
{
    const Diagram *diagram = column->diagram;
    int row = slot_exit(slot);
    int track = column->right + 2 + 2 * (int)diagram->slots[slot->net].track;
    FOR_EACH_IN (index, slot->next) {
        const Slot *next = &diagram->slots[index];
        Stroke stroke = {.id = slot->net,
                         .role = line_role(column->scene->neighbourhood, slot->member, next)};
        int entry = slot_entry(diagram, next, slot->net);
        grid_line(column->grid, stroke, start, row, track, row);
        grid_line(column->grid, stroke, track, row, track, entry);
        grid_line(column->grid, stroke, track, entry, column->arrows, entry);
    }
}

static void draw_slot(const Column *column, const Slot *slot)
{
    if (slot->dummy) {
        draw_lines(column, slot, column->left);
        return;
    }
    if (slot->framed)
        draw_frame(column, slot);
    int label_end = draw_label(column, slot);
    draw_lines(column, slot, 1 + (slot->framed ? column->right : label_end));
    FOR_EACH_IN (net, slot->inputs)
        grid_cap(column->grid, column->left - 1, slot_entry(column->diagram, slot, net), "▶");
}

void scene_draw(const Scene *scene, const Diagram *diagram, Styled *out)
{
    Room room = most_room(scene, diagram);
    g_autoptr(Grid) grid = grid_new(scene->style->width, MIN(scene->style->height, MAX_ROWS));
    Column column = {scene, diagram, grid, .arrows = -1};
    for (guint rank = 0; rank < diagram->rank_count; rank++) {
        column.left = column.arrows + 1;
        column.right = column.left + rank_width(scene, diagram, rank, room) - 1;
        column.arrows = column.right + channel_width(diagram, rank);
        FOR_EACH_IN (index, diagram->ranks[rank].slots)
            draw_slot(&column, &diagram->slots[index]);
    }
    grid_render(grid, out);
}
