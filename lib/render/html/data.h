/* The parts of the page's data. Each function is in the file that its name starts with. */
#ifndef RENDER_HTML_DATA_H
#define RENDER_HTML_DATA_H

#include "render/html/emitter.h"

/* The benchmark and event, by which the page finds a table in another view. */
void labels_emit_title(struct emitter *e, const struct table *t);
void labels_emit_keys(struct emitter *e, const char *field, const struct key_list *keys);
/*
 * A pooled list of a row's pooled names for these keys. A stack is a pooled pair of the stack that
 * calls it, or 0, and a name.
 */
void labels_emit_row(struct emitter *e, const struct table *t, size_t row,
		     const struct key_list *keys);
/* The same for a frame, whose keys are the plan's frame keys. */
void labels_emit_function(struct emitter *e, const struct row_keys *rows, struct location frame);
/* The field "metric": a pooled list of one object, with its label and its notations. */
void labels_emit_metric(struct emitter *e, const struct table *t, size_t run, size_t measure);

/* The fields "runs" and "views": the tables for each baseline and metric, the report's first. */
MUST_CHECK int views_emit(struct emitter *e, struct error *err);
/* The names of the metrics that the stream holds, and "inclusive" if it has stacks. */
void views_list_metrics(struct names *metrics, const struct aggregate *agg);

/* One measure of one table, as table.js reads it. */
void rows_emit(struct emitter *e, const struct report *report, const struct table *t,
	       size_t measure);

/* Where one of the page's rows is in a table. */
struct place {
	size_t row, measure;
};

/* A run's part of the page's table. The last place is the total's. */
struct run_cells {
	const struct report *report;
	const struct table *t;
	size_t run;
	ARRAY(struct place) places;
};

/*
 * A list of columns, each with a pooled cell for every place, or 0. A cell is a list of its text,
 * number and tone, and then an interval or a remark if it has one.
 */
void cells_emit(struct emitter *e, const char *field, const struct run_cells *cells);

/*
 * The field "headline": a list of texts and pooled rows, which together say how a run differs from
 * the baseline, or what stands out in the baseline itself.
 */
void headline_emit(struct emitter *e, const struct run_cells *cells);

/* The fields for a selected function, the flame graph and the timeline, chiefly "details". */
MUST_CHECK int details_emit(struct emitter *e, struct error *err);

/*
 * The fields of a table of functions and their parts, with its first `measures` values. Each group
 * is a list: a pooled function, which has no names for the total, and then its parts.
 */
void groups_emit(struct emitter *e, const struct table *t, size_t measures);

/* A field for each tree of a flame graph, from a table whose rows are stacks. */
void flame_emit(struct emitter *e, const struct table *t);

/* The field "trends", which is the whole page of trend-runs. */
void trends_emit(struct emitter *e);

#endif
