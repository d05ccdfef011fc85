/* The records that say what a process or the kernel has mapped. */
#ifndef READERS_PERFDATA_MAPPING_H
#define READERS_PERFDATA_MAPPING_H

#include "readers/perfdata/format.h"
#include "symbols/identity.h"

struct mapping {
	struct file_identity
		file; /* less its path and time; it has the process and the addresses */
	uint64_t offset;
	struct span name; /* points into the record */
	bool is_huge;
};

/* For PERF_RECORD_MMAP and PERF_RECORD_MMAP2. False if the record is too short for its fields. */
MUST_CHECK bool mapping_decode(struct mapping *mapping, struct perf_record record);

/* The end of so many bytes, or of the address space. */
static inline uint64_t end_of_range(uint64_t start, uint64_t size)
{
	return start + size < start ? UINT64_MAX : start + size;
}

#endif
