/*
 * The table of one input, whatever its markup. Its entries are kept until the input ends, because a
 * page gives whole names last and a row holds every run. Names are numbers in the builder's names.
 *
 * html.c or text.c finds the cells. layouts.c interprets each row, with sources.c for a
 * comparison's tables by source location. profiles.c or globals.c writes the result. Only html.c
 * and text.c put a file and line in their messages.
 */
#ifndef READERS_ONEVIEW_TABLE_H
#define READERS_ONEVIEW_TABLE_H

#include "base/optional_id.h"
#include "readers/builder.h"
#include "readers/oneview/metrics.h"

#define NO_COLUMN SIZE_MAX
#define ANY_RUN UINT32_MAX

struct ov_cell {
	uint32_t text;
	struct optional_id tooltip; /* an index of the table's `tooltips` */
};

/* One function or binary loop in one run. */
struct ov_entry {
	uint32_t run; /* an index of `runs` */
	struct ov_cell function;
	struct ov_cell regions; /* of source, such as "a.c:3-7,b.h:20-21" */
	uint32_t module, loop_id, level;
	double values[OV_METRIC_COUNT]; /* NAN where missing */
};

struct ov_run {
	uint32_t name;
	size_t columns[OV_METRIC_COUNT];
	id_array entries; /* indexes of the table's `entries` */
};

enum ov_layout {
	LAYOUT_UNKNOWN,
	LAYOUT_CSV,	  /* a row for each function or loop */
	LAYOUT_PAGE,	  /* the same, and text may follow */
	LAYOUT_RUNS_NEXT, /* a comparison of functions, before its second row of headings */
	LAYOUT_BY_SOURCE, /* a comparison of loops: a table for each place in the source */
	LAYOUT_GLOBAL,	  /* a row for each metric of the whole run */
};

/* A comparison's tables by source location, which set the runs side by side. */
struct ov_source_tables {
	ARRAY(struct ov_entry) functions; /* `run` is ANY_RUN where lost cells hide it */
	bool seen[OV_METRIC_COUNT];
	/* Of the current table: */
	ARRAY(enum ov_metric) columns; /* of one run, the id first */
	size_t run_count;
	id_array run_names;
	struct buffer title, regions; /* as read so far */
	uint32_t source;	      /* the title or the regions, as given to the entries */
	bool in_rows;
};

struct ov_global {
	struct metric metric;
	struct amount value;
};

/* All zeros is empty. */
struct ov_table {
	struct builder builder;
	ARRAY(struct ov_cell) row; /* the row being read */
	struct buffer text;	   /* of the cell being read */
	enum ov_layout layout;
	bool loops;
	bool in_tree; /* the row is from a single run's tree of functions */
	size_t width; /* how many cells a row must have */
	struct {
		size_t function, module, regions, loop_id, level;
	} columns;
	ARRAY(enum ov_metric) groups; /* headings that each stand over a column for every run */
	ARRAY(struct ov_run) runs;
	ARRAY(struct ov_entry) entries;
	double totals[OV_METRIC_COUNT]; /* over all runs */
	bool seen[OV_METRIC_COUNT];
	id_array tooltips;
	struct ov_source_tables sources;
	ARRAY(struct ov_global) globals;
};

static inline struct span oneview_name(const struct ov_table *t, uint32_t name)
{
	return names_get(&t->builder.names, name);
}

/* "" for a column that the row lacks. */
static inline struct span oneview_cell(const struct ov_table *t, size_t column)
{
	return oneview_name(t, column < t->row.count ? t->row.items[column].text : 0);
}

/* Makes `text` the row's next cell, without blanks and the page's arrows. */
void oneview_end_cell(struct ov_table *t, struct optional_id tooltip);
void oneview_drop_empty_cells(struct ov_table *t);
void oneview_add_run(struct ov_table *t, struct span name);

/* Adds the entry unless all its values are missing. Fails if a metric's total overflows. */
MUST_CHECK int oneview_add_entry(struct ov_table *t, const struct ov_entry *entry,
				 struct error *err);

void oneview_release(struct ov_table *t);

#endif
