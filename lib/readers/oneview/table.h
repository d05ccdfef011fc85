/*
 * The table of one input, whatever its markup. Its entries are kept until the input ends, because a
 * page gives whole names last and a row holds every run. Names are numbers in the builder's names.
 * Messages name no file or line, except those of the two functions that read lines.
 */
#ifndef READERS_ONEVIEW_TABLE_H
#define READERS_ONEVIEW_TABLE_H

#include "base/lines.h"
#include "readers/builder.h"

#define NO_COLUMN SIZE_MAX

enum ov_metric {
	OV_TIME,
	OV_COVERAGE,
	OV_MAX_TIME,
	OV_THREADS,
	OV_GFLOPS,
	OV_COVERAGE_DEVIATION,
	OV_TIME_DEVIATION,
	/* The rest come from the analysis of a loop's code. */
	OV_VECTORIZATION,
	OV_VECTOR_LENGTH,
	OV_IF_NO_SCALAR_INTEGER,
	OV_IF_FP_VECTORIZED,
	OV_IF_FULLY_VECTORIZED,
	OV_IF_FP_ONLY,
	OV_IF_BALANCED,
	OV_PATHS,
	OV_CQA_CYCLES,
	OV_METRIC_COUNT,
	OV_NONE = OV_METRIC_COUNT,
};

struct ov_cell {
	uint32_t text;
	uint32_t tooltip; /* its number plus one, or 0 */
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
	id_array entries; /* indexes of the table's */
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
	ARRAY(struct ov_entry) functions; /* their runs count from 1; 0 if lost cells hide it */
	bool seen[OV_METRIC_COUNT];
	/* Of the current table: */
	ARRAY(enum ov_metric) columns; /* of one run, the id first */
	size_t run_count;
	id_array run_names;
	struct buffer title, regions; /* as read so far */
	uint32_t source;	      /* the one of those that its entries get */
	bool in_rows;
};

struct ov_global {
	struct metric metric;
	struct amount value;
};

/* All zeros is empty. */
struct ov_table {
	struct builder builder;
	ARRAY(struct ov_cell) row; /* the one being read */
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
	MAP(struct id_pair, uint32_t) cut_names; /* how often a module has had a cut name */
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

/* metrics.c */

struct metric oneview_metric(enum ov_metric metric);

/*
 * The metric that a heading starts with; *run is the rest of it, less the unit. Only columns that
 * add up to a total count: those of a function with its loops, and of a loop without its inner
 * ones.
 */
enum ov_metric oneview_find_metric(struct span heading, bool loops, struct span *run);

/* Reads a number with a decimal point or, as spreadsheets may save it, a comma. */
MUST_CHECK bool oneview_parse_number(struct span text, double *value);

/* NA and an empty cell give NAN. Else fails unless it is a number of 0 or more, unit optional. */
MUST_CHECK int oneview_parse_value(enum ov_metric metric, struct span text, double *value,
				   struct error *err);

/* Removes the prefix, in any case, if it is there. */
bool oneview_skip(struct span *text, const char *prefix);

/* html.c and text.c */
MUST_CHECK int oneview_read_html(struct ov_table *t, struct lines *lines, struct error *err);
MUST_CHECK int oneview_read_text(struct ov_table *t, struct lines *lines, struct error *err);

/* table.c */

/* Makes `text` the row's next cell, less blanks and the page's arrows. A failure shows later. */
void oneview_end_cell(struct ov_table *t, uint32_t tooltip);
/* Takes in the row, and empties it. A heading or a line of text is a row of one cell. */
MUST_CHECK int oneview_end_row(struct ov_table *t, struct error *err);
void oneview_drop_empty_cells(struct ov_table *t);
MUST_CHECK int oneview_add_run(struct ov_table *t, struct span name, struct error *err);
/* Adds the entry unless all its values are missing. */
MUST_CHECK int oneview_add_entry(struct ov_table *t, const struct ov_entry *entry,
				 struct error *err);

/* sources.c */

/* Takes in a row of the tables by source location, or any text around them. */
MUST_CHECK int oneview_add_source_row(struct ov_table *t, struct error *err);
/* Gives regions to each function for which those tables leave no doubt. */
MUST_CHECK int oneview_tie_sources(struct ov_table *t, struct error *err);

/* globals.c */
MUST_CHECK int oneview_add_global(struct ov_table *t, struct error *err);
MUST_CHECK int oneview_write_globals(struct ov_table *t, struct parse_job *job, struct error *err);

/* profiles.c */
MUST_CHECK int oneview_write_runs(struct ov_table *t, struct parse_job *job, struct error *err);

#endif
