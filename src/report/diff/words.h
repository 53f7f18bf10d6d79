/* A piece of text against its other version, with the words that differ highlighted. */
#pragma once

#include "report/styled.h"

typedef enum {
    TEXT_QUOTED, /* A string in quotes, with escapes. */
    TEXT_LINE,   /* One line of a longer text. */
} TextForm;

/* `text` in that form. Characters that could not be seen are spelt out. */
char *words_spell(const char *text, TextForm form);

typedef struct {
    TextForm form;
    gboolean unfolded; /* Otherwise, long stretches that both versions have are cut short. */
} WordStyle;

/* Adds each version to the last line of its own output. */
void words_render(Styled *before_out, Styled *after_out, const char *before, const char *after,
                  WordStyle style);

gboolean words_differ_only_in_space(const char *a, const char *b);
