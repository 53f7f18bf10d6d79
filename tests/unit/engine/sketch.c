#include "tests/unit/engine/sketch.h"

#define KEYS (SKETCH_SIZE + 2)

static guint pick(GRand *random, guint count)
{
    return g_rand_int_range(random, 0, (gint32)count);
}

static guint sparse_bits(GRand *random)
{
    guint bits = g_rand_int(random);
    return bits & bits >> SKETCH_SIZE;
}

/* Takes a key; whoever had it gets the taker's old one, which makes swaps and rotations. */
static void take_key(Sketch *sketch, Figure *taker, gsize member, guint key)
{
    for (guint i = 0; key && i < SKETCH_SIZE; i++)
        if (G_STRUCT_MEMBER(guint, &sketch->figures[i], member) == key)
            G_STRUCT_MEMBER(guint, &sketch->figures[i], member) =
                G_STRUCT_MEMBER(guint, taker, member);
    G_STRUCT_MEMBER(guint, taker, member) = key;
}

static void link_anew(Figure *figure, GRand *random)
{
    figure->holds = sparse_bits(random);
    figure->uses = sparse_bits(random);
    figure->waits_for = sparse_bits(random);
    figure->anchor = 1U << pick(random, SKETCH_SIZE);
}

static void edit_figure(Sketch *sketch, Figure *figure, GRand *random)
{
    switch (pick(random, 11)) {
    case 0:
        *figure = (Figure){0};
        break;
    case 1:
        figure->label = ++sketch->labels;
        break;
    case 2:
    case 3:
        take_key(sketch, figure, offsetof(Figure, name), pick(random, KEYS));
        break;
    case 4:
        take_key(sketch, figure, offsetof(Figure, slot), pick(random, KEYS));
        break;
    case 5:
    case 6:
        figure->size++;
        break;
    case 7:
        figure->note++;
        break;
    case 8:
        figure->uses = sparse_bits(random);
        break;
    case 9:
        link_anew(figure, random);
        break;
    default:
        figure->option = pick(random, 3);
    }
}

/* Two neighbours trade places, so that dependencies can come to point the other way. */
static void trade_places(Sketch *sketch, GRand *random)
{
    Figure *pair = &sketch->figures[pick(random, SKETCH_SIZE - 1)];
    Figure first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
    link_anew(&pair[1], random);
}

void sketch_edit(Sketch *sketch, GRand *random)
{
    Figure *figure = &sketch->figures[pick(random, SKETCH_SIZE)];
    if (pick(random, 12) == 0) {
        trade_places(sketch, random);
    } else if (figure->label) {
        edit_figure(sketch, figure, random);
    } else {
        figure->label = ++sketch->labels;
        link_anew(figure, random);
        take_key(sketch, figure, offsetof(Figure, name), pick(random, 2) * pick(random, KEYS));
        take_key(sketch, figure, offsetof(Figure, slot), pick(random, 2) * pick(random, KEYS));
    }
}

static void write_references(GString *yaml, const Sketch *sketch, guint below, guint bits,
                             const char *suffix)
{
    g_string_append_c(yaml, '[');
    for (guint i = 0; i < below; i++)
        if (bits & 1U << i && sketch->figures[i].label)
            g_string_append_printf(yaml, "'${r%u%s}', ", sketch->figures[i].label, suffix);
    g_string_append_c(yaml, ']');
}

static void write_figure(GString *yaml, const Sketch *sketch, guint index)
{
    const Figure *figure = &sketch->figures[index];
    g_string_append_printf(yaml, "  r%u: {type: 'cloud:Thing', properties: {size: %u, note: %u",
                           figure->label, figure->size, figure->note);
    if (figure->name)
        g_string_append_printf(yaml, ", name: n%u", figure->name);
    if (figure->slot)
        g_string_append_printf(yaml, ", slot: %u", figure->slot);
    for (guint i = 0; i < index; i++)
        if (figure->anchor & 1U << i && sketch->figures[i].label && sketch->figures[i].name)
            g_string_append_printf(yaml, ", anchor: '${r%u.name}'", sketch->figures[i].label);

    write_references(g_string_append(yaml, ", holds: "), sketch, index, figure->holds, ".id");
    write_references(g_string_append(yaml, ", uses: "), sketch, index, figure->uses, ".id");
    write_references(g_string_append(yaml, "}, options: {dependsOn: "), sketch, index,
                     figure->waits_for, "");
    if (figure->option)
        g_string_append_printf(yaml, ", deleteBeforeReplace: %s",
                               figure->option == 2 ? "true" : "false");
    g_string_append(yaml, "}}\n");
}

char *sketch_yaml(const Sketch *sketch)
{
    GString *yaml = g_string_new(NULL);
    for (guint i = 0; i < SKETCH_SIZE; i++)
        if (sketch->figures[i].label)
            write_figure(yaml, sketch, i);
    return g_string_free(yaml, FALSE);
}

guint sketch_count(const Sketch *sketch)
{
    guint count = 0;
    for (guint i = 0; i < SKETCH_SIZE; i++)
        count += sketch->figures[i].label != 0;
    return count;
}
