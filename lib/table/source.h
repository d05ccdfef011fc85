/* A measure is a metric as the user asks for it. Its source is where one profile has it. */
#ifndef TABLE_SOURCE_H
#define TABLE_SOURCE_H

#include "aggregate/derived.h"
#include "stream/unit.h"

#define MEASURE_INCLUSIVE "inclusive"

struct measure {
	/* As the user spells it: "A/B" is the first that a profile has, and "" its main metric. */
	struct span name;
	bool inclusive; /* a frame is charged with the cost of its callees too */
};

typedef ARRAY(struct measure) measure_array;

enum derivation {
	NOT_MEASURED,
	STORED,
	DERIVED_INCLUSIVE,
	DERIVED_FROM_SAMPLES,
};

/* Where one measure of one profile and event comes from. */
struct metric_source {
	enum derivation derivation;
	uint32_t tallies, index; /* which of the profile's tallies, and which metric of those */
	const struct derived_metric *derived; /* for DERIVED_FROM_SAMPLES; else NULL */
	uint32_t method;		      /* likewise, the least reliable that was used */
	struct metric metric;
	struct unit unit;
	bool has_event;
	bool unweighted; /* the metric is a period, and the input gave none */
};

/* Every derived metric, in the order of detail.derived. The unused places are NULL. */
extern const struct derived_metric *const derived_metrics[MAX_DERIVED_METRICS];

/* `flags` are those of the event's contexts. */
struct metric_source measure_source(const struct profile *profile, struct span event,
				    uint32_t flags, struct measure measure);

/* Whether its shares mean something and its totals do not. */
static inline bool source_is_relative(const struct metric_source *source)
{
	return source->derived && source->derived->relative;
}

static inline bool source_adds_up(const struct metric_source *source)
{
	return source->derivation != NOT_MEASURED &&
	       (source->metric.combine == COMBINE_SUM || source->metric.combine == COMBINE_CALLS);
}

/* The name of a profile's nth metric, stored or derived; empty past the last. */
struct span profile_nth_metric(const struct profile *profile, size_t n);

/* The metric that a profile is shown by, unless another is asked for. */
const struct metric *profile_main_metric(const struct profile *profile);

/* The order in which metrics are preferred as the default. */
enum preference {
	PREFER_TIME,
	PREFER_COST,
	PREFER_SAMPLES,
	PREFER_CALLS,
	PREFER_PERCENTAGE,
	PREFER_OTHER,
};

enum preference metric_preference(const struct metric *metric);

#endif
