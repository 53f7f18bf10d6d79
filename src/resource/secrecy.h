/* Keeps what a provider returns as secret as what it was given. */
#pragma once

#include "resource/object.h"
#include "resource/options.h"

/* Marks the outputs that are named like a secret input or at a path in additionalSecretOutputs, and
 * every copy of a secret's text. */
void secrecy_mark(Object *object, const Options *options);

/* The same for a refreshed object, in which what was secret stays so even if it has drifted. */
void secrecy_carry_over(Object *live, const Object *stored, const Options *options);
