/*
 * What a recording's later records say of its files and processes. Samples are named as they come,
 * so where the right name may depend on this, the records are read once more, ahead of time.
 * That is possible only in a mapped, uncompressed file; otherwise nothing is known.
 */
#ifndef READERS_PERFDATA_FUTURE_H
#define READERS_PERFDATA_FUTURE_H

#include "readers/perfdata/header.h"
#include "symbols/identity.h"

struct path_key {
	uint64_t path_hash, device;
};

struct inode_key {
	struct path_key path;
	uint64_t inode, generation;
};

struct times_mapped {
	uint64_t first, last;
};

struct process_end {
	uint64_t time; /* of its last thread's exit */
	bool has_ended;
};

/* Filled when first asked. All zeros is empty. */
struct future {
	bool is_read;
	MAP(struct inode_key, struct times_mapped) files;
	MAP(struct path_key, uint32_t) newest;	/* the file that was the last to be first mapped */
	MAP(uint32_t, struct process_end) ends; /* by pid */
};

/* Whether another file came to have this file's path, on the same device, after its last map. */
bool future_has_successor(struct future *future, const struct perf_header *header,
			  const struct file_identity *file);

/* When the process exits, or 0. */
uint64_t future_exit(struct future *future, const struct perf_header *header, uint32_t pid);

void future_release(struct future *future);

#endif
