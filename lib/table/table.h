/*
 * A table has rows against runs, for one benchmark and event. Its first run is the baseline.
 *
 * A run has one or more repeats. For each row and measure, a repeat has a tally. table_read takes
 * the tallies of a run together. Most repeats lack most rows, so a row has links to the repeats
 * that have it. build.h makes tables from an aggregate; this file reads them.
 */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "stream/event.h"
#include "table/plan.h"

/* Stands for the sum of the rows that every run can speak for. */
#define TOTAL_ROW SIZE_MAX

/* One event of one repeat of a run. */
struct repeat {
	uint32_t number;	  /* its position in the table set */
	uint32_t run;		  /* its run's position in the table */
	uint32_t run_name, bench; /* names, like all that table_name takes */
	uint32_t event;	   /* a name that is equal for events that count the same thing, or 0 */
	uint32_t spelling; /* the event's name as it is shown */
	/* A range of the table set's `order`. It has one profile, unless ranks were summed. */
	uint32_t first_profile, profile_count;
	bool complete;		       /* an absent row did not show up, and is not just unknown */
	double samples;		       /* in all */
	struct metric_source *sources; /* for each measure */
	struct tally *wholes;	       /* for each inclusive measure, that of all the records */
	id_array keys;		       /* of the rows that it has */
	tally_array tallies;	       /* for each of those rows, and each measure */
};

struct table_run {
	uint32_t name;
	uint32_t event, spelling; /* as in struct repeat */
	uint32_t first, end;	  /* its repeats */
	bool complete;
};

struct row {
	uint32_t key;		 /* a position in the table set's keys */
	uint32_t number;	 /* the row's position before any sorting */
	uint32_t first, end;	 /* its links, in order of repeat */
	uint32_t parent;	 /* after table_set_refine, the key of the row that it is part of */
	uint32_t depth;		 /* in a call tree, how far it is indented */
	bool chained;		 /* in a call tree: it says the same as the next row, its callee */
	bool matched;		 /* every partial run lists it */
	double difference, size; /* of the first measure: the largest in any run, as shares */
};

/* A repeat that has a row, and the row's position among that repeat's keys. */
struct link {
	uint32_t repeat, slot;
};

/* The slot in the links of TOTAL_ROW. */
#define TOTAL_SLOT UINT32_MAX

struct link_range {
	const struct link *first, *end;
};

/* How a run's shares differ from the baseline's. NAN where that cannot be said. */
struct agreement {
	double mean, max;
	double misplaced; /* half the sum of the differences */
};

/* One measure of one run. */
struct column {
	const struct metric_source *source; /* NULL if the run lacks the measure */
	uint32_t repeats;		    /* that have the measure */
	uint32_t complete_repeats;	    /* of those, the ones in which an absent row is 0 */
	bool empty;			    /* the run has no records */
	bool comparable;		    /* by value with the baseline, not just by share */
	uint32_t method; /* for a derived metric, the least reliable in any repeat */
	/* table_compare sets these. */
	double total; /* what shares are taken of, or NAN */
	struct agreement agreement;
	/* verdicts_find sets these. */
	bool judged;
	bool scaled; /* rows are tested with the machine's drift taken out */
};

struct table {
	const struct table_set *set;
	const struct plan *plan;
	uint32_t bench, event; /* names; the event is 0 where runs pair up whatever theirs are */
	ARRAY(struct repeat) repeats; /* in order of run; their arrays belong to the table set */
	ARRAY(struct table_run) runs;
	ARRAY(struct column) columns; /* for each run and measure */
	ARRAY(struct row) rows;
	struct row total; /* it has a link to every repeat */
	ARRAY(struct link) links;
	/* table_compare sets these. */
	size_t matched;	    /* the number of matched rows */
	ARRAY(bool) shared; /* for each row's number and measure; see table_is_shared */
	tally_array totals; /* for each repeat and measure */
};

typedef ARRAY(struct table) table_array;

/* In some stack of a run, one piece of code calls another, or is called by it; see callers.h. */
struct call {
	uint32_t run, code, other;
	uint32_t is_callee; /* whether `other` is the callee */
};

typedef ARRAY(struct call) call_array;

/* What a table set knows of one of the aggregate's profiles. */
struct profile_place {
	uint32_t rank;	      /* its name */
	uint32_t first_event; /* where its events start in event_repeats */
};

/* The tables of one plan, with what they share. It points into itself, so it must not be moved. */
struct table_set {
	const struct aggregate *agg;
	struct plan plan;
	uint32_t baseline; /* the run's name */
	table_array tables;
	struct row_keys keys;
	/* The baseline's come first. They are the same whatever the keys of the rows are. */
	ARRAY(struct repeat) repeats;
	id_array order;			      /* the aggregate's profiles, in order of repeat */
	ARRAY(struct profile_place) profiles; /* for each of the aggregate's */
	id_array event_repeats;		      /* for each event of each profile, its repeat */
	/* If the plan needs calls. */
	call_array calls; /* by run, code and other */
	id_array codes;	  /* for each row key, the key of its code */
};

static inline size_t table_measures(const struct table *t)
{
	return t->plan->measures.count;
}

static inline struct column *table_column(const struct table *t, size_t run, size_t measure)
{
	return &t->columns.items[run * table_measures(t) + measure];
}

/* For a column of a relative metric: how it was estimated, in words. */
static inline const char *column_method(const struct column *column)
{
	return column->source->derived->methods[column->method];
}

/* The text of any name in a table set. Not all of those are in the aggregate. */
static inline struct span table_set_name(const struct table_set *set, uint32_t name)
{
	return row_keys_text(&set->keys, name);
}

static inline struct span table_name(const struct table *t, uint32_t name)
{
	return table_set_name(t->set, name);
}

static inline const char *table_run_name(const struct table *t, size_t run)
{
	return table_name(t, t->runs.items[run].name).ptr;
}

/* The position of the run with this name, if the table has it. */
struct optional_id table_find_run(const struct table *t, uint32_t name);

/* Whether the table is of the time for which threads were blocked. */
static inline bool table_is_waiting(const struct table *t)
{
	return event_is_off_cpu(table_name(t, t->event));
}

/* The metric's name in one run; where the run lacks it, the measure's. */
struct span table_metric_name(const struct table *t, size_t run, size_t measure);

/* The same for people to read: the period of a clock is "CPU time" or "waiting time". */
struct span table_metric_label(const struct table *t, size_t run, size_t measure);

static inline const struct aggregate *table_aggregate(const struct table *t)
{
	return t->set->agg;
}

/* How many profiles a repeat is made of: one, unless ranks were summed. */
static inline size_t table_profile_count(const struct table *t, size_t repeat)
{
	return t->repeats.items[repeat].profile_count;
}

static inline const struct profile *table_profile(const struct table *t, size_t repeat, size_t n)
{
	const uint32_t number = t->set->order.items[t->repeats.items[repeat].first_profile + n];

	return &t->set->agg->profiles.items[number];
}

/* The span of a repeat's samples of the table's event, in the profile where it is longest. */
struct time_span table_span(const struct table *t, size_t repeat);

static inline const struct row *table_row(const struct table *t, size_t row)
{
	return row == TOTAL_ROW ? &t->total : &t->rows.items[row];
}

static inline const struct row_key *table_row_key(const struct table *t, size_t row)
{
	return &t->set->keys.all.items[t->rows.items[row].key];
}

/* What a row shows for one key. For KEY_STACK, it is the last function. */
static inline struct span table_row_name(const struct table *t, size_t row, enum key key)
{
	return row_keys_key_name(&t->set->keys, t->rows.items[row].key, key);
}

/*
 * A row's module, as people should read it. join-runs gives matching modules the baseline's path,
 * but a function that the baseline lacks shows the path that it was recorded in.
 */
struct span table_row_module(const struct table *t, size_t row);

/* What the row with a key is called in a sentence: its line, function, module or last name. */
struct span table_key_short_name(const struct table *t, uint32_t key);

/* Lists for each of the table set's keys the row that has it. */
void table_index_rows(const struct table *t, optional_id_array *row_of);

/* The links of a row in the runs from `first` up to `end`. */
struct link_range table_links(const struct table *t, size_t row, size_t first, size_t end);

static inline const struct tally *table_linked_tally(const struct table *t, struct link link,
						     size_t measure)
{
	if (link.slot == TOTAL_SLOT)
		return &t->totals.items[link.repeat * table_measures(t) + measure];
	return &t->repeats.items[link.repeat]
			.tallies.items[link.slot * table_measures(t) + measure];
}

/*
 * The next run that may differ from the baseline in a row: any run if the baseline has the row, and
 * else a run that has it. Past the last, it is the number of runs.
 */
size_t table_next_run(const struct table *t, size_t row, size_t run);

/* One repeat's tally, whose value is missing if the repeat lacks the row. */
struct tally table_tally(const struct table *t, size_t row, size_t repeat, size_t measure);

static inline double table_value(const struct table *t, size_t row, size_t repeat, size_t measure)
{
	return amount_as_real(table_tally(t, row, repeat, measure).value);
}

/* The tallies of a run's repeats, for one row and measure, taken together. */
struct tally_stats {
	struct amount value; /* the mean; exact if there is one repeat */
	struct moments moments;
	double sampling_variance; /* of the mean */
	double support;		  /* samples, over all repeats */
	size_t present;		  /* repeats in which the row showed up */
};

struct tally_stats table_read(const struct table *t, size_t row, size_t run, size_t measure);

static inline double table_mean(const struct table *t, size_t row, size_t run, size_t measure)
{
	return table_read(t, row, run, measure).moments.mean;
}

/* The change from the baseline's value as a fraction: infinite from 0, and NAN if it is unknown. */
double column_change(const struct column *column, const struct tally_stats *base,
		     const struct tally_stats *own);

/* TOTAL_ROW and all of the following need table_compare first. */

/* Whether a row counts toward shares: some run has a value, and no partial run lacks one. */
static inline bool table_is_shared(const struct table *t, size_t row, size_t measure)
{
	return row == TOTAL_ROW ||
	       t->shared.items[t->rows.items[row].number * table_measures(t) + measure];
}

/* A row's share of its column, or NAN. `stats` is what table_read gave for the row. */
double table_share(const struct table *t, size_t row, size_t run, size_t measure,
		   const struct tally_stats *stats);

/* Whether a row has at least this share of a run. Where there are no shares, any value will do. */
bool table_reaches(const struct table *t, size_t row, size_t run, size_t measure, double share);

struct row_sum {
	struct amount value;
	double share;
	bool overflowed;
};

/* The rows from `first` up to `end` as one row, for each column. The caller frees the result. */
struct row_sum *table_add_rows(const struct table *t, size_t first, size_t end);

#endif
