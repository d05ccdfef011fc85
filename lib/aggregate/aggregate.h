/*
 * The one place where records are added up. It reads each input once, and keeps only as much detail
 * as was asked for. Tables, call trees and exports are views of it; see dataset.h.
 */
#ifndef AGGREGATE_AGGREGATE_H
#define AGGREGATE_AGGREGATE_H

#include "base/input.h"
#include "stream/renames.h"

/* The default metric is calls only if some run has counted them, which may show late. */
enum calls_wanted {
	CALLS_NOT_WANTED,
	CALLS_PERHAPS_WANTED,
	CALLS_WANTED,
};

/* What has to be known before the first record. Every location is always told apart. */
struct detail {
	key_set keys;  /* which of the other keys to tell apart */
	uint64_t step; /* of KEY_TIME, in nanoseconds; 0 to settle it afterwards */
	bool whole_stacks;
	bool callers; /* else a leaf has its caller only if its profile may get verdicts */
	bool stack_changes;
	enum calls_wanted calls;
};

/* A record's context, with only the wanted keys. Names are the aggregate's. */
struct context_key {
	uint32_t event, thread, comm, window, process, cpu;
	uint32_t view, flags;
	uint64_t time; /* one more than its interval's start in nanoseconds, or 0 without a time */
};

/* What a recording lets the estimate of calls use, best first. */
enum call_method {
	CALLS_FROM_ENTRIES,
	CALLS_FROM_ADDRESSES,
	CALLS_FROM_LEAVES,
	CALLS_FROM_NAMES,
	CALLS_NOT_ESTIMATED,
};

/* One metric of one entry, in 16 bytes. Read it through sums_get. */
struct sum {
	union {
		uint64_t count;
		double real;
	};
	double variance; /* NAN while there is no value */
};

/* Records added up, for each distinct context and path. */
struct sums {
	const struct metric *metrics;
	size_t width;		  /* how many of them */
	int samples;		  /* the position of the one that counts samples, or -1 */
	pair_set entries;	  /* each a context and a path, as the aggregate numbers them */
	ARRAY(struct sum) values; /* for each entry and metric */
	const char *overflowed;	  /* the name of a metric whose sum did */
};

enum sums_kind {
	SUMS_STORED, /* the profile's own metrics */
	SUMS_STACK_CHANGES,
	SUMS_CALLS,
	SUMS_KIND_COUNT,
};

/* The times of the first and last sample, in nanoseconds. All zeros means that none had a time. */
struct time_span {
	uint64_t first, last;
	bool known;
};

static inline void time_span_add(struct time_span *span, uint64_t time)
{
	span->first = span->known && span->first < time ? span->first : time;
	span->last = span->last > time ? span->last : time;
	span->known = true;
}

struct profile_sums {
	struct sums sums[SUMS_KIND_COUNT];
	enum call_method call_method;
	pair_set events;	       /* each a name, and the flags of its contexts */
	ARRAY(struct time_span) spans; /* for each of those events */
	bool has_callers, has_times;
};

/* Set the detail and zero the rest. */
struct aggregate {
	struct detail detail;
	profile_array profiles;
	ARRAY(struct profile_sums) sums; /* for each profile */
	struct names names;
	location_set locations;
	struct tree paths; /* stacks of locations */
	SET(struct context_key) contexts;
	uint64_t duration; /* of the longest profile, if times are wanted */
	bool counts_calls; /* some profile has a metric of that name */
	/* These answer most look-ups without hashing. Where nothing is known they hold 0. */
	id_array symbol_locations;		 /* for each name, the last location with it */
	id_array root_paths;			 /* for each location, the path of it alone */
	id_array first_entries[SUMS_KIND_COUNT]; /* for each path, its first in some profile */
};

/* Adds an input's profiles, whose name must outlast the aggregate. */
MUST_CHECK int aggregate_add(struct aggregate *agg, struct input *in, bool last, struct error *err);

/* The same for each path, or for standard input if there are none. */
MUST_CHECK int aggregate_add_paths(struct aggregate *agg, char *const *paths, size_t count,
				   struct error *err);
void aggregate_release(struct aggregate *agg);

/* The span of a profile's samples of all events. */
struct time_span aggregate_span(const struct aggregate *agg, size_t profile);

/* The length of an interval of KEY_TIME: the one asked for, or else one that gives a screenful. */
uint64_t aggregate_step(const struct aggregate *agg);

/* These two leave failures in aggregate_failed. */
uint32_t aggregate_add_location(struct aggregate *agg, const struct location *location);

/* The path `parent` with one more location. */
uint32_t aggregate_extend(struct aggregate *agg, uint32_t parent, uint32_t location);

/* An entry of the last profile's sums, or SET_NOT_FOUND when memory runs out. */
uint32_t aggregate_add_entry(struct aggregate *agg, enum sums_kind kind, uint32_t context,
			     uint32_t path);

/* What a path became in the profile with this number plus one. */
struct renamed_path {
	uint32_t profile, path;
};

/* Applies the names that follow an input's records. Set the first three fields and zero the rest.
 */
struct renamer {
	struct aggregate *agg;
	struct renames *renames;
	size_t first;	       /* the input's first profile in the aggregate */
	uint32_t done;	       /* how many of its profiles have their names */
	id_array ours, theirs; /* for each name of the renames the aggregate's, and back; or 0 */
	ARRAY(struct renamed_path) paths;
	id_array pending;
};

/* Renames the input's first `count` profiles, and frees their renames. False without memory. */
MUST_CHECK bool renamer_advance(struct renamer *r, size_t count);
void renamer_release(struct renamer *r);

/* The last location of a path. That of the empty path is all unknown. */
static inline struct location aggregate_leaf(const struct aggregate *agg, uint32_t path)
{
	return path ? agg->locations.items[tree_get(&agg->paths, path).frame]
		    : (struct location){ 0 };
}

static inline uint32_t aggregate_parent(const struct aggregate *agg, uint32_t path)
{
	return path ? tree_get(&agg->paths, path).parent : 0;
}

static inline bool aggregate_is_folded(const struct aggregate *agg, uint32_t path)
{
	return path && location_is_folded(&agg->locations.items[tree_get(&agg->paths, path).frame]);
}

static inline bool aggregate_failed(const struct aggregate *agg)
{
	return agg->names.failed || SET_FAILED(agg->locations) || agg->paths.failed ||
	       SET_FAILED(agg->contexts);
}

/* Adds a value of its own kind for each metric. Returns the samples behind them, or NAN. */
double sums_add(struct sums *sums, uint32_t entry, const struct amount *values);

/* A value, with what is known of its precision. All zeros is missing. */
struct tally {
	struct amount value;
	double variance; /* of the value, from sampling alone */
	double support; /* the samples behind it; for a metric that does not combine, the records */
};

struct tally sums_get(const struct sums *sums, uint32_t entry, size_t metric);

/* Combines another tally into one. False on overflow. */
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

#endif
