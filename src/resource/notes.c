#include "resource/notes.h"

Entry *entry_giving_way(const Entry *entry, const Entry *successor)
{
    Entry *copy = entry_supersede(entry);
    if (!successor->options.import_id && !successor->external)
        copy->options.retain_on_delete |= successor->options.retain_on_delete;
    return copy;
}

void entry_set_note(Entry *entry, const char *key, const Value *note)
{
    Value *context = value_merge(entry->context, NULL);
    value_map_take(context, key, value_ref(note));
    value_assign(&entry->context, context);
}

Entry *entry_in_doubt(const Entry *entry, const char *name)
{
    g_autoptr(Value) note = value_new_string(name);
    Entry *copy = entry_copy(entry);
    entry_set_note(copy, CONTEXT_SAME_ID_AS, note);
    return copy;
}

Entry *entry_left_behind(const Entry *entry, const Value *followers)
{
    const Value *option = value_get(followers, entry->urn);
    if (!option || entry->superseded || entry->external || !entry_is_real(entry))
        return NULL;
    Entry *copy = entry_copy(entry);
    entry_set_note(copy, CONTEXT_REPLACE_DUE, option);
    return copy;
}

const char *entry_replace_due(const Entry *entry)
{
    return value_string(value_get(entry->context, CONTEXT_REPLACE_DUE));
}
