/* Sorts the aggregate's entries into series, and adds those of a series up by rows. */
#ifndef TABLE_SERIES_H
#define TABLE_SERIES_H

#include "table/row_map.h"

/* One event of one repeat. Names are the aggregate's. */
struct series {
	uint32_t run, bench;
	uint32_t repeat;   /* its first profile */
	uint32_t ranks;	   /* how many profiles were summed to make it */
	uint32_t event;	   /* equal for events that count the same thing; 0 if there is none */
	uint32_t spelling; /* of the event, as it is shown */
	id_array profiles; /* in the aggregate; one, unless ranks were summed */
	pair_set events;   /* each a profile, and a spelling of the event there */
	bool complete;
	enum call_method call_method;
	double samples;		       /* in all */
	struct metric_source *sources; /* for each measure */
	struct tally *wholes;	       /* for each inclusive measure, that of all the records */
	id_array rows;		       /* for each entry */
	ARRAY(struct tally) tallies;   /* for each entry and measure */
};

/* Names an entry of the aggregate. */
struct entry_ref {
	uint32_t profile, entry;
	enum sums_kind kind;
	uint32_t group; /* what these were last sorted by */
};

struct entry_refs {
	struct entry_ref *items;
	size_t count;
};

/* Its context and path. */
static inline struct id_pair entry_ref_get(const struct aggregate *agg, struct entry_ref p)
{
	return agg->sums.items[p.profile].sums[p.kind].entries.items[p.entry];
}

/* Removes and returns the leading entries of a group, which may be none. */
struct entry_refs entry_refs_take(struct entry_refs *rest, uint32_t group);

/* A series that has yet to be added up. */
struct series_input {
	struct series series; /* its names and counts */
	id_array profiles;    /* those of its repeat */
	struct entry_refs refs;
	ARRAY(struct id_pair) spellings;
};

typedef int series_taker(void *taker, struct series_input *input);

/*
 * Gives `take` each series, those of the baseline first, for rows with these keys. It may reorder
 * the entries, and fails by filling *err and returning -1.
 */
MUST_CHECK int series_visit(struct aggregate *agg, key_set keys, series_taker *take, void *taker,
			    struct error *err);

/* A row's entry in the series with this number, and the last charge that it got. */
struct known_row {
	uint32_t series, entry;
	uint64_t charge;
};

struct known_path {
	uint32_t pending; /* its position among those, if it is one */
	uint32_t noted;	  /* the last group that noted all its calls */
};

/* How a measure is had in the current profile. */
struct conversion {
	struct metric_source source;
	double factor;					/* to the series' unit */
	struct metric_source first[DIMENSION_SIZE + 1]; /* for each dimension, in any profile */
};

/* Set the first three fields and zero the rest. */
struct series_builder {
	struct row_map *rows;
	struct error *err;
	bool notes_calls;
	pair_set calls; /* a caller and its callee, as row_map_code has them */
	struct series *series;
	ARRAY(struct conversion) measures;
	ARRAY(struct known_row) known;
	ARRAY(struct id_pair) contexts; /* for each: a profile plus one, and its row there */
	/* A group is consecutive entries with one context's row and the same sources. */
	uint32_t context_row;
	bool inclusive;			  /* some source is, so the group is summed by path first */
	id_array pending;		  /* those paths */
	ARRAY(struct tally) pending_sums; /* for each of those and measure */
	ARRAY(struct known_path) paths;
	uint32_t series_count, groups;
	uint64_t charges;
};

/* Starts on a series that has no rows. Release that whatever the result. */
MUST_CHECK int series_begin(struct series_builder *b, struct series *series);

/* Adds to that series, and reorders the entries. */
MUST_CHECK int series_add(struct series_builder *b, struct entry_refs refs);

/* Gives it the metrics and the rows of ranks and intervals that have no entries. */
MUST_CHECK int series_add_idle(struct series_builder *b, const struct series_input *input);

void series_builder_release(struct series_builder *b);
void series_release(struct series *series);

#endif
