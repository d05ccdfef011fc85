/*
 * Numbers for the names of functions, threads, lines and intervals. Details keep these numbers, so
 * that the large tables from which they were made can be freed.
 */
#ifndef EXPLORE_LABELS_H
#define EXPLORE_LABELS_H

#include "table/table.h"

enum {
	MOST_LABEL_NAMES = 3, /* a rank, a thread and its comm */
	NO_LABEL = 0,	      /* the label without names: the total, or the caller of a root */
};

/* A name for each of some keys, such as a function's module and symbol. */
struct name_list {
	uint32_t count;
	uint32_t names[MOST_LABEL_NAMES];
};

struct labels {
	struct key_list function_keys; /* what tells functions apart: module, symbol, or both */
	struct names names;
	SET(struct name_list) all;
};

void labels_init(struct labels *labels, struct key_list function_keys);
void labels_release(struct labels *labels);

/* The label of one name. */
uint32_t labels_add_name(struct labels *labels, struct span name);

/* The label of a row's names for these keys. */
uint32_t labels_add_row(struct labels *labels, const struct table *t, size_t row,
			const struct key_list *keys);

/* The label of a function, whose names are those of the table. */
uint32_t labels_add_function(struct labels *labels, const struct table *t, struct location at);

static inline struct span labels_name(const struct labels *labels, uint32_t label, size_t position)
{
	return names_get(&labels->names, labels->all.items[label].names[position]);
}

#endif
