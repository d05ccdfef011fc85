#include "aggregate/tally.h"

/* Stands in the variance of a metric that does not combine, once it has had a second value. */
#define AMBIGUOUS INFINITY

static struct amount value_of(const struct packed_tally *sum, const struct metric *metric)
{
	if (isnan(sum->variance))
		return (struct amount){ 0 };
	return metric->real ? amount_real(sum->real) : amount_count(sum->count);
}

/* For a metric that is not summed. */
static void keep_largest(struct packed_tally *sum, const struct metric *metric, struct amount value)
{
	const bool first = isnan(sum->variance);

	if (first || amount_exceeds(value, value_of(sum, metric)))
		sum->count = value.count;
	sum->variance = !first && metric->combine == COMBINE_NONE ? AMBIGUOUS : 0;
}

/* A value that rests on n samples of equal weight has a variance of its square over n. */
static inline bool add_value(struct packed_tally *sum, struct amount value, double per_sample)
{
	const double x = amount_as_real(value);

	sum->variance = (isnan(sum->variance) ? 0 : sum->variance) + x * per_sample * x;
	if (value.kind == AMOUNT_REAL)
		return isfinite(sum->real += x);
	return !__builtin_add_overflow(sum->count, value.count, &sum->count);
}

double tallies_add(struct tallies *tallies, uint32_t entry, const struct amount *values)
{
	const size_t width = tallies->width;
	const struct metric *metrics = tallies->metrics;
	struct packed_tally *row = &tallies->values.items[entry * width];
	const double samples =
		tallies->samples < 0 ? NAN : amount_as_real(values[tallies->samples]);
	const double per_sample = samples == 1 ? 1 : samples > 0 ? 1 / samples : 0;

	for (size_t i = 0; i < width; i++) {
		if (values[i].kind == AMOUNT_MISSING)
			continue;
		if (metrics[i].combine == COMBINE_MAX || metrics[i].combine == COMBINE_NONE)
			keep_largest(&row[i], &metrics[i], values[i]);
		else if (!add_value(&row[i], values[i], per_sample))
			tallies->overflowed = metrics[i].name;
	}
	return samples;
}

void tallies_merge(struct tallies *tallies, uint32_t entry, const struct tallies *from,
		   uint32_t from_entry)
{
	for (size_t i = 0; i < tallies->width; i++) {
		const struct metric *metric = &tallies->metrics[i];
		const struct packed_tally *more = &from->values.items[from_entry * from->width + i];
		struct packed_tally *sum = &tallies->values.items[entry * tallies->width + i];

		if (isnan(more->variance))
			continue;
		if (metric->combine == COMBINE_MAX || metric->combine == COMBINE_NONE)
			keep_largest(sum, metric, value_of(more, metric));
		else if (!add_value(sum, value_of(more, metric), 0))
			tallies->overflowed = metric->name;
		sum->variance += more->variance;
	}
}

struct tally tallies_get(const struct tallies *tallies, uint32_t entry, size_t metric)
{
	const struct packed_tally *row = &tallies->values.items[entry * tallies->width];
	const struct metric *m = &tallies->metrics[metric];
	struct tally tally = { value_of(&row[metric], m), 0, 0 };

	if (tally.value.kind == AMOUNT_MISSING)
		return tally;
	if (m->combine == COMBINE_NONE)
		return row[metric].variance == AMBIGUOUS ? (struct tally){ .support = 2 }
							 : (struct tally){ tally.value, 0, 1 };
	tally.variance = m->estimated ? row[metric].variance : 0;
	if (m->estimated && tallies->samples >= 0)
		tally.support =
			fmax(0, amount_as_real(value_of(&row[tallies->samples],
							&tallies->metrics[tallies->samples])));
	return tally;
}

void tallies_release(struct tallies *tallies)
{
	SET_RELEASE(tallies->entries);
	ARRAY_RELEASE(tallies->values);
}
