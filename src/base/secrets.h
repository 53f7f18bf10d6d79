/* The text of every secret that this process has seen, so that copies of it are masked too.
 *
 * value_to_secret() adds to it. Text shorter than four bytes is too common to search for, so
 * only the marked value itself is masked. Safe on any thread. */
#pragma once

#include "base/value.h"

#define SECRET_MASK "[secret]"

void secrets_remember(const char *text);
gboolean secrets_appear_in(const char *text);

/* `text` with each secret replaced by SECRET_MASK. */
char *secrets_mask(const char *text);
/* The same for what a process prints, which comes a line at a time: each line of a secret is
 * masked by itself too. */
char *secrets_mask_output(const char *text);

/* `value` with each string that holds a secret's text marked as secret. */
Value *secrets_mark_copies(const Value *value);
/* `value`, secret wherever `model` is. */
Value *secrets_mark_like(const Value *value, const Value *model);
/* `value` with SECRET_MASK in place of each secret, and of each copy of one within a string. */
Value *secrets_hide(const Value *value);
