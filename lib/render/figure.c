#include "render/figure.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	BAR_WIDTH = 10,
};

struct grid_column figure_column(enum figure figure)
{
	static const struct {
		const char *label;
		enum column_kind kind;
		enum importance importance;
	} columns[FIGURE_COUNT] = {
		[FIGURE_VALUE] = { "value", COLUMN_NUMBER, ESSENTIAL },
		[FIGURE_SPREAD] = { "sd", COLUMN_NUMBER, USEFUL },
		[FIGURE_SHARE] = { "share", COLUMN_NUMBER, USEFUL },
		[FIGURE_BAR] = { "", COLUMN_WORD, DECORATION },
		[FIGURE_SHARE_INTERVAL] = { "95% interval", COLUMN_NUMBER, DETAIL },
		[FIGURE_DIFFERENCE] = { "diff", COLUMN_NUMBER, DETAIL },
		[FIGURE_CHANGE] = { "change", COLUMN_NUMBER, USEFUL },
		[FIGURE_NET_CHANGE] = { "net change", COLUMN_NUMBER, ESSENTIAL },
		[FIGURE_VERDICT] = { "verdict", COLUMN_WORD, ESSENTIAL },
	};

	return (struct grid_column){ .kind = columns[figure].kind,
				     .importance = columns[figure].importance,
				     .label = span_of(columns[figure].label) };
}

static void add_grouped(struct buffer *out, struct span number)
{
	if (span_skip(&number, "-"))
		buffer_add_byte(out, '-');
	for (struct span digits = span_take(&number, is_digit); digits.len;
	     digits = span_from(digits, 1)) {
		buffer_add_byte(out, digits.ptr[0]);
		if (digits.len % 3 == 1 && digits.len > 1)
			buffer_add_byte(out, ',');
	}
	buffer_add(out, number);
}

void figure_number(struct buffer *out, struct amount value, bool whole)
{
	const double x = amount_as_real(value), size = fabs(x);
	char text[32];

	if (value.kind == AMOUNT_COUNT)
		snprintf(text, sizeof text, "%" PRIu64, value.count);
	else if (isnan(x))
		snprintf(text, sizeof text, "NA");
	else if (size >= 1e19 || (size < 1 && fabs(remainder(x * 100, 1)) > 1e-6) || size < 0.005)
		snprintf(text, sizeof text, size > 0 ? "%.3g" : "%.2f", x);
	else
		snprintf(text, sizeof text, "%.*f", size >= 1e5 || (whole && size >= 10) ? 0 : 2,
			 x);
	add_grouped(out, span_of(text));
}

void figure_percent(struct buffer *out, double fraction)
{
	if (!isnan(fraction))
		buffer_printf(out, "%.2f%%", 100 * fraction);
}

void figure_change(struct buffer *out, double fraction)
{
	if (isinf(fraction))
		buffer_add_string(out, "new");
	else if (fabs(fraction) >= 100)
		buffer_printf(out, "%.3gx", 1 + fraction);
	else if (fabs(fraction) < 0.0005)
		buffer_add_string(out, "0.0%");
	else if (!isnan(fraction))
		buffer_printf(out, "%+.1f%%", 100 * fraction);
}

static void add_bar(struct buffer *out, double share)
{
	static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	const long length = share > 0 ? lround(fmin(share, 1) * BAR_WIDTH * 8) : 0;

	for (long i = 0; i < length / 8; i++)
		buffer_add_string(out, "█");
	buffer_add_string(out, eighths[length % 8]);
}

static void add_net_change(struct buffer *out, const struct judgement *j)
{
	figure_change(out, j->change);
	if (j->interval.high > j->interval.low)
		buffer_printf(out, " +-%.1f", 50 * (j->interval.high - j->interval.low));
}

static void add_verdict(struct buffer *out, const struct judgement *j)
{
	buffer_add_string(out, j->verdict ? verdict_name(j->verdict) : "");
	if (j->repeats_needed)
		buffer_printf(out, " (need %zu%s)", j->repeats_needed,
			      j->repeats_needed == MAX_REPEATS_NEEDED ? "+" : "");
}

static enum tone tone_of(enum figure figure, const struct cell *cell, const struct column *column)
{
	static const enum tone of_verdict[] = { [VERDICT_UNSURE] = TONE_DOUBT,
						[VERDICT_BETTER] = TONE_GOOD,
						[VERDICT_WORSE] = TONE_BAD };

	if (figure < FIGURE_CHANGE)
		return TONE_PLAIN;
	if (column->judged)
		return of_verdict[cell->judgement.verdict];
	if (!(fabs(cell->change) >= DEFAULT_CRITERIA.threshold) ||
	    column->supply->metric.direction == NEITHER_IS_WORSE)
		return TONE_PLAIN;
	return (cell->change > 0) == (column->supply->metric.direction == HIGHER_IS_WORSE)
		       ? TONE_BAD
		       : TONE_GOOD;
}

void figure_add(struct grid *grid, enum figure figure, const struct cell *cell,
		const struct column *column)
{
	struct buffer *out = &grid->text;

	if (figure == FIGURE_VALUE)
		figure_number(out, cell->value,
			      column->supply && (!column->supply->metric.real ||
						 supply_is_relative(column->supply)));
	else if (figure == FIGURE_SPREAD && isfinite(cell->deviation / amount_as_real(cell->value)))
		buffer_printf(out, "%.1f%%",
			      fabs(100 * cell->deviation / amount_as_real(cell->value)));
	else if (figure == FIGURE_SHARE)
		figure_percent(out, cell->share);
	else if (figure == FIGURE_BAR)
		add_bar(out, cell->share);
	else if (figure == FIGURE_SHARE_INTERVAL && !isnan(cell->share_interval.low))
		buffer_printf(out, "%.1f-%.1f%%", 100 * cell->share_interval.low,
			      100 * cell->share_interval.high);
	else if (figure == FIGURE_DIFFERENCE)
		figure_percent(out, cell->abs_diff);
	else if (figure == FIGURE_CHANGE)
		figure_change(out, cell->change);
	else if (figure == FIGURE_NET_CHANGE)
		add_net_change(out, &cell->judgement);
	else if (figure == FIGURE_VERDICT)
		add_verdict(out, &cell->judgement);
	grid_end_cell(grid, tone_of(figure, cell, column));
}

void figure_key_columns(struct grid *grid, const struct plan *plan)
{
	for (size_t i = 0; i < plan->column_count; i++) {
		const enum key key = plan->columns[i];
		const bool is_path = key == KEY_MODULE || key == KEY_SOURCE || key == KEY_RANK;

		grid_add_column(grid,
				(struct grid_column){ .kind = is_path ? COLUMN_PATH : COLUMN_NAME,
						      .importance = ESSENTIAL,
						      .label = span_of(key_name(key)) });
	}
}

void figure_row_names(struct grid *grid, const struct table *t, size_t row)
{
	for (size_t i = 0; i < t->data->plan->column_count; i++)
		grid_add_name(grid, table_row_name(t, row, t->data->plan->columns[i]));
}

void figure_row_label(struct grid *grid, const struct plan *plan, struct span label)
{
	for (size_t i = 0; i < plan->column_count; i++)
		grid_add_name(grid, i ? SPAN("") : label);
}
