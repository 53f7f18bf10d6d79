/* Text in aligned columns, under headings. */
#pragma once

#include <glib.h>

/* An array of rows, each a GStrv. */
typedef GPtrArray Table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, g_ptr_array_unref)

/* Both take one string for each column. */
#define table_new(...) table_add(table_new_empty(), __VA_ARGS__)
#define table_add(table, ...) table_add_row((table), (const char *const[]){__VA_ARGS__, NULL})

Table *table_new_empty(void);
/* Masks secrets. Returns `table`. */
Table *table_add_row(Table *table, const char *const *cells);
/* On standard output. */
void table_print(const Table *table);
