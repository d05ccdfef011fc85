/* Turns a chunk's lines into samples. */
#ifndef READERS_PERF_SAMPLES_H
#define READERS_PERF_SAMPLES_H

#include "readers/perf/chunks.h"
#include "readers/perf/skim.h"

/*
 * Parses samples into an empty batch and removes them from *text. It stops early, between
 * two samples, once the batch is full.
 */
void samples_parse(struct batch *batch, struct skimmer *skimmer, const struct layout *layout,
		   struct span *text, bool overlong);

#endif
