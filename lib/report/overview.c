#include "report/overview.h"

#include "alloc/alloc.h"

struct overview_key {
	uint32_t run, baseline, event, measure;
	uint32_t is_rate; /* a throughput is not averaged with times */
};

struct overview_sums {
	size_t tables;
	struct moments log_ratios, means, misplaced;
};

typedef MAP(struct overview_key, struct overview_sums) overview_map;

static void add_if_known(struct moments *m, double x)
{
	if (isfinite(x))
		moments_add(m, x);
}

static double mean_if_known(const struct moments *m)
{
	return m->n ? m->mean : NAN;
}

static void add_to_overview(overview_array *overviews, overview_map *map, const struct table *t,
			    size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;
	const struct overview_key key = { t->runs.items[run].name, t->runs.items[0].name, t->event,
					  (uint32_t)measure,
					  source && source->metric.direction == LOWER_IS_WORSE };
	const struct agreement *agreement = &table_column(t, run, measure)->agreement;
	const struct tally_stats base = table_read(t, TOTAL_ROW, 0, measure);
	const struct tally_stats own = table_read(t, TOTAL_ROW, run, measure);
	struct overview_sums *sums = MAP_ADD(*map, &key);

	ARRAY_EXTEND(*overviews, map->values.count);

	struct overview *view = &overviews->items[map->last];
	const double max =
		sums->tables++ ? fmax(view->agreement.max, agreement->max) : agreement->max;

	add_if_known(&sums->log_ratios,
		     log1p(column_change(table_column(t, run, measure), &base, &own)));
	add_if_known(&sums->means, agreement->mean);
	add_if_known(&sums->misplaced, agreement->misplaced);
	*view = (struct overview){ key.run,
				   key.baseline,
				   key.event,
				   table_metric_name(t, run, measure),
				   table_metric_label(t, run, measure),
				   sums->log_ratios.n ? sums->log_ratios.n : sums->tables,
				   sums->log_ratios.n ? sums->tables - sums->log_ratios.n : 0,
				   expm1(mean_if_known(&sums->log_ratios)),
				   { mean_if_known(&sums->means), max,
				     mean_if_known(&sums->misplaced) } };
}

void overviews_find(overview_array *overviews, const struct table_set *set)
{
	overview_map map = { 0 };

	if (set->tables.items[0].bench == ARRAY_LAST(set->tables).bench)
		return;
	for (size_t i = 0; i < set->tables.count; i++) {
		const struct table *t = &set->tables.items[i];
		const size_t measures = table_measures(t);

		for (size_t c = measures; c < t->columns.count; c++)
			add_to_overview(overviews, &map, t, c / measures, c % measures);
	}
	MAP_RELEASE(map);
}
