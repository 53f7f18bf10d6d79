/* What keys do, and why they sometimes cannot. table.c describes each, and binds it. */
#pragma once

#include "ui/app.h"

/* move.c */
void do_move(App *app, int rows);
void do_turn_page(App *app, int direction);
void do_scroll_detail(App *app, int rows);
void do_cycle_pane(App *app, int direction);
void do_back(App *app);
void do_accept(App *app);
void do_open(App *app);
void do_follow_edge(App *app, int direction);
void do_go_to_root(App *app);
const char *why_not_select(const App *app);
const char *why_not_go_to_root(const App *app);

/* look.c */
void do_show_tab(App *app, int tab);
void do_cycle_tab(App *app, int direction);
void do_toggle_side_by_side(App *app);
void do_toggle_context(App *app);
void do_toggle_unchanged(App *app);
void do_toggle_grouping(App *app);
void do_toggle_zoom(App *app);
void do_search(App *app);
void do_find(App *app, int direction);
void do_filter(App *app);
void do_toggle_deletes(App *app);
const char *why_not_list_deletes(const App *app);
void do_mark(App *app);
void do_mark_cascade(App *app);
void do_show_hazards(App *app);
void do_show_decisions(App *app);
void do_help(App *app);
const char *why_not_sift(const App *app);
const char *why_not_find(const App *app);

/* tools.c */
void do_copy(App *app);
void do_edit(App *app);
void do_toggle_mouse(App *app);
void do_effect(App *app, int kind);
const char *why_not_edit(const App *app);

/* decide.c */
void decide(App *app, Amendment *amendment); /* Takes it. A paused run is stopped first. */
void decide_one(App *app, const Decision *decision);
void do_switch(App *app);
void do_switch_cascade(App *app);
void do_compare(App *app);
void do_toggle_decision(App *app, int kind);
void do_shift_step(App *app, int direction);
void do_undo(App *app);
void do_redo(App *app);
void do_replan(App *app);
const char *why_not_plan(const App *app);
const char *why_not_decide(const App *app);
const char *why_not_decide_selected(const App *app);
const char *why_not_switch(const App *app);
const char *why_not_compare(const App *app);
const char *why_not_shift(const App *app);
const char *why_not_undo(const App *app);
const char *why_not_redo(const App *app);

/* offer.c: decisions that are picked from a list. */
void do_rename(App *app);
void do_ignore(App *app);
void do_fix(App *app);
const char *why_not_rename(const App *app);
const char *why_not_ignore(const App *app);
const char *why_not_fix(const App *app);

/* recover.c */
void do_recover(App *app);
void do_adopt(App *app);
void do_discard(App *app);
void do_mark_item(App *app);
void do_mark_all_items(App *app);
const char *why_not_recover(const App *app);

/* execute.c */
void do_confirm(App *app);
void do_run(App *app, int stepwise);
void ask_for_passphrase(App *app);
void do_show_ending(App *app);
const char *why_not_execute(const App *app);
const char *why_not_run(const App *app);

/* steer.c */
void do_next_step(App *app);
void do_request(App *app, int kind);
void do_request_for_step(App *app, int kind);
void do_toggle_breakpoint(App *app);
void do_toggle_delete_breakpoints(App *app);
const char *why_not_resume(const App *app);
const char *why_not_pause(const App *app);
const char *why_not_stop(const App *app);
const char *why_not_skip(const App *app);
const char *why_not_retry(const App *app);
const char *why_not_break(const App *app);
