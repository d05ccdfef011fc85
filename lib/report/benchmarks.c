#include "report/benchmarks.h"

#include "alloc/alloc.h"

const char *benchmark_failure(const struct table *t, size_t run)
{
	for (size_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++)
		if (*table_profile(t, i, 0)->benchmark.failure)
			return table_profile(t, i, 0)->benchmark.failure;
	return NULL;
}

/* That of the first run with a value. A benchmark that failed in every run has only a stand-in. */
static const struct metric_source *source_of(const struct table *t, size_t measure)
{
	for (size_t run = 0; run < t->runs.count; run++)
		if (table_column(t, run, measure)->source &&
		    table_read(t, benchmark_row(t), run, measure).present)
			return table_column(t, run, measure)->source;
	return NULL;
}

/* Metrics are one if they have the same name, and units that convert. */
static void add_line(struct benchmark_lists *all, struct names *metrics, struct benchmark_line line)
{
	const struct metric_source *source = source_of(line.table, line.measure);

	if (!source)
		return;

	const size_t number =
		names_format(metrics, "%s\n%d%s", source->metric.name, (int)source->unit.dimension,
			     source->unit.dimension ? "" : source->metric.unit);

	if (number > all->lists.count)
		ARRAY_PUSH(all->lists, (struct benchmark_list){ .source = source });
	ARRAY_PUSH(all->lists.items[number - 1].lines, line);
}

/* Fills `logs` with the logarithm of each run's value. False unless each run has one. */
static bool take_logarithms(const struct benchmark_lists *all, const struct benchmark_list *list,
			    struct benchmark_line line, double *logs)
{
	const struct table *t = line.table;

	if (t->runs.count < SET_COUNT(all->runs))
		return false;
	for (size_t run = 0; run < t->runs.count; run++) {
		const struct column *column = table_column(t, run, line.measure);
		const double value = table_mean(t, benchmark_row(t), run, line.measure);

		if (!column->source || (run && !column->comparable) || !(value > 0) ||
		    benchmark_failure(t, run))
			return false;
		logs[SET_FIND(all->runs, &t->runs.items[run].name)] =
			log(value) + log(column->source->unit.factor / list->source->unit.factor);
	}
	return true;
}

static void find_geomeans(const struct benchmark_lists *all, struct benchmark_list *list)
{
	const size_t runs = SET_COUNT(all->runs);
	double *logs = xcalloc(runs, sizeof *logs);

	ARRAY_EXTEND(list->geomeans, runs);
	for (size_t i = 0; i < list->lines.count; i++) {
		if (!take_logarithms(all, list, list->lines.items[i], logs))
			continue;
		list->averaged++;
		for (size_t run = 0; run < runs; run++)
			list->geomeans.items[run] += logs[run];
	}
	for (size_t run = 0; run < runs; run++)
		list->geomeans.items[run] = exp(list->geomeans.items[run] / (double)list->averaged);
	free(logs);
}

void benchmark_lists_build(struct benchmark_lists *all, const struct table_set *set)
{
	struct names metrics = { 0 };

	SET_ADD(all->runs, &set->baseline);
	for (const struct table *t = set->tables.items; t < set->tables.items + set->tables.count;
	     t++) {
		if (!table_is_benchmark(t))
			continue;
		for (size_t run = 0; run < t->runs.count; run++)
			SET_ADD(all->runs, &t->runs.items[run].name);
		for (size_t measure = 0; measure < table_measures(t); measure++)
			if (!t->plan->measures.items[measure].inclusive) /* as in a call tree */
				add_line(all, &metrics, (struct benchmark_line){ t, measure });
	}
	for (size_t i = 0; i < all->lists.count; i++)
		find_geomeans(all, &all->lists.items[i]);
	names_release(&metrics);
}

void benchmark_lists_release(struct benchmark_lists *all)
{
	for (size_t i = 0; i < all->lists.count; i++) {
		ARRAY_RELEASE(all->lists.items[i].lines);
		ARRAY_RELEASE(all->lists.items[i].geomeans);
	}
	ARRAY_RELEASE(all->lists);
	SET_RELEASE(all->runs);
}

struct stated_repeats benchmark_stated_repeats(const struct table *t, size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;
	const struct table_run *own = &t->runs.items[run];
	const struct profile *profile = table_profile(t, own->first, 0);

	for (size_t i = 0;
	     i < profile->benchmark.errors.count && source && own->end == own->first + 1; i++) {
		const struct stated_error *error = &profile->benchmark.errors.items[i];
		const struct metric *metric = &profile->metrics.items[error->metric];

		if (strcmp(metric->name, source->metric.name) == 0)
			return (struct stated_repeats){
				error->measurements,
				error->standard_error * sqrt((double)error->measurements) *
					unit_find(span_of(metric->unit)).factor /
					source->unit.factor
			};
	}
	return (struct stated_repeats){ 0 };
}
