/* A dialog, over the panes. */
#include "ui/view/parts.h"

static void draw_items(const Dialog *dialog, Canvas *canvas, Rect frame, Rect area)
{
    int count = (int)dialog->items->len;
    int end = MIN(count, dialog->cursor.top + area.height);

    for (int row = dialog->cursor.top; row < end; row++) {
        const DialogItem *item = dialog->items->pdata[row];
        Rect line = {area.x - 2, area.y + row - dialog->cursor.top, area.width + 4, 1};
        gboolean selected = row == dialog->cursor.row && dialog->context != IN_QUESTION;
        Pen pen = pen_at(canvas, line, 0);
        pen_write(&pen, ROLE_ACCENT, item->marked ? "▌ " : selected ? "› " : "  ");
        pen_column(&pen, ROLE_TEXT, item->label, MIN(dialog->label_width, area.width * 2 / 3));
        pen.x += 2;
        pen.right -= 2;
        pen_write(&pen, ROLE_MUTED, item->note);
        if (selected)
            canvas_wash(canvas, line, INK_SELECTION);
    }
    draw_scrollbar(canvas, frame, dialog->cursor.top, area.height, count);
}

void draw_input(const Dialog *dialog, Pen *pen)
{
    const char *text = dialog->input->str;
    int room = MAX(pen_room(pen) - 1, 0);
    if (dialog->masked) {
        pen_repeat(pen, ROLE_TEXT, "•", MIN((int)g_utf8_strlen(text, -1), room));
    } else {
        for (int width = (int)text_width(text); width > room; text = g_utf8_next_char(text))
            width -= (int)char_width(g_utf8_get_char(text));
        pen_write(pen, ROLE_TEXT, text);
    }
    pen_write(pen, ROLE_ACCENT, "▏");
}

void draw_dialog(const App *app, Canvas *canvas)
{
    const Dialog *dialog = app->dialog;
    const Layout *layout = &app->layout;
    canvas_clear(canvas, layout->dialog);
    Pen title = draw_frame(canvas, layout->dialog,
                           dialog->tone == ROLE_TEXT ? (Ink)INK_FOCUS : dialog->tone);
    title.x++;
    pen_printf(&title, dialog->tone == ROLE_DANGER ? (Ink)INK_ALARM : ROLE_STRONG, " %s ",
               dialog->title);
    Pen bottom = draw_page(canvas, layout->dialog, layout->dialog_text, &dialog->page);
    if (dialog->input) {
        Pen pen = pen_at(canvas, layout->dialog_items, 0);
        pen_write(&pen, ROLE_ACCENT, "› ");
        draw_input(dialog, &pen);
    } else {
        draw_items(dialog, canvas, layout->dialog, layout->dialog_items);
    }
    bottom.x++;
    draw_dialog_keys(app, &bottom);
}
