/*
 * A derived metric is worked out from a profile's samples while they are read, as calls are. Each
 * is one `struct derived_metric`, listed in table/source.c. Other code knows only this interface.
 */
#ifndef AGGREGATE_DERIVED_H
#define AGGREGATE_DERIVED_H

#include "aggregate/aggregator.h"
#include "statistics/statistics.h"

/* The work on one profile. A metric's own state is a struct that starts with this one. */
struct deriver {
	const struct derived_metric *metric;
	struct aggregator *aggregator;
	size_t kind;		 /* which of the profile's tallies it fills */
	const struct dict *dict; /* that the samples refer to */
	const id_array *names;	 /* for each of the dictionary's strings, the aggregate's number */
	bool needed;		 /* else it may give up on a large profile */
	bool more_runs;		 /* other runs are known to be part of the input */
	/* The metric sets these. */
	bool gave_up;
	uint32_t method;
};

struct derived_metric {
	/* What its entries hold: the metric itself, and perhaps then the samples behind it. */
	struct metric stored[2];
	bool relative;	    /* its shares mean something, and its totals do not */
	bool stands_in;	    /* it may be the default, beside a run that stores such a metric */
	bool skips_inlined; /* inlined code that was folded into its host counts for nothing */

	size_t state_size; /* the state starts zeroed, apart from its deriver */
	/* Any of these may be NULL. Contexts are the aggregate's, and stacks the dictionary's. */
	void (*add_sample)(struct deriver *d, uint32_t context, const struct record *sample);
	/* Faster than add_sample: samples come in groups, and not in their order. */
	void (*add_stack)(struct deriver *d, uint32_t context, uint32_t stack, double samples);
	/* The dictionary's numbers are about to start afresh, or the profile has ended. */
	void (*end_dictionary)(struct deriver *d);
	void (*end_profile)(struct deriver *d);
	void (*release)(struct deriver *d);

	/* For a relative metric: how each method works, the best first, in words for a report. */
	const char *const *methods;
	/* Likewise: the 95% interval of the share of a row, in a table with these keys. */
	struct interval (*share_interval)(double part, double whole, uint32_t method, key_set keys);
};

/* Adds a value for each of the metric's `stored`. */
static inline void deriver_add(struct deriver *d, uint32_t context, uint32_t path,
			       const struct amount *values)
{
	const uint32_t entry = aggregator_add_entry(d->aggregator, d->kind, context, path);

	tallies_add(&ARRAY_LAST(d->aggregator->agg->contents).tallies[d->kind], entry, values);
}

#endif
