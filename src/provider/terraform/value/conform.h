/* Converts values as Terraform does, into canonical ones that have every member. Marks are kept. */
#pragma once

#include "provider/provider.h"
#include "provider/terraform/value/shape.h"

/* A program's inputs. Complains of every mistake, each under its path. */
Value *tf_conform(const TfShape *shape, const Value *inputs, const Call *call, GError **error);
/* The same for a provider's configuration, where a string of JSON may stand for a structure. */
Value *tf_conform_settings(const TfShape *shape, const Value *config, const Call *call,
                           GError **error);
/* A state. Drops unknown members, and leaves other mistakes for the provider to judge. */
Value *tf_conform_state(const TfShape *shape, const Value *state);
