/*
 * The third step of the builder: which repeats meet in which table. Each benchmark has one table,
 * or a table for each event if some run has several. A repeat that names no benchmark is in the
 * tables of all of them, and likewise one that names no event. Waiting is never set against work,
 * and its table comes last.
 */
#ifndef TABLE_GROUPING_H
#define TABLE_GROUPING_H

#include "table/table.h"

struct table_group {
	uint32_t bench, event; /* as in struct table */
	id_array repeats;      /* positions in the table set, in order of run */
};

typedef ARRAY(struct table_group) table_groups;

void table_groups_find(table_groups *groups, const struct table_set *set);
void table_groups_release(table_groups *groups);

#endif
