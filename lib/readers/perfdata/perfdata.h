/* perf's own format, as perf record writes it to a file or a pipe. */
#ifndef READERS_PERFDATA_PERFDATA_H
#define READERS_PERFDATA_PERFDATA_H

#include "readers/parse.h"

struct perfdata_options {
	size_t threads;	   /* the most that it may use */
	bool lines;	   /* add source lines and inlined frames */
	const char *symfs; /* a directory to seek binaries in first, or NULL */
};

/* Writes a profile for each recording in an input for which input_is_perf_data is true. */
MUST_CHECK int perfdata_parse(struct parse_job *job, const struct perfdata_options *options,
			      struct error *err);

#endif
