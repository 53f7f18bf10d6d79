/* A random program for the cloud of cloud.h, and random edits of it. */
#pragma once

#include <glib.h>

#define SKETCH_SIZE 7

/* Names and slots are numbers, with 0 for none. References are bit sets of earlier resources. */
typedef struct {
    guint label; /* Its name in the program; 0 if it is not there. */
    guint name, slot, size, note;
    guint holds, uses, waits_for;
    guint anchor; /* One bit at most. */
    guint option; /* deleteBeforeReplace: unset, false or true. */
} Figure;

typedef struct {
    Figure figures[SKETCH_SIZE];
    guint labels;
} Sketch;

/* One edit, after which the program is still valid, and no two resources want one key. */
void sketch_edit(Sketch *sketch, GRand *random);
/* The program's `resources`. */
char *sketch_yaml(const Sketch *sketch);
guint sketch_count(const Sketch *sketch);
