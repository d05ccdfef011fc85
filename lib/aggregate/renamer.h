/* Applies the labels and names that join-runs sends after the records; see stream/renames.h. */
#ifndef AGGREGATE_RENAMER_H
#define AGGREGATE_RENAMER_H

#include "aggregate/aggregator.h"
#include "base/optional_id.h"
#include "stream/renames.h"

/* What a path became in the profile that last had it. */
struct renamed_path {
	struct optional_id profile;
	uint32_t path;
};

/* For one input. Set the first three fields and zero the rest. */
struct renamer {
	struct aggregator *aggregator;
	struct renames *renames;
	size_t first;  /* the input's first profile in the aggregate */
	uint32_t done; /* how many of the input's profiles have their final names */
	/* The number of each name in the other table, or 0 if that lacks it. */
	id_array to_aggregate, to_renames;
	ARRAY(struct renamed_path) paths;
	id_array pending;
};

/* Renames the input's first `count` profiles, and frees their renames. */
void renamer_advance(struct renamer *r, size_t count);
void renamer_release(struct renamer *r);

#endif
