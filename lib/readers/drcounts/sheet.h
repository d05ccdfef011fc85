/* The figures of one report: a row for each part that it lists, and a column for each counter. */
#ifndef READERS_DRCOUNTS_SHEET_H
#define READERS_DRCOUNTS_SHEET_H

#include "readers/parse.h"

/* The ways in which a report breaks its totals down. Each becomes a view. */
enum breakdown {
	BY_NOTHING,
	BY_THREAD,
	BY_WINDOW,
	BY_INTERVAL,
	BY_THREAD_INTERVAL,
	BY_SYMBOL,
	BREAKDOWN_COUNT,
};

/* All but the first are numbers in the sheet's `names`. */
struct drcounts_sheet_key {
	uint32_t breakdown;
	uint32_t thread, window, module, symbol;
};

struct drcounts_sheet_cell {
	uint32_t row, metric;
	uint64_t count;
};

/* All zeros is closed. */
struct drcounts_sheet {
	bool open;
	struct profile profile;
	struct names labels; /* number n is the name of metric n - 1 */
	ARRAY(struct amount) totals;
	struct names names;
	SET(struct drcounts_sheet_key) rows;
	ARRAY(struct drcounts_sheet_cell) cells; /* as they were read */
	bool unsorted;
};

void drcounts_sheet_open(struct drcounts_sheet *s, const struct parse_job *job, const char *tool);

/* Adds a metric. Its total is missing if the tool gives none. */
MUST_CHECK int drcounts_sheet_add_metric(struct drcounts_sheet *s, const struct metric *metric,
					 struct amount total, struct error *err);

/* Whether the text starts with what is meant as a count, even a damaged one. */
bool drcounts_sheet_starts_with_number(struct span text);

/* Fails unless the whole text is a count. */
MUST_CHECK int drcounts_sheet_parse_count(struct span text, uint64_t *count, struct error *err);

/* A row may be given several counts of one metric; they combine as the metric says. */
MUST_CHECK int drcounts_sheet_add_count(struct drcounts_sheet *s,
					const struct drcounts_sheet_key *key, uint32_t metric,
					uint64_t count, struct error *err);

/*
 * Writes the profile, unless the sheet has no metrics, and closes it. What the totals hold beyond a
 * breakdown's rows becomes a row of its own.
 */
MUST_CHECK int drcounts_sheet_write(struct drcounts_sheet *s, struct parse_job *job,
				    struct error *err);

void drcounts_sheet_close(struct drcounts_sheet *s);

#endif
