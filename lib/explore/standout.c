#include "explore/standout.h"

double standout_of_row(const struct report *report, const struct table *t, size_t row, size_t run,
		       size_t measure)
{
	if (row >= t->matched)
		return 0;

	const struct cell cell = report_cell(report, t, row, run, measure);
	const struct column *column = table_column(t, run, measure);

	if (run == 0)
		return amount_as_real(cell.value);
	if (report->set.plan.keys.count == 0)
		return fabs(cell.change);
	if (!column->comparable)
		return cell.abs_diff;
	/* The report's order has ranked low the callers that changed only through a callee. */
	if (column->source->derivation == DERIVED_INCLUSIVE && measure == 0 && t->runs.count == 2)
		return t->rows.items[row].difference;
	return fabs(table_mean(t, row, run, measure) - table_mean(t, row, 0, measure));
}

static bool is_outside(const struct cell *exact, const struct cell *estimate)
{
	return isnan(exact->share_interval.low) && (exact->share < estimate->share_interval.low ||
						    exact->share > estimate->share_interval.high);
}

struct share_difference standout_of_share(const struct cell *baseline, const struct cell *cell)
{
	return (struct share_difference){ cell->share - baseline->share,
					  is_outside(baseline, cell) ||
						  is_outside(cell, baseline) };
}
