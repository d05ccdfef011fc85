/* The parts of the page's data. Each function is in the file that its name starts with. */
#ifndef RENDER_HTML_DATA_H
#define RENDER_HTML_DATA_H

#include "render/html/emitter.h"

/* The benchmark and event, by which the page finds a table in another view. */
void names_emit_title(struct html_emitter *e, const struct table *t);
void names_emit_keys(struct html_emitter *e, const char *field, const struct key_list *keys);
/*
 * A pooled list of a row's pooled names for these keys. A stack is a pooled pair of the stack that
 * calls it, or 0, and a name.
 */
void names_emit_row(struct html_emitter *e, const struct table *t, size_t row,
		    const struct key_list *keys);
/* The field "metric": a pooled list of one object, with its label and its notations. */
void names_emit_metric(struct html_emitter *e, const struct table *t, size_t run, size_t measure);

/* Chiefly the field "views": the tables for each baseline and metric, the report's first. */
void views_emit(struct html_emitter *e, const struct exploration *x);

/* One measure of one table, as table.js reads it. */
void rows_emit(struct html_emitter *e, const struct report *report, const struct table *t,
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
void cells_emit(struct html_emitter *e, const char *field, const struct run_cells *cells);

/*
 * The field "headline": a list of texts and pooled rows, which together say how a run differs from
 * the baseline, or what stands out in the baseline itself.
 */
void headline_emit(struct html_emitter *e, const struct run_cells *cells);

/* The fields for a selected function, the flame graph, the timeline and the ranks. */
void details_emit(struct html_emitter *e, const struct exploration *x);

/* The field "gate"; and one of its findings, as an item of a list. */
void gate_emit(struct html_emitter *e, const struct gate *gate);
void gate_emit_finding(struct html_emitter *e, const struct finding *f);

/* The field "trends", which is the whole page of trend-runs. */
void trends_emit(struct html_emitter *e);

#endif
