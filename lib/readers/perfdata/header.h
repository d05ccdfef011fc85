/*
 * What a recording says about itself. A file has this before and after its records; in a pipe it
 * comes as records.
 */
#ifndef READERS_PERFDATA_HEADER_H
#define READERS_PERFDATA_HEADER_H

#include "base/names.h"
#include "readers/perfdata/events.h"
#include "symbols/elf_file.h"
#include "symbols/origin.h"

#define KERNEL_NAME "[kernel.kallsyms]"

enum {
	PIPE_HEADER_SIZE = 16,
};

/* All zeros is empty. */
struct perf_header {
	struct event_list events;
	struct origin origin;
	char arch[MACHINE_NAME_SIZE];
	struct span records; /* all of them, if they are in a mapped file; else of length 0 */
	struct names paths;
	ARRAY(struct elf_build_id) build_ids; /* for each path */
};

/* What lies before and after a file's records. */
struct file_parts {
	struct span before, after;
	uint64_t after_at;
	struct span records; /* empty unless they stay in memory */
};

/* Tells the two forms apart by their first bytes. For a file, finds where the records lie. */
MUST_CHECK int perf_header_locate(struct span head, bool *is_pipe, uint64_t *start, uint64_t *end,
				  struct error *err);

MUST_CHECK int perf_header_read(struct perf_header *header, const struct file_parts *file,
				struct error *err);

/* Takes in one of perf's own records. Those that say nothing of use are passed over. */
MUST_CHECK int perf_header_update(struct perf_header *header, struct perf_record record,
				  struct error *err);

/* Empty if none was recorded for the path, or several were, as for files in two containers. */
struct elf_build_id perf_header_build_id(const struct perf_header *header, struct span path);

void perf_header_release(struct perf_header *header);

#endif
