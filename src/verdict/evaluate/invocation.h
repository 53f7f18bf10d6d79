/* A program's call of a provider's function or data source. */
#pragma once

#include "verdict/evaluate/evaluation.h"

void invocation_start(Evaluation *evaluation, const Invocation *invocation, AnswerFunc on_answer,
                      gpointer data);
/* For the items of Evaluation.invocations. */
void invocation_free(gpointer pending);
