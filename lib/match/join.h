/*
 * Writes several streams as one, in one pass. Their blocks go through as they come, and the labels
 * and names that are agreed on follow the last of them.
 */
#ifndef MATCH_JOIN_H
#define MATCH_JOIN_H

#include "base/optional_id.h"
#include "match/match.h"
#include "stream/reader.h"
#include "stream/runs.h"
#include "stream/writer.h"

struct join {
	struct writer *out;
	struct symbol_table table;
	/* Of the profile that is being read: */
	struct occurrence_list current;
	optional_id_array positions; /* in `current`, for each of the table's locations */
	ARRAY(double) stacks;	     /* the weight of each of the dictionary's */
	double total;
};

/* Borrows a writer that has just been opened. */
void join_init(struct join *j, struct writer *out);
void join_release(struct join *j);

/* Passes on an input's profiles. They are given the run name, unless that is empty. */
MUST_CHECK int join_add(struct join *j, struct input *in, struct span run, struct error *err);

/* Sends the labels and names. The caller finishes the writer. */
MUST_CHECK int join_finish(struct join *j, const struct run_labels *labels,
			   const struct match_options *options, struct error *err);

#endif
