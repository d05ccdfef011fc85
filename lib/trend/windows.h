/*
 * Tells which cost moved between rows at a revision. The revisions just before it are taken as the
 * repeats of one run, those from it on as the repeats of another, and the two get verdicts.
 */
#ifndef TREND_WINDOWS_H
#define TREND_WINDOWS_H

#include "trend/history.h"
#include "verdict/verdict.h"

enum {
	WINDOW_RUNS = 6, /* at most, on each side */
};

/* The runs from `first` up to `run` are the baseline of those from `run` up to `end`. */
struct window {
	size_t first, run, end;
};

/* What one of two rows says of cost that went between them. Rows are positions in the table. */
struct window_move {
	uint32_t from, to;
	bool gained;	/* it is `to` that says so */
	bool explained; /* nothing else happened to that row */
	bool renamed;	/* `from` vanished, and `to` is new and has its cost */
};

struct windows {
	const struct table *t;
	size_t measure;
	struct criteria criteria;
	/* For each run, whether it has a succession: a hot row starts, and another has just ended.
	 */
	ARRAY(bool) successions;
	ARRAY(struct window_move) moves; /* of the window that was judged last */
	optional_id_array row_of_key, scratch;
};

void windows_init(struct windows *ws, const struct table *t, size_t measure,
		  const struct criteria *criteria);
void windows_release(struct windows *ws);

/* The runs around a run other than the first, up to the nearest successions. */
struct window windows_around(const struct windows *ws, size_t run);

/* Replaces ws->moves with those of a window. */
MUST_CHECK int windows_judge(struct windows *ws, struct window w, struct error *err);

#endif
