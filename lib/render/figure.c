#include "render/figure.h"

#include "render/width.h"
#include "stream/event.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
	NAME_IN_SENTENCE = 60, /* columns */
};

/* From this factor on, a change reads "13×". */
static const double least_factor = 10;
/* The upper end of an interval says nothing if it is this many times the lower end. */
static const double widest_factor = 100;

PRINTF_LIKE(1, 2) static struct figure_text spell(const char *format, ...)
{
	struct figure_text figure;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(figure.text, sizeof figure.text, format, arguments);
	va_end(arguments);
	return figure;
}

/* Puts commas between the thousands of the number at the start. */
static struct figure_text grouped(struct figure_text figure)
{
	char *digits = figure.text + (figure.text[0] == '-');

	for (size_t at = strspn(digits, "0123456789"); at > 3;) {
		at -= 3;
		memmove(digits + at + 1, digits + at, strlen(digits + at) + 1);
		digits[at] = ',';
	}
	return figure;
}

struct notation figure_notation(const struct metric_source *source, double value)
{
	const struct unit none = { "", DIMENSION_NONE, 1 };

	if (source && source->unit.dimension) {
		const struct unit unit = unit_to_show_for(source->unit, value);
		const double limit = strcmp(unit.name, "s") == 0 ? 99.95 : 10;

		return (struct notation){ unit, limit, 99.95, unit.factor == 1 };
	}
	if (source && (!source->metric.real || source_is_relative(source)))
		return (struct notation){ none, 10, 10, false }; /* a mean of counts */
	return (struct notation){ none, 1e5, 1e5, false };
}

/* True of a huge value, and of one below 1 unless it is a plain number of whole hundredths. */
static bool needs_three_digits(double size, struct unit unit)
{
	const bool exact = size >= 0.005 && fabs(remainder(size * 100, 1)) <= 1e-6;

	return size >= 1e19 || (size > 0 && size < 1 && (unit.dimension || !exact));
}

struct figure_text figure_value(struct amount value, const struct metric_source *source)
{
	const double real = amount_as_real(value);
	const struct notation n = figure_notation(source, real);
	const double x = n.unit.dimension ? real * source->unit.factor / n.unit.factor : real;
	const int decimals =
		n.bare_whole && x == floor(x)
			? 0
			: (fabs(x) < n.two_decimals_below) + (fabs(x) < n.one_decimal_below);
	const char *unit = x != 0 ? n.unit.name : "", *gap = *unit ? " " : "";

	if (isnan(x))
		return spell("NA");
	if (value.kind == AMOUNT_COUNT && !n.unit.dimension)
		return figure_count(value.count);
	if (needs_three_digits(fabs(x), n.unit))
		return spell("%.3g%s%s", x, gap, unit);
	return grouped(spell("%.*f%s%s", decimals, x, gap, unit));
}

struct figure_text figure_count(uint64_t count)
{
	return grouped(spell("%" PRIu64, count));
}

struct figure_text figure_samples(double samples)
{
	return figure_count((uint64_t)fmin(round(samples), 1e19));
}

struct figure_text figure_percent(double fraction)
{
	return isnan(fraction) ? (struct figure_text){ "" } : spell("%.2f%%", 100 * fraction);
}

struct figure_text figure_mean(double mean, const struct metric_source *source)
{
	const bool is_count =
		!source->metric.real && mean >= 0 && mean < 0x1p53 && mean == floor(mean);

	return figure_value(is_count ? amount_count((uint64_t)mean) : amount_real(mean), source);
}

struct figure_text figure_rise(double rise, const struct metric_source *source)
{
	if (isnan(rise))
		return spell("%s", "");
	return spell("%s%s",
		     rise > 0	? "+"
		     : rise < 0 ? "-"
				: "",
		     figure_mean(fabs(rise), source).text);
}

/* Two digits at least: "2.5", "13", "1,200". */
static struct figure_text short_number(double x)
{
	if (fabs(x) >= 1e9)
		return spell("%.2g", x);
	return grouped(spell("%.*f", fabs(x) < 9.95, fabs(x) < 0.05 ? 0 : x));
}

static struct figure_text spell_factor(double fraction)
{
	return spell("%s×", short_number(1 + fraction).text);
}

struct figure_text figure_change(double fraction)
{
	if (!isfinite(fraction))
		return spell("%s", isinf(fraction) ? "new" : "");
	if (fraction >= least_factor - 1)
		return spell_factor(fraction);
	return fabs(fraction) < 0.0005 ? spell("0.0%%") : spell("%+.1f%%", 100 * fraction);
}

struct figure_text figure_round_change(double fraction)
{
	return fabs(fraction) >= 0.0995 && fraction < least_factor - 1
		       ? spell("%+.0f%%", 100 * fraction)
		       : figure_change(fraction);
}

struct figure_text figure_interval(struct interval interval)
{
	const double low = 100 * interval.low, high = 100 * interval.high;

	if (!(high - low > 1e-6) || (interval.low <= -1 && isinf(high)))
		return spell("%s", "");
	if (interval.low <= -1)
		return spell("at most %s", figure_round_change(interval.high).text);
	if (interval.high >= least_factor - 1 &&
	    !(1 + interval.high < widest_factor * (1 + interval.low)))
		return interval.low > 0
			       ? spell("at least %s", figure_round_change(interval.low).text)
			       : spell("very noisy");
	if (interval.high >= least_factor - 1)
		return spell("%s to %s×", short_number(1 + interval.low).text,
			     short_number(1 + interval.high).text);
	if (high - low < 2)
		return spell(low < 0 && high > 0 ? "%.1f to %+.1f%%" : "%.1f to %.1f%%", low, high);
	return spell("%s to %s%s%%", short_number(low).text, low < 0 && high > 0 ? "+" : "",
		     short_number(high).text);
}

/* A change and its interval are both percentages, or both factors. */
struct figure_text figure_judged_change(const struct judgement *j)
{
	const struct figure_text interval = figure_interval(j->interval);
	const struct figure_text change =
		strstr(interval.text, "×") ? spell_factor(j->change) : figure_change(j->change);

	return *interval.text ? spell("%s (%s)", change.text, interval.text) : change;
}

struct figure_text figure_verdict(const struct judgement *j)
{
	if (!j->repeats_needed)
		return spell("%s", j->verdict ? verdict_name(j->verdict) : "");
	return spell("%s (need %zu%s)", verdict_name(j->verdict), j->repeats_needed,
		     j->repeats_needed == MAX_REPEATS_NEEDED ? "+" : "");
}

struct figure_text figure_imbalance(const struct spread *spread)
{
	const double ratio = spread_imbalance(spread);

	return isnan(ratio) ? (struct figure_text){ "" } : spell("%.2f", ratio);
}

void figure_sparkline(struct buffer *out, const double *values, size_t count)
{
	static const char *const bars[] = { "·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	double most = 0;

	for (size_t i = 0; i < count; i++)
		most = fmax(most, values[i]);
	for (size_t i = 0; i < count; i++)
		buffer_add_string(out,
				  bars[values[i] > 0 ? lround(fmax(1, values[i] / most * 8)) : 0]);
}

void figure_slowest(struct buffer *out, const struct table *t, const struct spread *spread)
{
	if (spread->slowest_rank && spread->slowest_rank != spread->slowest)
		buffer_printf(out, "%s ", table_name(t, spread->slowest_rank).ptr);
	buffer_add(out, table_name(t, spread->slowest));
}

void figure_metric(struct buffer *out, const struct table *t, size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;

	buffer_add(out, table_metric_label(t, run, measure));
	if (source && *source->metric.unit && !source->unit.dimension)
		buffer_printf(out, " (%s)", source->metric.unit);
}

/* Long names of runs tend to be paths that differ only at the end. */
size_t figure_shared_prefix(const struct table *t)
{
	struct span shared = table_name(t, t->runs.items[0].name);
	bool long_names = false;

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct span name = table_name(t, t->runs.items[run].name);

		long_names |= name.len > MAX_TITLE;
		while (shared.len &&
		       (shared.len >= name.len || !strchr("/-_", shared.ptr[shared.len - 1]) ||
			!span_equal(shared, span_head(name, shared.len))))
			shared.len--;
	}
	return long_names && t->runs.count > 1 ? shared.len : 0;
}

void figure_name(struct page *page, struct span name)
{
	width_shorten(&page->line, page_escape(page, name), NAME_IN_SENTENCE, COLUMN_NAME);
}

void figure_named_move(struct page *page, const struct judgement *j, struct span partner,
		       struct span module)
{
	buffer_printf(&page->line, "%.0f%% of the %s ", 100 * fmin(1, j->moved),
		      j->over_threshold ? "rise moved here from" : "fall moved to");
	figure_name(page, partner);
	if (j->partner_is_namesake) {
		buffer_add_string(&page->line, " in ");
		figure_name(page, span_basename(module));
	}
	if (j->partners > 1)
		buffer_printf(&page->line, " and %" PRIu32 " more", j->partners - 1);
}

void figure_move(struct page *page, const struct table *t, const struct judgement *j)
{
	figure_named_move(page, j, table_key_short_name(t, j->partner),
			  row_keys_key_name(&t->set->keys, j->partner, KEY_MODULE));
}
