#include "report/diff/match.h"

enum {
    EXACT_CELLS = 1 << 16, /* The largest table for an exact answer. */
    ANCHOR_ROUNDS = 4,     /* How often a larger range is split at likely pairs. */
};

typedef struct {
    guint before, before_end;
    guint after, after_end;
} Range;

static guint *unmatched_new(guint count)
{
    guint *matching = g_new0(guint, (gsize)count + 1);
    for (guint i = 0; i < count; i++)
        matching[i] = NO_MATCH;
    return matching;
}

static gboolean items_equal(const Sequences *sequences, guint before, guint after)
{
    return sequences->equal(sequences->before->pdata[before], sequences->after->pdata[after]);
}

/* Pairs the first of each value with the first, the second with the second, and so on. */
static void pair_in_turn(const Sequences *sequences, Range range, const guint *taken,
                         guint *matching)
{
    /* Both hold an index plus one, so that 0 means none. */
    g_autoptr(GHashTable) first = g_hash_table_new(sequences->hash, sequences->equal);
    g_autofree guint *next = g_new0(guint, range.before_end - range.before + 1);
    for (guint i = range.before_end; i-- > range.before;) {
        gpointer item = sequences->before->pdata[i];
        if (!item || (taken && taken[i] != NO_MATCH))
            continue;
        next[i - range.before] = GPOINTER_TO_UINT(g_hash_table_lookup(first, item));
        g_hash_table_insert(first, item, GUINT_TO_POINTER(i + 1));
    }
    for (guint i = range.after; i < range.after_end; i++) {
        gpointer item = sequences->after->pdata[i];
        if (!item || matching[i] != NO_MATCH)
            continue;
        guint found = GPOINTER_TO_UINT(g_hash_table_lookup(first, item));
        if (found == 0)
            continue;
        matching[i] = found - 1;
        g_hash_table_insert(first, item, GUINT_TO_POINTER(next[found - 1 - range.before]));
    }
}

/* The longest common subsequence. */
static void match_exactly(const Sequences *sequences, Range range, guint *matching)
{
    guint rows = range.before_end - range.before;
    guint columns = range.after_end - range.after;
    gsize stride = columns + 1;
    g_autofree guint16 *common = g_new0(guint16, (rows + 1) * stride);
    for (guint row = rows; row-- > 0;) {
        for (guint column = columns; column-- > 0;) {
            guint16 *cell = &common[row * stride + column];
            gboolean equal = items_equal(sequences, range.before + row, range.after + column);
            *cell = equal ? cell[stride + 1] + 1 : MAX(cell[1], cell[stride]);
        }
    }
    for (guint row = 0, column = 0; row < rows && column < columns;) {
        const guint16 *cell = &common[row * stride + column];
        if (items_equal(sequences, range.before + row, range.after + column))
            matching[range.after + column++] = range.before + row++;
        else if (cell[stride] >= cell[1])
            row++;
        else
            column++;
    }
}

static Range match_ends(const Sequences *sequences, Range range, guint *matching)
{
    while (range.before < range.before_end && range.after < range.after_end &&
           items_equal(sequences, range.before, range.after))
        matching[range.after++] = range.before++;
    while (range.before < range.before_end && range.after < range.after_end &&
           items_equal(sequences, range.before_end - 1, range.after_end - 1))
        matching[--range.after_end] = --range.before_end;
    return range;
}

static void match_range(const Sequences *sequences, Range range, guint rounds, guint *matching)
{
    range = match_ends(sequences, range, matching);
    guint64 cells = (guint64)(range.before_end - range.before) * (range.after_end - range.after);
    if (cells > 0 && cells <= EXACT_CELLS)
        match_exactly(sequences, range, matching);
    if (cells <= EXACT_CELLS || rounds == 0)
        return;

    pair_in_turn(sequences, range, NULL, matching);
    match_drop_moves(matching + range.after, range.after_end - range.after);
    Range gap = range;
    for (guint i = range.after; i <= range.after_end; i++) {
        if (i < range.after_end && matching[i] == NO_MATCH)
            continue;
        gap.before_end = i < range.after_end ? matching[i] : range.before_end;
        gap.after_end = i;
        match_range(sequences, gap, rounds - 1, matching);
        gap.before = gap.before_end + 1;
        gap.after = i + 1;
    }
}

static Range whole_range(const Sequences *sequences)
{
    return (Range){.before_end = sequences->before->len, .after_end = sequences->after->len};
}

guint *match_in_order(const Sequences *sequences)
{
    guint *matching = unmatched_new(sequences->after->len);
    match_range(sequences, whole_range(sequences), ANCHOR_ROUNDS, matching);
    return matching;
}

void match_anywhere(const Sequences *sequences, guint *matching)
{
    g_autofree guint *taken =
        match_reverse(matching, sequences->after->len, sequences->before->len);
    pair_in_turn(sequences, whole_range(sequences), taken, matching);
}

/* The longest increasing subsequence, by patience sorting. */
void match_drop_moves(guint *matching, guint count)
{
    g_autofree guint *pile_tops = unmatched_new(count);
    g_autofree guint *previous = unmatched_new(count);
    guint piles = 0;
    for (guint i = 0; i < count; i++) {
        if (matching[i] == NO_MATCH)
            continue;
        guint low = 0;
        for (guint high = piles; low < high;) {
            guint middle = (low + high) / 2;
            if (matching[pile_tops[middle]] < matching[i])
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low > 0 ? pile_tops[low - 1] : NO_MATCH;
        pile_tops[low] = i;
        piles = MAX(piles, low + 1);
    }
    guint kept = piles > 0 ? pile_tops[piles - 1] : NO_MATCH;
    for (guint i = count; i-- > 0;) {
        if (i == kept)
            kept = previous[i];
        else
            matching[i] = NO_MATCH;
    }
}

guint *match_reverse(const guint *matching, guint after_count, guint before_count)
{
    guint *reverse = unmatched_new(before_count);
    for (guint i = 0; i < after_count; i++) {
        if (matching[i] != NO_MATCH)
            reverse[matching[i]] = i;
    }
    return reverse;
}
