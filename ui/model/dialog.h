/* What opens over the panes: some text, and then perhaps a list to pick from or a line to type. */
#pragma once

#include "ui/keymap.h"
#include "ui/model/filter.h"
#include "ui/model/scroll.h"

/* Room for two columns of help. */
#define WIDEST_DIALOG 126

typedef struct Dialog Dialog;

/* One thing to pick. The dialog's owner uses whichever of the last three it needs. */
typedef struct {
    char *label, *note;
    gboolean marked;
    const PlanResource *resource;
    Decision decision;
    Filter filter;
} DialogItem;

typedef void (*PageWriter)(Styled *out, const App *app, int width);
/* Called once the dialog is off the screen, so that it may open another. */
typedef void (*DialogFunc)(App *app, const Dialog *dialog);

struct Dialog {
    Context context; /* Which keys apply. */
    char *title;
    Role tone;             /* Of the title and the border; ROLE_TEXT for the usual. */
    Styled *text;          /* It comes first, */
    PageWriter write;      /* and this, if set, adds what may change while the dialog is open. */
    PageWriter write_copy; /* For the clipboard, where the page leaves something out; or NULL. */
    Page page;
    int width;        /* That its text would like; 0 to go by what is in it. */
    gboolean lasting; /* It does not depend on the plan, so a new plan leaves it open. */

    GPtrArray *items; /* DialogItem. */
    int label_width, note_width;
    Cursor cursor;

    GString *input; /* NULL unless it is typed into. */
    gboolean masked;
    char *earlier_input; /* A new passphrase, as it was first typed. */
    gboolean stepwise;   /* How the run that awaits the passphrase was confirmed. */

    DialogFunc accept;
};

Dialog *dialog_new(Context context, const char *format, ...) G_GNUC_PRINTF(2, 3);
void dialog_free(Dialog *dialog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dialog, dialog_free)

void dialog_say(Dialog *dialog, Role role, const char *paragraph);
DialogItem *dialog_add_item(Dialog *dialog, const char *label, const char *note);
/* The one under the cursor, or NULL. */
DialogItem *dialog_item(const Dialog *dialog);

int dialog_width(const Dialog *dialog);

/* Edits the input. Control keys other than Backspace and Ctrl-U are ignored. */
void dialog_type(Dialog *dialog, Keystroke key);
