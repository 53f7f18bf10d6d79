/* The property changes of a verdict, with stored, live and desired values. */
#pragma once

#include "verdict/verdict.h"

/* The Changes that turn one map into another, or NULL. */
GPtrArray *changes_between(const Value *before, const Value *after);

/* Sets the verdict's changes to those of a proposal against its live object. */
void changes_from_proposal(Verdict *verdict, const Proposal *proposal);
/* Sets them to how its live object differs from the stored one. */
void changes_from_drift(Verdict *verdict);

/* Marks the changes that overlap `paths` as forcing, and puts the forcing ones first. */
void changes_mark_forcing(GPtrArray *changes, const GPtrArray *paths);
/* Whether any change forces a replace; and whether one does so whatever the unknowns turn into. */
gboolean changes_force_replace(const GPtrArray *changes);
gboolean changes_are_certain(const GPtrArray *changes);
