/* Reads the results of benchmark harnesses. Each measurement becomes a profile of its own. */
#ifndef READERS_BENCH_BENCH_H
#define READERS_BENCH_BENCH_H

#include "readers/parse.h"

/* All zeros is the default. */
struct bench_options {
	const char *run_key;	   /* the setting whose values name the runs, or NULL */
	struct names ignored_keys; /* settings that do not tell benchmarks apart */
	struct names higher_is_better, lower_is_better; /* names of metrics */
	bool ignore_exit_status;			/* of the commands that hyperfine ran */
};

MUST_CHECK int bench_parse(struct parse_job *job, const struct bench_options *options,
			   struct error *err);

#endif
