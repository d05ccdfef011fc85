/* The lines of a basic_counts report. */
#ifndef READERS_DRCOUNTS_BASIC_H
#define READERS_DRCOUNTS_BASIC_H

#include "readers/drcounts/sheet.h"

/* All zeros is a report that has not started. */
struct basic {
	struct drcounts_sheet sheet;
	struct drcounts_sheet_key section;
	uint32_t next_metric; /* counters come in the order of the totals */
	struct names labels;  /* of the totals, as they were written */
	bool by_core;
	struct buffer name;
};

/* Whether a line is the first total, by which a report is known even without its title. */
bool drcounts_basic_is_start(struct span line);

/* Whether a line heads a report's intervals, which come after the reports of all other tools. */
bool drcounts_basic_is_sequel(struct span line);

/* Starts a report. The one before must have been written. */
void drcounts_basic_open(struct basic *b, const struct parse_job *job);

/* Takes in a line, or passes over it if it is other text. */
MUST_CHECK int drcounts_basic_read(struct basic *b, struct span line, struct error *err);

void drcounts_basic_release(struct basic *b);

#endif
