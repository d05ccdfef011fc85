/*
 * The aggregate holds the records of all inputs, added up. It is filled in one pass, with only as
 * much detail as was asked for, and does not change afterwards. Tables (table/table.h), and through
 * them reports and exports, are views of it.
 *
 * A record's frames become a path: a stack of locations, which are frames without their addresses.
 * The records of a profile that have the same context and path are added into one entry, which has
 * a tally for each metric.
 */
#ifndef AGGREGATE_AGGREGATE_H
#define AGGREGATE_AGGREGATE_H

#include "aggregate/tally.h"
#include "base/input.h"
#include "stream/location.h"

enum {
	/* An interval of time that is chosen is at least so long, and there are at most so many. */
	FINEST_STEP = 100000, /* nanoseconds */
	MOST_CHOSEN_INTERVALS = 25,
	MAX_DERIVED_METRICS = 4,
	/* A profile's tallies: those of its own metrics, and then those of each derived metric. */
	STORED_TALLIES = 0,
	FIRST_DERIVED_TALLIES = 1,
	TALLIES_COUNT = FIRST_DERIVED_TALLIES + MAX_DERIVED_METRICS,
};

/* A metric to be worked out from samples while they are read; see derived.h. */
struct derived_request {
	const struct derived_metric *metric; /* NULL if it is not wanted */
	bool asked;    /* else it is needed only if some profile stores a metric of the same name */
	bool timeless; /* add_stack gets contexts without times, even if the aggregate keeps them */
};

/* What the aggregate tells apart, besides locations and events. query_detail fills this in. */
struct detail {
	struct context kept; /* a context keeps those names whose fields are not 0 here */
	bool addresses;	     /* locations keep them */
	bool times;
	uint64_t step; /* the length of an interval of time in nanoseconds; 0 to choose it */
	/* Without whole stacks, a path is a leaf and at most its caller. */
	bool whole_stacks;
	bool callers; /* else a leaf has its caller only in a profile that may get verdicts */
	struct derived_request derived[MAX_DERIVED_METRICS];
};

/* A record's context, with only the wanted detail. Its names are numbers in the aggregate. */
struct context_key {
	struct context context;
	uint64_t time; /* one more than its interval's start in nanoseconds, or 0 without a time */
};

/* The times of the first and last sample, in nanoseconds. All zeros means that none had a time. */
struct time_span {
	uint64_t first, last;
	/* For a CPU clock: the time in which no thread ran, as gaps of over two periods show. */
	uint64_t idle;
	bool known;
};

static inline void time_span_add(struct time_span *span, uint64_t time)
{
	span->first = span->known && span->first < time ? span->first : time;
	span->last = span->last > time ? span->last : time;
	span->known = true;
}

static inline void time_span_join(struct time_span *span, struct time_span other)
{
	if (!other.known)
		return;
	span->idle = span->idle > other.idle ? span->idle : other.idle;
	time_span_add(span, other.first);
	time_span_add(span, other.last);
}

/* Whether a derived metric was worked out for a profile, and by which of its methods. */
struct derived_result {
	bool done;
	uint32_t method;
};

/* What the records of one profile held. */
struct profile_contents {
	struct tallies tallies[TALLIES_COUNT];
	struct derived_result derived[MAX_DERIVED_METRICS];
	pair_set events;	       /* each an event's name, and the flags of its contexts */
	ARRAY(struct time_span) spans; /* for each of those events */
	bool has_callers, has_times;
};

struct aggregate {
	struct detail detail;
	profile_array profiles;
	ARRAY(struct profile_contents) contents; /* for each profile */
	struct names names;
	location_set locations;
	struct tree paths; /* stacks of locations; path 0 is the empty one */
	SET(struct context_key) contexts;
	uint64_t duration; /* of the longest profile, if times are kept */
};

/*
 * Reads the streams at these paths, or standard input if there are none, and gives the runs their
 * final names. Set agg->detail first and zero the rest. The paths must outlast the aggregate.
 * Release it whatever the result.
 */
MUST_CHECK int aggregate_read(struct aggregate *agg, char *const *paths, size_t count,
			      struct error *err);

/* The same for one input that is already open. */
MUST_CHECK int aggregate_read_input(struct aggregate *agg, struct input *in, struct error *err);

void aggregate_release(struct aggregate *agg);
/* Frees a profile and its contents, for a caller that then removes both from their arrays. */
void aggregate_release_profile(struct aggregate *agg, size_t profile);

/* The tallies of a profile's own metrics. */
static inline const struct tallies *aggregate_stored(const struct aggregate *agg, size_t profile)
{
	return &agg->contents.items[profile].tallies[STORED_TALLIES];
}

/* Whether any profile stores a metric of this name. */
bool aggregate_stores(const struct aggregate *agg, struct span metric);

/* The span of a profile's samples of all events. */
struct time_span aggregate_span(const struct aggregate *agg, size_t profile);

/* The length of an interval of time: the one asked for, or else one that gives a screenful. */
uint64_t aggregate_step(const struct aggregate *agg);

/* The last location of a path. That of the empty path is all unknown. */
static inline struct location aggregate_leaf(const struct aggregate *agg, uint32_t path)
{
	return path ? agg->locations.items[tree_get(&agg->paths, path).frame]
		    : (struct location){ 0 };
}

/* The path without its last location. */
static inline uint32_t aggregate_parent(const struct aggregate *agg, uint32_t path)
{
	return path ? tree_get(&agg->paths, path).parent : 0;
}

/* Whether a path ends in inlined code that was folded into its host, and only repeats the host. */
static inline bool aggregate_is_folded(const struct aggregate *agg, uint32_t path)
{
	return path && location_is_folded(&agg->locations.items[tree_get(&agg->paths, path).frame]);
}

#endif
