/* The lines of the reports that list opcodes, system calls or functions. */
#ifndef READERS_DRCOUNTS_LISTING_H
#define READERS_DRCOUNTS_LISTING_H

#include "readers/drcounts/sheet.h"

/* All zeros is a report that has not started. */
struct listing {
	struct drcounts_sheet sheet;
	const struct listing_tool *tool;
	struct drcounts_sheet_key function; /* the one whose counts come next */
	bool ended;			    /* further tables say the same in other ways */
	struct buffer name;
};

/* The tool whose report has this title, or NULL. */
const struct listing_tool *drcounts_listing_find_tool(struct span title);

/* Starts a report. The one before must have been written. */
void drcounts_listing_open(struct listing *l, const struct listing_tool *tool,
			   const struct parse_job *job);

/* Takes in a line, or passes over it if it is other text. */
MUST_CHECK int drcounts_listing_read(struct listing *l, struct span line, struct error *err);

void drcounts_listing_release(struct listing *l);

#endif
