/* A tally is a value that was added up from records, with what is known of its precision. */
#ifndef AGGREGATE_TALLY_H
#define AGGREGATE_TALLY_H

#include "base/set.h"
#include "stream/profile.h"

/* All zeros is missing. */
struct tally {
	struct amount value;
	double variance; /* of the value, from sampling alone */
	double support; /* the samples behind it; for a metric that does not combine, the records */
};

typedef ARRAY(struct tally) tally_array;

/* Combines `more` into *sum. False on overflow. */
MUST_CHECK __attribute__((always_inline)) static inline bool
tally_add(struct tally *sum, const struct tally *more, enum combine combine)
{
	if (combine == COMBINE_NONE && more->support > 0) {
		sum->value = sum->support > 0 ? (struct amount){ 0 } : more->value;
		sum->support += more->support;
	} else if (more->value.kind == AMOUNT_MISSING) {
		return true;
	} else if (combine == COMBINE_MAX) {
		if (sum->value.kind == AMOUNT_MISSING || amount_exceeds(more->value, sum->value))
			*sum = *more;
	} else {
		sum->variance += more->variance;
		sum->support += more->support;
		/* Passing the amount on by value would stall on store forwarding. */
		if (sum->value.kind == AMOUNT_COUNT && more->value.kind == AMOUNT_COUNT)
			return !__builtin_add_overflow(sum->value.count, more->value.count,
						       &sum->value.count);
		return amount_add(&sum->value, more->value);
	}
	return true;
}

/* Multiplies a tally's value, as when it is converted to another unit. */
static inline void tally_scale(struct tally *tally, double factor)
{
	if (factor == 1 || tally->value.kind == AMOUNT_MISSING)
		return;
	tally->value = amount_real(amount_as_real(tally->value) * factor);
	tally->variance *= factor * factor;
}

/* How `struct tallies` stores a tally in 16 bytes. */
struct packed_tally {
	union {
		uint64_t count;
		double real;
	};
	double variance; /* NAN while there is no value */
};

/* The records of one profile, added up. Records with the same context and path are one entry. */
struct tallies {
	const struct metric *metrics;
	size_t width;	  /* the number of metrics */
	int samples;	  /* the position of the metric that counts samples, or -1 */
	pair_set entries; /* each a context and a path, as the aggregate numbers them */
	ARRAY(struct packed_tally) values; /* for each entry and metric */
	const char *overflowed;		   /* the name of a metric whose sum overflowed, or NULL */
};

/* Adds a value for each metric to an entry. Returns the samples behind the values, or NAN. */
double tallies_add(struct tallies *tallies, uint32_t entry, const struct amount *values);

/* Adds all that an entry of other tallies with the same metrics holds. */
void tallies_merge(struct tallies *tallies, uint32_t entry, const struct tallies *from,
		   uint32_t from_entry);

struct tally tallies_get(const struct tallies *tallies, uint32_t entry, size_t metric);

void tallies_release(struct tallies *tallies);

#endif
