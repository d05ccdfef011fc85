/* Streams in other tools' formats. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "analysis/flame.h"

struct export_job {
	const struct catalog *catalog; /* labelled, and not empty */
	const char *metric;	       /* NULL for each run's main one */
	struct output *out;
	uint64_t unmatched; /* stacks left out because a partial run does not list them */
};

/* The caller flushes the output. */
typedef int exporter(struct export_job *job, struct error *err);

MUST_CHECK exporter export_folded, export_jsonl, export_pprof;

/*
 * Whether a stack is to be written, given its weight in each run. What a complete run lacks
 * becomes 0; what a partial one lacks is unknown, which neither folded text nor pprof can say.
 */
bool export_settle(struct export_job *job, const struct flame *flame, struct amount *weights);

#endif
