/* The columns in which a table's rows are shown: their names, and each run's figures. */
#ifndef RENDER_COLUMNS_H
#define RENDER_COLUMNS_H

#include "render/figure.h"

enum figure {
	FIGURE_VALUE,
	FIGURE_DEVIATION,
	FIGURE_SHARE,
	FIGURE_BAR,
	FIGURE_SHARE_INTERVAL,
	FIGURE_MIN,
	FIGURE_MEAN,
	FIGURE_MAX,
	FIGURE_IMBALANCE,
	FIGURE_SLOWEST,
	FIGURE_TIMELINE,
	FIGURE_DIFFERENCE,
	FIGURE_CHANGE,
	FIGURE_NET_CHANGE,
	FIGURE_VERDICT,
	FIGURE_COUNT,
};

extern const struct figure_column {
	const char *label;
	enum column_kind kind;
	enum importance importance;
	const char *id; /* in the HTML page, or NULL for one that it draws its own way */
} figure_columns[FIGURE_COUNT];

/* False for a figure that would only repeat another. */
bool columns_show(enum figure figure, const struct column *column);

/* Without drift, a verdict's change is the plain one, which then gets its interval. */
static inline bool columns_is_judged_change(enum figure figure, const struct cell *cell,
					    const struct column *column)
{
	return figure == FIGURE_NET_CHANGE ||
	       (figure == FIGURE_CHANGE && cell->judgement.verdict && !column->scaled);
}

/* The number behind a figure, by which it sorts. Percentages are fractions. */
double columns_number(enum figure figure, const struct cell *cell);

/* Adds a figure's text, which is empty if the cell has no such figure, and returns its tone. */
enum tone columns_spell(struct buffer *out, enum figure figure, const struct cell *cell,
			const struct table *t, const struct column *column);

/* Adds a grid's column for a figure; and a cell of it. */
void columns_add_figure(struct page *page, enum figure figure);
void columns_add_cell(struct page *page, enum figure figure, const struct cell *cell,
		      const struct table *t, const struct column *column);

/* Adds a name column for each of a table's keys, and perhaps one for the metric. */
void columns_add_keys(struct page *page, const struct table *t, bool with_metric);
/* The cells of those keys for a row, which may be TOTAL_ROW. */
void columns_add_names(struct page *page, const struct table *t, size_t row);
/* The same cells for a row that is no key's. The first is the line, with the label added. */
void columns_add_label(struct page *page, const struct table *t, const char *label);

/* Whether a list of findings or changes must say which metric each is of. */
static inline bool columns_need_metric(const struct table *t)
{
	return table_measures(t) > 1 || t->plan->keys.count == 0;
}

static inline enum tone tone_of_verdict(enum verdict verdict)
{
	static const enum tone tones[] = { [VERDICT_UNSURE] = TONE_DOUBT,
					   [VERDICT_BETTER] = TONE_GOOD,
					   [VERDICT_WORSE] = TONE_BAD,
					   [VERDICT_MOVED] = TONE_PLAIN };

	return tones[verdict];
}

#endif
