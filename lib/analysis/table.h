/* One benchmark and event: rows against runs. The first run is the baseline. */
#ifndef ANALYSIS_TABLE_H
#define ANALYSIS_TABLE_H

#include "analysis/dataset.h"
#include "analysis/statistics.h"

/* Stands for the sum of the rows that every run can speak for. */
#define TOTAL_ROW SIZE_MAX

/* A repeat's part in a table. */
struct member {
	const struct repeat *repeat;
	uint32_t event; /* a position in its events; past the last if it has none */
};

struct table_run {
	uint32_t name;
	uint32_t event;	     /* as this run spells it, or 0 */
	uint32_t first, end; /* its members */
	bool complete;
};

struct row {
	uint32_t key;		 /* in dataset.rows */
	uint32_t first, end;	 /* its links, in order of member */
	bool matched;		 /* every partial run lists it */
	double difference, size; /* of the first measure: the largest in any run, as shares */
};

struct link {
	uint32_t member, entry;
};

/* How a run's shares differ from the baseline's. NAN where that cannot be said. */
struct agreement {
	double mean, max;
	double misplaced; /* half the sum */
};

/* One measure of one run. */
struct column {
	const struct supply *supply; /* NULL if the run lacks it */
	bool comparable;	     /* by value with the baseline, not just by share */
	enum call_method call_method;
	double total; /* what shares are taken of, or NAN */
	struct agreement agreement;
	/* Set by judge_prepare. */
	bool judged, scaled;
	double row_critical, total_critical;
};

struct table {
	const struct dataset *data;
	uint32_t bench, event; /* names; the event is 0 where runs pair up across spellings */
	ARRAY(struct member) members;
	ARRAY(struct table_run) runs;
	ARRAY(struct row) rows; /* the matched ones first, each part by falling difference as far as
				   the query asks */
	size_t matched;
	ARRAY(struct link) links;
	ARRAY(bool) spoken;	      /* for each row and measure: it counts toward shares */
	ARRAY(struct column) columns; /* for each run and measure */
	ARRAY(struct tally) totals;   /* for each member and measure */
	ARRAY(double) drift;	      /* likewise: what judging divides the values by */
};

/* What a run's repeats say about one row and measure. */
struct reading {
	struct amount value; /* the mean; exact if there is one repeat */
	struct moments moments;
	double sampling_variance; /* of the mean */
	double support;		  /* samples, over all repeats */
	size_t present;		  /* repeats in which the row showed up */
};

void table_release(struct table *t);

static inline size_t table_measures(const struct table *t)
{
	return t->data->plan->measures.count;
}

static inline struct column *table_column(const struct table *t, size_t run, size_t measure)
{
	return &t->columns.items[run * table_measures(t) + measure];
}

static inline bool table_is_spoken(const struct table *t, size_t row, size_t measure)
{
	return row == TOTAL_ROW || t->spoken.items[row * table_measures(t) + measure];
}

static inline struct span table_name(const struct table *t, uint32_t name)
{
	return names_get(&t->data->names, name);
}

static inline const struct tally *table_linked_tally(const struct table *t, struct link link,
						     size_t measure)
{
	return &t->members.items[link.member]
			.repeat->tallies.items[link.entry * table_measures(t) + measure];
}

/* A row's name for a key, as it is shown. */
struct span table_row_name(const struct table *t, size_t row, enum key key);

/* The metric's name in one run; where the run lacks it, the measure's. */
struct span table_metric_name(const struct table *t, size_t run, size_t measure);

/* One repeat's tally, or NULL if the row is absent there. */
const struct tally *table_tally(const struct table *t, size_t row, size_t member, size_t measure);

/* A member's main metric over all its records; known where a measure needed its stacks. */
struct tally table_whole(const struct table *t, size_t member);

/* With `scaled`, each repeat's value is first divided by its drift. */
struct reading table_read(const struct table *t, size_t row, size_t run, size_t measure,
			  bool scaled);

/* A reading's share of its column, or NAN. */
double table_share(const struct table *t, size_t row, size_t run, size_t measure,
		   const struct reading *reading);

/* Adds a run's readings of several rows to *value and their shares to *share. False on overflow. */
MUST_CHECK bool table_add_rows(const struct table *t, size_t first, size_t end, size_t run,
			       size_t measure, struct amount *value, double *share);

#endif
