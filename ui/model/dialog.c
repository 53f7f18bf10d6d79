#include "ui/model/dialog.h"

#include "base/each.h"

enum {
    LONGEST_INPUT = 4096,
    PAGE_WIDTH = 88,
    PROMPT_WIDTH = 60,
    LEAST_WIDTH = 36
};

static void item_free(gpointer data)
{
    DialogItem *item = data;
    g_free(item->label);
    g_free(item->note);
    g_free(item);
}

Dialog *dialog_new(Context context, const char *format, ...)
{
    Dialog *dialog = g_new0(Dialog, 1);
    va_list arguments;
    va_start(arguments, format);
    dialog->title = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    dialog->context = context;
    dialog->text = styled_new();
    dialog->items = g_ptr_array_new_with_free_func(item_free);
    /* It never grows, so no copy of a passphrase is left behind in freed memory. */
    if (context & IN_TYPING)
        dialog->input = g_string_sized_new(LONGEST_INPUT + 8);
    return dialog;
}

void dialog_free(Dialog *dialog)
{
    if (dialog->input) {
        explicit_bzero(dialog->input->str, dialog->input->allocated_len);
        g_string_free(dialog->input, TRUE);
    }
    if (dialog->earlier_input)
        explicit_bzero(dialog->earlier_input, strlen(dialog->earlier_input));
    g_free(dialog->earlier_input);
    g_free(dialog->title);
    g_ptr_array_unref(dialog->text);
    page_expire(&dialog->page);
    g_ptr_array_unref(dialog->items);
    g_free(dialog);
}

void dialog_say(Dialog *dialog, Role role, const char *paragraph)
{
    if (dialog->text->len)
        styled_line(dialog->text, 0);
    styled_say(dialog->text, 0, role, paragraph);
}

DialogItem *dialog_add_item(Dialog *dialog, const char *label, const char *note)
{
    DialogItem *item = g_new0(DialogItem, 1);
    item->label = label_new(label);
    item->note = label_new(note ? note : "");
    g_ptr_array_add(dialog->items, item);
    dialog->label_width = MAX(dialog->label_width, (int)text_width(item->label));
    dialog->note_width = MAX(dialog->note_width, (int)text_width(item->note));
    return item;
}

DialogItem *dialog_item(const Dialog *dialog)
{
    return each_at(dialog->items, (guint)dialog->cursor.row);
}

int dialog_width(const Dialog *dialog)
{
    if (dialog->width)
        return dialog->width;
    if (dialog->context != IN_PICKER)
        return dialog->input ? PROMPT_WIDTH : PAGE_WIDTH;
    int width = MAX((int)text_width(dialog->title), LEAST_WIDTH);
    return CLAMP(dialog->label_width + 2 + dialog->note_width, width, WIDEST_DIALOG);
}

void dialog_type(Dialog *dialog, Keystroke key)
{
    GString *input = dialog->input;
    if (key == CONTROL('u'))
        g_string_truncate(input, 0);
    else if (key == PRESS_BACKSPACE && input->len)
        g_string_truncate(input, (gsize)(g_utf8_prev_char(input->str + input->len) - input->str));
    else if (keystroke_is_text(key) && input->len < LONGEST_INPUT)
        g_string_append_unichar(input, key);
}
