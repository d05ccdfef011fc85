/* Copies the selected part of streams, in memory that their dictionaries bound. */
#ifndef FILTER_FILTER_H
#define FILTER_FILTER_H

#include "filter/selection.h"
#include "stream/writer.h"

/* Set the first two fields and zero the rest. */
struct filter {
	const struct selection *selection;
	struct writer *out;
	uint64_t seen, kept; /* records */
	uint64_t uncharged;  /* kept records whose leaf had no caller to be charged to */
	struct names benches;
	ARRAY(bool) sum_begun; /* for each benchmark: a rank of its last sum was written */
};

/*
 * Filters one input. A profile is left out if its run, benchmark, rank or every event is dropped. A
 * profile that merely loses its records stays, since it measured zero.
 */
MUST_CHECK int filter_input(struct filter *filter, struct input *in, struct error *err);

void filter_release(struct filter *filter);

#endif
