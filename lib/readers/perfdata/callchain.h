/* A sample's stack: the addresses that the kernel listed, and those that unwinding finds. */
#ifndef READERS_PERFDATA_CALLCHAIN_H
#define READERS_PERFDATA_CALLCHAIN_H

#include "readers/perfdata/locations.h"
#include "readers/perfdata/sample.h"

enum {
	MAX_CALLCHAIN = 16384, /* twice the addresses that a record has room for */
};

enum callchain_end {
	CALLCHAIN_WHOLE, /* as far as is known */
	CALLCHAIN_CUT_BY_DEPTH,
	CALLCHAIN_CUT_BY_COPY,
	CALLCHAIN_CUT_BY_RULES,		/* there were none, and a frame pointer led nowhere */
	CALLCHAIN_CUT_BY_FRAME_POINTER, /* the kernel followed it to an address without code */
	CALLCHAIN_ENDS,
};

struct callchain {
	enum callchain_end end;
	uint32_t depth;
	uint32_t locations[MAX_CALLCHAIN]; /* the leaf first */
};

/* The architecture of this name in a header, or NULL if its stacks cannot be unwound. */
const struct architecture *callchain_architecture(const char *name);

/* Fails if the stack was copied for unwinding, on an architecture that is not supported. */
MUST_CHECK int callchain_resolve(struct callchain *chain, const struct perf_sample *sample,
				 struct locations *locations, struct error *err);

#endif
