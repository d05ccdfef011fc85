/* A set of a table's runs. A listing has columns for each run, and so room for only a few. */
#ifndef ANNOTATE_RUN_SET_H
#define ANNOTATE_RUN_SET_H

#include <stdint.h>

enum {
	MAX_LISTED_RUNS = 32,
};

typedef uint32_t run_set;

#define RUN_BIT(run) ((run_set)1 << (run))

#endif
