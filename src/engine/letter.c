#include "engine/letter.h"

Letter *letter_new(const Request *request, guint number)
{
    Letter *letter = g_new(Letter, 1);
    *letter = (Letter){*request, number, FALSE};
    letter->request.decisions =
        request->decisions ? g_array_copy((Decisions *)request->decisions) : decisions_new();
    letter->request.plan = request->plan ? plan_ref(request->plan) : NULL;
    letter->request.name = g_strdup(request->name);
    letter->request.text = g_strdup(request->text);
    return letter;
}

void letter_free(Letter *letter)
{
    g_array_unref((Decisions *)letter->request.decisions);
    if (letter->request.plan)
        plan_unref((Plan *)letter->request.plan);
    g_free((char *)letter->request.name);
    g_free((char *)letter->request.text);
    g_free(letter);
}
