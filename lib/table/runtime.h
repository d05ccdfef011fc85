/* The OpenMP and MPI runtimes, in which time is mostly waiting and not work. */
#ifndef TABLE_RUNTIME_H
#define TABLE_RUNTIME_H

#include "aggregate/aggregate.h"

enum runtime {
	NO_RUNTIME,
	RUNTIME_OPENMP,
	RUNTIME_MPI,
	RUNTIME_OF_CALLER, /* the C library and the kernel act on their caller's behalf */
};

/* For each of the aggregate's locations, its runtime. All zeros is empty. */
typedef ARRAY(enum runtime) runtime_cache;

/* The runtime that a path ends in, which is never RUNTIME_OF_CALLER. */
enum runtime runtime_of_path(runtime_cache *cache, const struct aggregate *agg, uint32_t path);

/* The name of the row that stands for all of a runtime: "[MPI runtime]". */
struct span runtime_name(enum runtime runtime);
bool runtime_is_named(struct span name);

#endif
