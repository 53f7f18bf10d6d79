/* A random program for the cloud of cloud.h, and random edits of it. */
#pragma once

#include <glib.h>

#define SKETCH_SIZE 7

/* Names and slots are numbers, with 0 for none. References are bit sets of earlier resources. */
typedef struct {
    guint label; /* Its name in the program; 0 if it is not there. */
    guint alias; /* An earlier label, or 0. */
    guint name, slot, size, note;
    guint holds, uses, waits_for;
    guint anchor, owner; /* One bit at most. It is within its owner, and deletedWith it. */
    guint replace_with;
    guint option;          /* deleteBeforeReplace: unset, false or true. */
    gboolean has_provider; /* The explicit one. */

    /* An object that is left behind would block others for good if it had a key or held any. */
    gboolean is_loose; /* It has neither, so that it may be retained and imported. */
    gboolean retained;
    const char *import_id;
} Figure;

typedef struct {
    Figure figures[SKETCH_SIZE];
    guint labels;
    guint region, account; /* Of the explicit provider. */
} Sketch;

/* One edit, after which the program is still valid, and no two resources want one key. */
void sketch_edit(Sketch *sketch, GRand *random);
/* The program's `resources`. */
char *sketch_yaml(const Sketch *sketch);
guint sketch_count(const Sketch *sketch);
gboolean sketch_imports(const Sketch *sketch, const char *id);
/* The figure with this name in the program, or NULL. */
const Figure *sketch_find(const Sketch *sketch, const char *name);
/* Whether `follower` has `leader` in its option replaceWith. */
gboolean sketch_follows(const Sketch *sketch, const Figure *follower, const Figure *leader);
