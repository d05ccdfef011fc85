/* Every repeat of every run, added up by a plan's keys. */
#ifndef ANALYSIS_DATASET_H
#define ANALYSIS_DATASET_H

#include "analysis/plan.h"

/* One measure of one row in one repeat. */
struct tally {
	struct amount value;
	double variance; /* of the value, from sampling alone */
	double support; /* the samples behind it; for a metric that does not combine, the records */
};

/* A row's name for each key of the plan, as numbers in dataset.names. Other keys have 0. */
struct row_key {
	uint32_t names[KEY_COUNT];
};

/* What a recording lets the estimate of calls use, best first. */
enum call_method {
	CALLS_FROM_ENTRIES,
	CALLS_FROM_ADDRESSES,
	CALLS_FROM_LEAVES,
	CALLS_FROM_NAMES,
};

struct event_total {
	uint32_t event;
	struct tally whole; /* of the main metric, where there are stacks */
};

struct repeat {
	uint32_t run, bench; /* names */
	bool complete;
	enum call_method call_method;
	struct supply *supplies; /* one for each measure */
	ARRAY(struct event_total) events;
	pair_set entries;	     /* each a position in `events` and a row */
	ARRAY(struct tally) tallies; /* for each entry, one for each measure */
};

struct dataset {
	const struct plan *plan;
	struct names names;
	SET(struct row_key) rows;
	ARRAY(struct repeat) repeats;
	id_array first_rows, first_entries, first_places; /* for SET_ADD_BY */
	uint32_t baseline;				  /* the run's name */
};

/* A dataset starts as all zeros but for its plan, and needs releasing whatever these return. */

/* Reads the records of the catalog's next profile, which it borrows from. */
MUST_CHECK int dataset_add(struct dataset *data, const struct profile *profile,
			   struct reader *reader, struct error *err);

/* The same for all of them. */
MUST_CHECK int dataset_add_all(struct dataset *data, const struct catalog *cat, struct error *err);

/* Gives the repeats the names that their profiles have come to have. */
MUST_CHECK int dataset_label(struct dataset *data, const struct catalog *cat, struct error *err);

void dataset_release(struct dataset *data);

/* Combines another value into a tally. False on overflow. */
MUST_CHECK static inline bool tally_add(struct tally *sum, const struct tally *more,
					enum combine combine)
{
	if (more->value.kind == AMOUNT_MISSING)
		return true;
	if (combine == COMBINE_NONE) {
		sum->value = sum->support++ > 0 ? (struct amount){ 0 } : more->value;
	} else if (combine == COMBINE_MAX) {
		if (sum->value.kind == AMOUNT_MISSING || amount_exceeds(more->value, sum->value))
			*sum = *more;
	} else {
		sum->variance += more->variance;
		sum->support += more->support;
		return amount_add(&sum->value, more->value);
	}
	return true;
}

#endif
