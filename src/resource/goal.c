#include "resource/goal.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/path.h"

static void origin_free(gpointer data)
{
    Origin *origin = data;
    g_clear_pointer(&origin->sources, g_array_unref);
    g_free(origin);
}

Goal *goal_new(const char *type, const char *name)
{
    Goal *goal = g_atomic_rc_box_new0(Goal);
    goal->type = intern(type);
    goal->name = intern(name);
    goal->custom = TRUE;
    return goal;
}

Goal *goal_ref(Goal *goal)
{
    return g_atomic_rc_box_acquire(goal);
}

static void goal_clear(gpointer data)
{
    Goal *goal = data;
    value_unref(goal->inputs);
    value_unref(goal->read_id);
    names_unref(goal->dependencies);
    names_unref(goal->providers);
    g_clear_pointer(&goal->aliases, g_array_unref);
    options_clear(&goal->options);
    goal_forget_origins(goal);
}

void goal_unref(Goal *goal)
{
    g_atomic_rc_box_release_full(goal, goal_clear);
}

void goal_add_alias(Goal *goal, Alias alias)
{
    if (!goal->aliases)
        goal->aliases = g_array_new(FALSE, FALSE, sizeof(Alias));
    g_array_append_val(goal->aliases, alias);
}

Origin *goal_add_origin(Goal *goal, const char *path, Position position)
{
    Origin *origin = g_new(Origin, 1);
    *origin = (Origin){.path = intern(path), .position = position};
    if (!goal->origins)
        goal->origins = g_ptr_array_new_with_free_func(origin_free);
    g_ptr_array_add(goal->origins, origin);
    return origin;
}

void goal_forget_origins(Goal *goal)
{
    g_clear_pointer(&goal->origins, g_ptr_array_unref);
}

static void source_clear(gpointer data)
{
    value_unref(((Source *)data)->config_value);
}

void origin_add_source(Origin *origin, const Source *source)
{
    if (!origin->sources) {
        origin->sources = g_array_new(FALSE, FALSE, sizeof(Source));
        g_array_set_clear_func(origin->sources, source_clear);
    }
    g_array_append_vals(origin->sources, source, 1);
    value_ref(source->config_value);
}

Position origins_position_of(const GPtrArray *origins, const char *path, Position otherwise)
{
    const Origin *nearest = NULL;
    FOR_EACH (const Origin, origin, path ? origins : NULL)
        if (g_str_has_prefix(path, origin->path) && path_within(path, origin->path) &&
            (!nearest || strlen(origin->path) > strlen(nearest->path)))
            nearest = origin;
    return nearest ? nearest->position : otherwise;
}

Position goal_position_of(const Goal *goal, const char *path)
{
    return origins_position_of(goal->origins, path, goal->position);
}
