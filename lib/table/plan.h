/* Settles what a report is broken down by, what it measures, and how each profile provides that. */
#ifndef TABLE_PLAN_H
#define TABLE_PLAN_H

#include "aggregate/aggregate.h"
#include "stream/unit.h"

#define MEASURE_INCLUSIVE "inclusive"

struct measure {
	struct span name; /* as the user spells it; empty for each profile's main metric */
	bool inclusive;	  /* of that metric, over all of a stack */
};

typedef ARRAY(struct measure) measure_array;

enum derivation {
	NOT_MEASURED,
	STORED,
	DERIVED_INCLUSIVE,
	DERIVED_STACK_CHANGES,
	DERIVED_CALLS,
};

/* Where one measure of one profile and event comes from. */
struct metric_source {
	enum derivation derivation;
	enum sums_kind sums;
	uint32_t index; /* among their metrics */
	struct metric metric;
	struct unit unit;
	bool has_event;
	bool unweighted; /* a period of which the input gave none */
};

/* `flags` are those of the event's contexts. */
struct metric_source measure_source(const struct profile *profile, struct span event,
				    uint32_t flags, struct measure measure);

/* Whether its shares mean something and its totals do not. */
static inline bool source_is_relative(const struct metric_source *source)
{
	return source->derivation == DERIVED_CALLS;
}

static inline bool source_adds_up(const struct metric_source *source)
{
	return source->derivation != NOT_MEASURED &&
	       (source->metric.combine == COMBINE_SUM || source->metric.combine == COMBINE_CALLS);
}

#define KEY_NAMES                                                                                  \
	"bench, event, module, symbol, source, caller, stack, thread, comm, process, cpu, "        \
	"window, rank, time"

#define PATH_KEYS (KEY_BIT(KEY_CALLER) | KEY_BIT(KEY_STACK))

struct key_list {
	key_set set;
	enum key columns[ROW_KEY_COUNT]; /* those that tell a table's rows apart, in order */
	size_t count;
};

void key_list_add(struct key_list *list, enum key key);

/* Adds each of "module,symbol"; "total" adds none. */
MUST_CHECK int key_list_parse(struct key_list *list, const char *names, struct error *err);

enum default_metrics {
	METRICS_COMPARABLE, /* the one by which the runs compare best */
	METRICS_MAIN,	    /* each run's main one */
	METRICS_STORED,	    /* all that are in the records */
};

/* What the user asked for. All zeros is the default. */
struct query {
	struct key_list keys;
	bool has_keys;
	const char *metrics; /* comma-separated; A/B is the first of A and B that a run has */
	enum default_metrics defaults;
	bool gating;	     /* the report is for a gate */
	bool needs_calls;    /* as in struct plan, even without verdicts */
	bool tree;	     /* rows are the call tree's nodes */
	double min_share;    /* smaller rows are left out of a tree, and go last with `across` */
	key_set across;	     /* the one key over which each row's spread is wanted, or none */
	bool timeline;	     /* each row's course over time is wanted */
	key_set frame_keys;  /* what tells a stack's frames apart, besides their symbols */
	uint64_t step;	     /* of KEY_TIME, in nanoseconds */
	size_t ordered_rows; /* so many matched and unmatched rows need their order; 0 for all */
	bool unordered;	     /* none does */
};

/* Where time is one of several keys, asks for a timeline of each row in its place. */
void query_fold_time(struct query *query);

/* The key over which totals are spread: a thread, process or rank. KEY_BENCH stands for none. */
enum key query_parts(const struct query *query);

/* What the aggregate must keep in order to answer a query. */
struct detail query_detail(const struct query *query);

/* Fails, saying how to record it, if no profile has a key that the query names. */
MUST_CHECK int query_check(const struct query *query, const struct aggregate *agg,
			   struct error *err);

struct plan {
	struct key_list keys;
	measure_array measures;
	key_set frame_keys;   /* with KEY_SOURCE, inlined frames are told apart too */
	bool groups_runtimes; /* each parallel runtime is one row */
	bool needs_calls;     /* the dataset is to list who calls whom */
};

/* The plan borrows from its arguments. Release it whatever the result. */
MUST_CHECK int plan_make(struct plan *plan, const struct query *query, const struct aggregate *agg,
			 struct error *err);
void plan_release(struct plan *plan);

/* A step of plan_make, after the keys. */
MUST_CHECK int plan_choose_measures(struct plan *plan, const struct query *query,
				    const profile_array *profiles, struct error *err);

/* A run has what any of its profiles has. Sets *failed if memory runs out. */
bool every_run_has(const profile_array *profiles,
		   bool (*has)(const struct profile *, struct span name), struct span name,
		   bool *failed);

/* Adds a key, and the rank if that is needed to tell its names apart. */
void plan_add_key(struct plan *plan, const struct aggregate *agg, enum key key);

static inline bool plan_has(const struct plan *plan, enum key key)
{
	return plan->keys.set & KEY_BIT(key);
}

/* Whether its rows are code with all that it calls, and so overlap. */
static inline bool plan_is_inclusive_list(const struct plan *plan)
{
	return plan->keys.set & FRAME_KEYS && !(plan->keys.set & PATH_KEYS) &&
	       span_is(plan->measures.items[0].name, MEASURE_INCLUSIVE);
}

#endif
