#include "verdict/noise.h"

#include "alloc/alloc.h"
#include "match/spelling.h"

/* Stands for all the table's benchmarks, of which the noisiest counts. */
#define ANY_BENCH UINT32_MAX

enum {
	DEVIATIONS_ALLOWED = 2,
};

void variation_metric_name(struct buffer *out, struct span metric)
{
	if (span_is(metric, METRIC_SAMPLES))
		metric.len--;
	for (size_t i = 0; i < metric.len; i++)
		buffer_add(out,
			   metric.ptr[i] == '-' ? SPAN("_") : span_head(span_from(metric, i), 1));
}

double variation_of(const struct table *t, size_t row, size_t measure)
{
	struct moments runs = { 0 };

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct tally_stats r = table_read(t, row, run, measure);
		const double deviation = moments_deviation(&r.moments);
		const double percent = deviation == 0 ? 0 : 100 * deviation / fabs(r.moments.mean);

		if (r.present && isfinite(percent))
			moments_add(&runs, percent);
	}
	return runs.n ? runs.mean : NAN;
}

/* A table may spell a function mangled, and a profile without its arguments. */
static struct span loose_name(struct noise *noise, enum key key, struct span name)
{
	(key == KEY_MODULE ? module_key : symbol_key)(&noise->scratch, name);
	return buffer_span(&noise->scratch);
}

static void add_value(struct noise *noise, struct noise_key key, double fraction)
{
	double *largest = MAP_ADD(noise->fractions, &key);

	*largest = fmax(*largest, fraction);
}

/* The number of the metric that a column is the variation of, or 0. */
static uint32_t column_metric(struct noise *noise, const struct metric *column)
{
	noise->scratch.len = 0;
	variation_metric_name(&noise->scratch, span_of(column->name));

	struct span name = buffer_span(&noise->scratch);

	return span_chop(&name, VARIATION_SUFFIX) ? names_add(&noise->names, name) : 0;
}

static void add_entry(struct noise *noise, const struct aggregate *table, size_t number,
		      uint32_t entry)
{
	const struct profile *profile = &table->profiles.items[number];
	const struct tallies *sums = &table->contents.items[number].tallies[STORED_TALLIES];
	const struct location leaf = aggregate_leaf(table, sums->entries.items[entry].second);
	const enum key kind = leaf.symbol ? KEY_SYMBOL : KEY_MODULE;
	const struct span name = names_get(&table->names, leaf.symbol ? leaf.symbol : leaf.module);
	const uint32_t benches[] = { names_add(&noise->names, span_of(profile->bench)), ANY_BENCH };
	struct noise_key key = { .key = kind,
				 .name = names_add(&noise->names, loose_name(noise, kind, name)) };

	for (size_t m = 0; m < profile->metrics.count && key.name; m++) {
		const double percent = amount_as_real(tallies_get(sums, entry, m).value);

		key.metric = column_metric(noise, &profile->metrics.items[m]);
		for (size_t i = 0; i < COUNT_OF(benches) && key.metric && !isnan(percent); i++) {
			key.bench = benches[i];
			add_value(noise, key, percent / 100);
		}
	}
}

int noise_load(struct noise *noise, const struct aggregate *table, struct error *err)
{
	for (size_t i = 0; i < table->profiles.count; i++)
		for (uint32_t e = 0;
		     e < SET_COUNT(table->contents.items[i].tallies[STORED_TALLIES].entries); e++)
			add_entry(noise, table, i, e);
	if (noise->fractions.values.count == 0)
		return error_at(
			err, table->profiles.count ? table->profiles.items[0].origin : "--noise", 0,
			"no values in a METRIC" VARIATION_SUFFIX
			" column; make the table with summarize --variation");
	return 0;
}

void noise_release(struct noise *noise)
{
	names_release(&noise->names);
	MAP_RELEASE(noise->fractions);
	buffer_release(&noise->scratch);
}

static uint32_t metric_number(struct noise *noise, struct span metric)
{
	noise->scratch.len = 0;
	variation_metric_name(&noise->scratch, metric);
	return names_find(&noise->names, buffer_span(&noise->scratch));
}

/* NAN if the table has no value. No benchmark, on either side, pairs with any. */
static double look_up(const struct noise *noise, struct noise_key key, struct span bench)
{
	const uint32_t benches[] = { bench.len ? names_find(&noise->names, bench) : ANY_BENCH, 0 };

	for (size_t i = 0; i < COUNT_OF(benches) && key.name && key.metric; i++) {
		key.bench = benches[i];

		const double *fraction = MAP_FIND(noise->fractions, &key);

		if (fraction)
			return *fraction;
	}
	return NAN;
}

/* What is estimated from samples is as noisy as they are, unless it has a column of its own. */
double noise_allowance(struct noise *noise, const struct table *t, size_t measure,
		       struct span module, struct span symbol)
{
	if (!noise)
		return 0;

	static const enum key kinds[] = { KEY_SYMBOL, KEY_MODULE };
	const struct metric *metric = &table_column(t, 0, measure)->source->metric;
	const bool sampled = metric->estimated;
	const uint32_t columns[] = { metric_number(noise, span_of(metric->name)),
				     sampled ? metric_number(noise, SPAN(METRIC_SAMPLES)) : 0 };
	double fraction = NAN;

	for (size_t k = 0; k < COUNT_OF(kinds) && isnan(fraction); k++) {
		const struct span name =
			loose_name(noise, kinds[k], kinds[k] == KEY_SYMBOL ? symbol : module);
		struct noise_key key = { .key = kinds[k], .name = names_find(&noise->names, name) };

		for (size_t c = 0; c < COUNT_OF(columns) && isnan(fraction); c++) {
			key.metric = columns[c];
			fraction = look_up(noise, key, table_name(t, t->bench));
		}
	}
	return isnan(fraction) ? 0 : DEVIATIONS_ALLOWED * fraction;
}

double noise_allowance_of_row(struct noise *noise, const struct table *t, size_t row,
			      size_t measure)
{
	return noise ? noise_allowance(noise, t, measure, table_row_name(t, row, KEY_MODULE),
				       table_row_name(t, row, KEY_SYMBOL))
		     : 0;
}

/* A total is as noisy as its rows, each by its share. */
double noise_allowance_of_total(struct noise *noise, const struct table *t, size_t measure)
{
	double sum = 0;

	for (size_t row = 0; noise && row < t->rows.count; row++) {
		const struct tally_stats base = table_read(t, row, 0, measure);
		const double share = table_share(t, row, 0, measure, &base);

		if (share > 0)
			sum += fmin(share, 1) * noise_allowance_of_row(noise, t, row, measure);
	}
	return sum;
}
