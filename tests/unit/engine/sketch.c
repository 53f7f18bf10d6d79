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
    if (taker->is_loose)
        return;
    for (guint i = 0; key && i < SKETCH_SIZE; i++)
        if (G_STRUCT_MEMBER(guint, &sketch->figures[i], member) == key)
            G_STRUCT_MEMBER(guint, &sketch->figures[i], member) =
                G_STRUCT_MEMBER(guint, taker, member);
    G_STRUCT_MEMBER(guint, taker, member) = key;
}

static void link_anew(Figure *figure, GRand *random)
{
    figure->uses = sparse_bits(random);
    figure->waits_for = sparse_bits(random);
    figure->replace_with = pick(random, 3) == 0 ? sparse_bits(random) : 0;
    if (figure->is_loose)
        return;
    /* What another's delete takes along lets go only then, and no step waits for that. */
    figure->holds = figure->owner ? 0 : sparse_bits(random);
    figure->anchor = figure->owner ? 0 : 1U << pick(random, SKETCH_SIZE);
}

static void edit_figure(Sketch *sketch, Figure *figure, GRand *random)
{
    switch (pick(random, 17)) {
    case 0:
        *figure = (Figure){0};
        break;
    case 1:
        figure->alias = 0;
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
    case 10:
        figure->alias = figure->label;
        figure->label = ++sketch->labels;
        break;
    case 11:
        figure->retained = figure->is_loose && !figure->retained;
        figure->size += pick(random, 2);
        break;
    case 12:
        figure->replace_with = sparse_bits(random);
        break;
    case 13:
        figure->has_provider = !figure->has_provider;
        break;
    case 14:
        *(pick(random, 2) ? &sketch->region : &sketch->account) = pick(random, 3);
        break;
    case 15:
        for (guint i = 0; i < SKETCH_SIZE; i++)
            sketch->figures[i].has_provider = FALSE;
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
        *figure = (Figure){.label = ++sketch->labels};
        figure->has_provider = pick(random, 3) == 0;
        figure->is_loose = pick(random, 3) == 0;
        figure->retained = figure->is_loose && pick(random, 3) == 0;
        if (!figure->is_loose && pick(random, 3) == 0)
            figure->owner = 1U << pick(random, SKETCH_SIZE);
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

/* A label, or 0. */
static guint owner_of(const Sketch *sketch, guint index)
{
    for (guint i = 0; i < index; i++)
        if (sketch->figures[index].owner & 1U << i)
            return sketch->figures[i].label;
    return 0;
}

static void write_options(GString *yaml, const Sketch *sketch, guint index)
{
    const Figure *figure = &sketch->figures[index];
    write_references(g_string_append(yaml, "dependsOn: "), sketch, index, figure->waits_for, "");
    if (figure->replace_with)
        write_references(g_string_append(yaml, ", replaceWith: "), sketch, index,
                         figure->replace_with, "");
    if (owner_of(sketch, index))
        g_string_append_printf(yaml, ", deletedWith: '${r%u}'", owner_of(sketch, index));
    if (figure->option)
        g_string_append_printf(yaml, ", deleteBeforeReplace: %s",
                               figure->option == 2 ? "true" : "false");
    if (figure->alias)
        g_string_append_printf(yaml, ", aliases: [r%u]", figure->alias);
    if (figure->has_provider)
        g_string_append(yaml, ", provider: '${p}'");
    if (figure->retained)
        g_string_append(yaml, ", retainOnDelete: true");
    if (figure->import_id)
        g_string_append_printf(yaml, ", import: %s", figure->import_id);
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
    if (owner_of(sketch, index))
        g_string_append_printf(yaml, ", within: '${r%u.id}'", owner_of(sketch, index));

    write_references(g_string_append(yaml, ", holds: "), sketch, index, figure->holds, ".id");
    write_references(g_string_append(yaml, ", uses: "), sketch, index, figure->uses, ".id");
    write_options(g_string_append(yaml, "}, options: {"), sketch, index);
    g_string_append(yaml, "}}\n");
}

/* With neither setting, it is the same as the default provider. */
static void write_provider(GString *yaml, const Sketch *sketch)
{
    g_string_append(yaml, "  p: {type: 'pulumi:providers:cloud', properties: {");
    if (sketch->region)
        g_string_append_printf(yaml, "region: region%u, ", sketch->region);
    if (sketch->account)
        g_string_append_printf(yaml, "account: account%u", sketch->account);
    g_string_append(yaml, "}}\n");
}

char *sketch_yaml(const Sketch *sketch)
{
    GString *yaml = g_string_new(NULL);
    gboolean needs_provider = sketch_count(sketch) == 0;
    for (guint i = 0; i < SKETCH_SIZE; i++)
        needs_provider |= sketch->figures[i].has_provider;
    if (needs_provider)
        write_provider(yaml, sketch);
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

gboolean sketch_imports(const Sketch *sketch, const char *id)
{
    for (guint i = 0; i < SKETCH_SIZE; i++)
        if (g_strcmp0(sketch->figures[i].import_id, id) == 0)
            return TRUE;
    return FALSE;
}

const Figure *sketch_find(const Sketch *sketch, const char *name)
{
    guint64 label = name[0] == 'r' ? g_ascii_strtoull(name + 1, NULL, 10) : 0;
    for (guint i = 0; label && i < SKETCH_SIZE; i++)
        if (sketch->figures[i].label == label)
            return &sketch->figures[i];
    return NULL;
}

gboolean sketch_follows(const Sketch *sketch, const Figure *follower, const Figure *leader)
{
    return leader < follower && leader->label &&
           follower->replace_with & 1U << (leader - sketch->figures);
}
