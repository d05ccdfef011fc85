/* One benchmark and event: rows against runs. The first run is the baseline. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "table/dataset.h"
#include "table/statistics.h"

/* Stands for the sum of the rows that every run can speak for. */
#define TOTAL_ROW SIZE_MAX

/* A repeat's part in a table. */
struct member {
	const struct series *series;
	uint32_t run; /* a position in the table's runs */
};

struct table_run {
	uint32_t name;
	uint32_t event, spelling; /* as in struct series */
	uint32_t first, end;	  /* its members */
	bool complete;
};

struct row {
	uint32_t key;		 /* in dataset.rows */
	uint32_t number;	 /* its position before any sorting */
	uint32_t first, end;	 /* its links, in order of member */
	uint32_t parent;	 /* in a breakdown, the key of the row that it is part of */
	uint32_t depth;		 /* in a call tree, how far it is indented */
	bool chained;		 /* in a call tree: it says the same as the next row, its callee */
	bool matched;		 /* every partial run lists it */
	double difference, size; /* of the first measure: the largest in any run, as shares */
};

/* A member that has a row, and the row's entry in its series. */
struct link {
	uint32_t member, entry;
};

#define TOTAL_ENTRY UINT32_MAX

struct link_range {
	const struct link *first, *end;
};

/* How a run's shares differ from the baseline's. NAN where that cannot be said. */
struct agreement {
	double mean, max;
	double misplaced; /* half the sum */
};

/* One measure of one run. */
struct column {
	const struct metric_source *source; /* NULL if the run lacks it */
	uint32_t repeats;		    /* that have it */
	uint32_t complete_repeats;	    /* of those, the ones in which an absent row is 0 */
	bool empty;			    /* the run has no records */
	bool comparable;		    /* by value with the baseline, not just by share */
	enum call_method call_method;
	double total; /* what shares are taken of, or NAN */
	struct agreement agreement;
	bool judged;
	bool scaled;  /* rows are tested with the machine's drift taken out */
	double shift; /* how much the typical row changed, or 0 if that is not known */
};

struct table {
	const struct dataset *data;
	uint32_t bench, event; /* names; the event is 0 where runs pair up whatever theirs are */
	ARRAY(struct member) members;
	ARRAY(struct table_run) runs;
	ARRAY(struct column) columns; /* for each run and measure */
	ARRAY(struct row) rows;
	struct row total; /* it has a link, with TOTAL_ENTRY, to every member */
	ARRAY(struct link) links;
	/* The rest is set by table_compare. */
	size_t matched;
	ARRAY(bool) shared;	    /* for each row's number and measure; see table_is_shared */
	ARRAY(struct tally) totals; /* for each member and measure */
	ARRAY(double) drift;	    /* likewise, where a column is scaled: the machine's slowness */
};

typedef ARRAY(struct table) table_array;

/* What a run's repeats say about one row and measure. */
struct reading {
	struct amount value; /* the mean; exact if there is one repeat */
	struct moments moments;
	double sampling_variance; /* of the mean */
	double support;		  /* samples, over all repeats */
	size_t present;		  /* repeats in which the row showed up */
};

/* Adds a table for each benchmark and event, with its rows in no order. */
MUST_CHECK int tables_make(table_array *tables, const struct dataset *data, struct error *err);
void tables_release(table_array *tables);

/* Finds the columns and rows of a table that has its runs. `scratch` starts empty and is reused. */
MUST_CHECK int table_fill(struct table *t, id_array *scratch, struct error *err);

/* Finds which rows match, their totals, and how far the runs disagree. */
MUST_CHECK int table_compare(struct table *t, struct error *err);

static inline size_t table_measures(const struct table *t)
{
	return t->data->plan->measures.count;
}

static inline struct column *table_column(const struct table *t, size_t run, size_t measure)
{
	return &t->columns.items[run * table_measures(t) + measure];
}

static inline struct span table_name(const struct table *t, uint32_t name)
{
	return names_get(t->data->names, name);
}

static inline const char *table_run_name(const struct table *t, size_t run)
{
	return table_name(t, t->runs.items[run].name).ptr;
}

static inline const struct row *table_row(const struct table *t, size_t row)
{
	return row == TOTAL_ROW ? &t->total : &t->rows.items[row];
}

static inline const struct row_key *table_row_key(const struct table *t, size_t row)
{
	return &t->data->rows.keys.items[t->rows.items[row].key];
}

static inline const struct tally *table_linked_tally(const struct table *t, struct link link,
						     size_t measure)
{
	if (link.entry == TOTAL_ENTRY)
		return &t->totals.items[link.member * table_measures(t) + measure];
	return &t->members.items[link.member]
			.series->tallies.items[link.entry * table_measures(t) + measure];
}

static inline const struct aggregate *table_aggregate(const struct table *t)
{
	return t->data->rows.agg;
}

/* How many profiles a member is made of: one, unless ranks were summed. */
static inline size_t table_profile_count(const struct table *t, size_t member)
{
	return t->members.items[member].series->profiles.count;
}

static inline const struct profile *table_profile(const struct table *t, size_t member, size_t n)
{
	return &table_aggregate(t)
			->profiles.items[t->members.items[member].series->profiles.items[n]];
}

/* The span of a member's samples of the table's event, in the profile where it is longest. */
struct time_span table_span(const struct table *t, size_t member);

/* What one of the aggregate's entries adds to a measure, in the table's unit. */
struct path_cost {
	uint32_t context, path;
	struct tally tally;
};

typedef ARRAY(struct path_cost) path_cost_array;

/*
 * Replaces *costs with a member's entries that have a value for the measure. A path may be listed
 * several times. An inclusive measure gives each path its own cost, without its callees'.
 */
void table_path_costs(const struct table *t, size_t member, size_t measure, path_cost_array *costs);

/* Lists for each of the dataset's rows the table's plus one, or 0. False when memory runs out. */
MUST_CHECK bool table_index_rows(const struct table *t, id_array *row_of);

/* As row_map_key_name. */
struct span table_row_name(const struct table *t, size_t row, enum key key);

/* The metric's name in one run; where the run lacks it, the measure's. */
struct span table_metric_name(const struct table *t, size_t run, size_t measure);

/* The links of a row in the runs from `first` up to `end`. */
struct link_range table_links(const struct table *t, size_t row, size_t first, size_t end);

/*
 * The next run that may differ from the baseline in a row: any, if the baseline has the row, and
 * else one that has it. Past the last, it is the number of runs.
 */
size_t table_next_run(const struct table *t, size_t row, size_t run);

/* One repeat's tally, whose value is missing if the row is absent there. */
struct tally table_tally(const struct table *t, size_t row, size_t member, size_t measure);

static inline double table_value(const struct table *t, size_t row, size_t member, size_t measure)
{
	return amount_as_real(table_tally(t, row, member, measure).value);
}

/* With `scaled`, each repeat's value is first divided by its drift. */
struct reading table_read(const struct table *t, size_t row, size_t run, size_t measure,
			  bool scaled);

static inline double table_mean(const struct table *t, size_t row, size_t run, size_t measure)
{
	return table_read(t, row, run, measure, false).moments.mean;
}

/* Whether a row counts toward shares: some run has a value, and no partial run lacks one. */
static inline bool table_is_shared(const struct table *t, size_t row, size_t measure)
{
	return row == TOTAL_ROW ||
	       t->shared.items[t->rows.items[row].number * table_measures(t) + measure];
}

/* A reading's share of its column, or NAN. */
double table_share(const struct table *t, size_t row, size_t run, size_t measure,
		   const struct reading *reading);

/* Whether a row has at least this share of a run. Where there are no shares, any value will do. */
bool table_reaches(const struct table *t, size_t row, size_t run, size_t measure, double share);

struct row_sum {
	struct amount value;
	double share;
	bool overflowed;
};

/* Some rows as one, for each column. The caller frees the result. NULL when memory runs out. */
struct row_sum *table_add_rows(const struct table *t, size_t first, size_t end);

/* Tables with what they rest on. It points into itself, so it must not be moved. */
struct breakdown {
	struct plan plan;
	struct dataset data;
	table_array tables;
};

/* The aggregate must have kept the plan's detail. Release the breakdown whatever the result. */
MUST_CHECK int breakdown_make(struct breakdown *b, struct aggregate *agg, struct plan plan,
			      struct error *err);

/* The same with a dataset's plan and one key more. The tables have the same runs as that one's. */
MUST_CHECK int breakdown_build(struct breakdown *b, const struct dataset *whole, enum key key,
			       struct error *err);
void breakdown_release(struct breakdown *b);

struct parts {
	size_t first, end;
};

/* The rows of such a table that are the parts of a row, which may be TOTAL_ROW, of the whole. */
struct parts breakdown_parts(const struct table *t, const struct table *whole, size_t row);

#endif
