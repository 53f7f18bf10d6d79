#include "resource/options.h"

static const gsize name_lists[] = {
    offsetof(Options, replace_with),       offsetof(Options, ignore_changes),
    offsetof(Options, replace_on_changes), offsetof(Options, additional_secret_outputs),
    offsetof(Options, hide_diffs),
};

static GPtrArray *name_list(const Options *options, guint index)
{
    return G_STRUCT_MEMBER(GPtrArray *, options, name_lists[index]);
}

void options_clear(Options *options)
{
    for (guint i = 0; i < G_N_ELEMENTS(name_lists); i++)
        names_unref(name_list(options, i));
    value_unref(options->replacement_trigger);
    *options = (Options){0};
}

void options_assign(Options *options, const Options *source)
{
    Options copy = *source;
    for (guint i = 0; i < G_N_ELEMENTS(name_lists); i++)
        names_ref(name_list(source, i));
    value_ref(copy.replacement_trigger);
    options_clear(options);
    *options = copy;
}

static gboolean timeouts_equal(Timeouts a, Timeouts b)
{
    return a.create == b.create && a.update == b.update && a.delete == b.delete;
}

gboolean options_equal(const Options *a, const Options *b)
{
    for (guint i = 0; i < G_N_ELEMENTS(name_lists); i++)
        if (!names_equal_in_any_order(name_list(a, i), name_list(b, i)))
            return FALSE;
    return a->protect == b->protect && a->retain_on_delete == b->retain_on_delete &&
           a->deleted_with == b->deleted_with && a->import_id == b->import_id &&
           timeouts_equal(a->timeouts, b->timeouts) &&
           value_identical(a->replacement_trigger, b->replacement_trigger);
}
