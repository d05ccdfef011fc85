#include "render/columns.h"

enum {
	BAR_WIDTH = 10,
};

const struct figure_column figure_columns[FIGURE_COUNT] = {
	[FIGURE_VALUE] = { "value", COLUMN_NUMBER, ESSENTIAL, "value" },
	[FIGURE_DEVIATION] = { "sd", COLUMN_NUMBER, USEFUL, "sd" },
	[FIGURE_SHARE] = { "share", COLUMN_NUMBER, USEFUL, "share" },
	[FIGURE_BAR] = { "", COLUMN_WORD, DECORATION, NULL },
	[FIGURE_SHARE_INTERVAL] = { "95% interval", COLUMN_NUMBER, DETAIL, "interval" },
	[FIGURE_MIN] = { "min", COLUMN_NUMBER, USEFUL, "min" },
	[FIGURE_MEAN] = { "mean", COLUMN_NUMBER, ESSENTIAL, "mean" },
	[FIGURE_MAX] = { "max", COLUMN_NUMBER, ESSENTIAL, "max" },
	[FIGURE_IMBALANCE] = { "imbalance", COLUMN_NUMBER, ESSENTIAL, "imbalance" },
	[FIGURE_SLOWEST] = { "slowest", COLUMN_WORD, USEFUL, "slowest" },
	[FIGURE_TIMELINE] = { "over time", COLUMN_WORD, ESSENTIAL, NULL },
	[FIGURE_DIFFERENCE] = { "diff", COLUMN_NUMBER, DETAIL, "diff" },
	[FIGURE_CHANGE] = { "change", COLUMN_NUMBER, ESSENTIAL, "change" },
	[FIGURE_NET_CHANGE] = { "net change", COLUMN_NUMBER, USEFUL, "net" },
	[FIGURE_VERDICT] = { "verdict", COLUMN_WORD, ESSENTIAL, "verdict" },
};

bool columns_show(enum figure figure, const struct column *column)
{
	const bool value_is_share = column_is_percentage(column) && column->comparable;

	if (figure == FIGURE_NET_CHANGE)
		return column->scaled;
	if (figure == FIGURE_DIFFERENCE)
		return !value_is_share && !column->judged;
	return figure != FIGURE_SHARE || !value_is_share;
}

double columns_number(enum figure figure, const struct cell *cell)
{
	static const double ranks[] = { [VERDICT_SAME] = 1,
					[VERDICT_MOVED] = 2,
					[VERDICT_BETTER] = 3,
					[VERDICT_UNSURE] = 4,
					[VERDICT_WORSE] = 5 };
	const double numbers[FIGURE_COUNT] = {
		[FIGURE_VALUE] = amount_as_real(cell->value),
		[FIGURE_DEVIATION] = fabs(cell->deviation / amount_as_real(cell->value)),
		[FIGURE_SHARE] = cell->share,
		[FIGURE_SHARE_INTERVAL] = cell->share_interval.low,
		[FIGURE_MIN] = cell->spread.min,
		[FIGURE_MEAN] = cell->spread.mean,
		[FIGURE_MAX] = cell->spread.max,
		[FIGURE_IMBALANCE] = spread_imbalance(&cell->spread),
		[FIGURE_SLOWEST] = NAN,
		[FIGURE_DIFFERENCE] = cell->abs_diff,
		[FIGURE_CHANGE] = cell->change,
		[FIGURE_NET_CHANGE] = cell->judgement.change,
		[FIGURE_VERDICT] = ranks[cell->judgement.verdict],
	};

	return numbers[figure];
}

static void add_bar(struct buffer *out, double share)
{
	static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	const long length = share > 0 ? lround(fmin(share, 1) * BAR_WIDTH * 8) : 0;

	for (long i = 0; i < length / 8; i++)
		buffer_add_string(out, "█");
	buffer_add_string(out, eighths[length % 8]);
}

static enum tone tone_of_change(const struct cell *cell, const struct column *column)
{
	if (column->judged)
		return tone_of_verdict(cell->judgement.verdict);
	if (!cell->change_matters || column->source->metric.direction == NEITHER_IS_WORSE)
		return TONE_PLAIN;
	return (cell->change > 0) == (column->source->metric.direction == HIGHER_IS_WORSE)
		       ? TONE_BAD
		       : TONE_GOOD;
}

enum tone columns_spell(struct buffer *out, enum figure figure, const struct cell *cell,
			const struct table *t, const struct column *column)
{
	const double number = columns_number(figure, cell);

	if (figure == FIGURE_VALUE)
		buffer_add_string(out, figure_value(cell->value, column->source).text);
	else if (figure == FIGURE_DEVIATION && isfinite(number))
		buffer_printf(out, "%.1f%%", 100 * number);
	else if (figure == FIGURE_SHARE || figure == FIGURE_DIFFERENCE)
		buffer_add_string(out, figure_percent(number).text);
	else if (figure == FIGURE_BAR)
		add_bar(out, cell->share);
	else if (figure == FIGURE_SHARE_INTERVAL && !isnan(number))
		buffer_printf(out, "%.1f-%.1f%%", 100 * number, 100 * cell->share_interval.high);
	else if (figure >= FIGURE_MIN && figure <= FIGURE_MAX && cell->spread.parts)
		buffer_add_string(out, figure_value(amount_real(number), column->source).text);
	else if (figure == FIGURE_IMBALANCE)
		buffer_add_string(out, figure_imbalance(&cell->spread).text);
	else if (figure == FIGURE_SLOWEST)
		figure_slowest(out, t, &cell->spread);
	else if (columns_is_judged_change(figure, cell, column))
		buffer_add_string(out, figure_judged_change(&cell->judgement).text);
	else if (figure == FIGURE_CHANGE)
		buffer_add_string(out, figure_change(number).text);
	else if (figure == FIGURE_VERDICT)
		buffer_add_string(out, figure_verdict(&cell->judgement).text);
	return figure >= FIGURE_CHANGE ? tone_of_change(cell, column) : TONE_PLAIN;
}

void columns_add_figure(struct page *page, enum figure figure)
{
	const struct figure_column *column = &figure_columns[figure];

	page_add_column(page, span_of(column->label), column->kind, column->importance);
}

void columns_add_cell(struct page *page, enum figure figure, const struct cell *cell,
		      const struct table *t, const struct column *column)
{
	const enum tone tone = columns_spell(&page->line, figure, cell, t, column);

	if (figure == FIGURE_SLOWEST)
		page_end_name(page, SPAN(""));
	else
		page_end_cell(page, "", tone);
}

void columns_add_keys(struct page *page, const struct table *t, bool with_metric)
{
	static const enum column_kind kinds[ROW_KEY_COUNT] = { [KEY_MODULE] = COLUMN_PATH,
							       [KEY_SOURCE] = COLUMN_PATH,
							       [KEY_RANK] = COLUMN_PATH,
							       [KEY_STACK] = COLUMN_STACK };
	const struct key_list *keys = &t->plan->keys;

	page->grid.table = t;
	if (plan_has(t->plan, KEY_SOURCE))
		short_sources_add(&page->grid.sources, t);
	for (size_t i = 0; i < keys->count; i++)
		page_add_column(page, span_of(key_name(keys->columns[i])), kinds[keys->columns[i]],
				ESSENTIAL);
	if (with_metric)
		page_add_column(page, SPAN("metric"), COLUMN_NAME, ESSENTIAL);
}

/* An interval is spelled as filter-runs --time takes it. */
static void add_name(struct page *page, const struct table *t, size_t row, enum key key)
{
	const struct row_key *own = table_row_key(t, row);

	if (key == KEY_STACK)
		row_keys_spell_stack(&t->set->keys, own->names[key], ";", &page->line);
	else if (key == KEY_SOURCE)
		buffer_add(&page->line,
			   short_sources_get(&page->grid.sources, table_row_name(t, row, key)));
	else if (key == KEY_MODULE)
		buffer_add(&page->line, table_row_module(t, row));
	else
		buffer_add(&page->line, table_row_name(t, row, key));
	if (key == KEY_TIME && own->names[key]) {
		buffer_add_byte(&page->line, ':');
		row_keys_spell_time(&page->line, (own->interval + 1) * aggregate_step(t->set->agg));
	}
	page_end_name(page, SPAN(""));
}

void columns_add_names(struct page *page, const struct table *t, size_t row)
{
	if (row == TOTAL_ROW)
		columns_add_label(page, t, "total");
	for (size_t i = 0; i < t->plan->keys.count && row != TOTAL_ROW; i++)
		add_name(page, t, row, t->plan->keys.columns[i]);
}

void columns_add_label(struct page *page, const struct table *t, const char *label)
{
	for (size_t i = 0; i < t->plan->keys.count; i++)
		page_end_cell(page, i ? "" : label, TONE_PLAIN);
}
