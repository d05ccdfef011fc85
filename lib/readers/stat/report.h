/* The counters of one run of perf stat, as a profile. */
#ifndef READERS_STAT_REPORT_H
#define READERS_STAT_REPORT_H

#include "readers/builder.h"

/* What was counted, and where. Names are the builder's. */
struct stat_key {
	uint32_t event, window, thread, comm, cpu;
};

struct stat_reading {
	struct stat_key key;
	uint32_t unit;
	uint32_t core_kind; /* such as "cpu_atom", on a CPU with several kinds of core */
	struct amount value;
	double spread, running; /* as in struct stat_line */
};

struct stat_report {
	size_t first, count; /* of the file's readings */
	uint32_t command;
	uint64_t runs; /* of -r, or 0 if the report does not say */
	bool system_wide;
};

/* Fills the builder's profile, which has just begun. Messages name no file. */
MUST_CHECK int stat_report_build(struct builder *b, const struct stat_report *report,
				 const struct stat_reading *readings, struct error *err);

#endif
