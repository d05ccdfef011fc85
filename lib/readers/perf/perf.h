/* Reads the text of perf script, of any version and field list. */
#ifndef READERS_PERF_PERF_H
#define READERS_PERF_PERF_H

#include "readers/parse.h"

/* The stream does not depend on any of these. */
struct perf_options {
	size_t threads;	   /* the most that it may use; 0 is 1 */
	size_t chunk_size; /* for tests; 0 is the usual size */
	bool line_by_line; /* no fast path; for tests that compare the two */
};

MUST_CHECK int perf_parse(struct parse_job *job, const struct perf_options *options,
			  struct error *err);

#endif
