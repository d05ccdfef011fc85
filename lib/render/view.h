/* What a renderer is handed: finished reports, and how much of them to show. */
#ifndef RENDER_VIEW_H
#define RENDER_VIEW_H

#include "annotate/listing.h"
#include "base/output.h"
#include "explore/exploration.h"
#include "report/report.h"
#include "trend/trend.h"
#include "verdict/gate/gate.h"

#define DEFAULT_TOP SIZE_MAX

enum {
	USUAL_ROWS = 20, /* of a table in text or Markdown */
};

struct view {
	const struct report *report;
	const struct report *rows_over_time;   /* to follow a list of intervals, or NULL */
	const struct exploration *exploration; /* set if the format explores, but for a trend */
	const struct gate *gate;	       /* set by check-runs only */
	const struct trend *trend;	       /* set by trend-runs only */
	const struct listings *listings;       /* empty unless the user asked for source code */
	size_t top;			       /* rows to show of each table; 0 for all */
	size_t width;			       /* of text, in columns */
	bool terminal, colour;
	struct output *out;
};

typedef int renderer(const struct view *view, struct error *err);

/* cli/format.c lists these. */
MUST_CHECK int render_text(const struct view *view, struct error *err);
MUST_CHECK int render_markdown(const struct view *view, struct error *err);
MUST_CHECK int render_csv(const struct view *view, struct error *err);
MUST_CHECK int render_tsv(const struct view *view, struct error *err);
MUST_CHECK int render_json(const struct view *view, struct error *err);
MUST_CHECK int render_html(const struct view *view, struct error *err);

/* How many of `count` rows to show, where the format's default is `usual` (0 for all). */
size_t view_rows(const struct view *view, size_t count, size_t usual);

struct shown_lines {
	const struct trend_line *items;
	size_t count, omitted;
};

/* Likewise for the trend's lines of one table. Its totals come first, and are always shown. */
struct shown_lines view_lines(const struct view *view, const struct table *t, size_t usual);

/* A run may lack the metric of a column, which then is none of these. */
static inline bool column_is_relative(const struct column *column)
{
	return column->source && source_is_relative(column->source);
}

static inline bool column_is_percentage(const struct column *column)
{
	return column->source && strcmp(column->source->metric.unit, "%") == 0;
}

/* Whether the sum of some rows means something, which it does not if they include their callees. */
static inline bool column_has_sums(const struct column *column)
{
	return column->source && source_adds_up(column->source) &&
	       column->source->derivation != DERIVED_INCLUSIVE;
}

#endif
