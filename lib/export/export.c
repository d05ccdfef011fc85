#include "export/export.h"

static int check_one_table(const struct report *report, struct error *err)
{
	const struct table *t = report->set.tables.items;

	if (report->set.tables.count == 1)
		return 0;
	if (t[0].bench != t[1].bench)
		return error_set(err,
				 "the benchmarks '%s' and '%s' do not add up; choose one with "
				 "filter-runs --bench",
				 table_name(t, t[0].bench).ptr, table_name(t, t[1].bench).ptr);
	return error_set(
		err,
		"run '%s' has the events '%s' and '%s', which do not add up; choose one with "
		"filter-runs --event",
		table_run_name(&t[1], 0), table_name(t, t[0].event).ptr,
		table_name(t, t[1].event).ptr);
}

static int check_metric(const struct table *t, size_t run, const char *wanted, struct error *err)
{
	const struct metric_source *source = table_column(t, run, 0)->source;

	if (!source || source->derivation != STORED)
		return error_set(err, "the records of run '%s' have no '%s'",
				 table_run_name(t, run), wanted);
	if (!source_adds_up(source))
		return error_set(err, "'%s' does not add up; choose another with --metric",
				 source->metric.name);
	return 0;
}

/* An address is of use only with its module's code ranges, and no partial run could match it. */
static bool can_use_addresses(const profile_array *profiles)
{
	bool any = false;

	for (size_t i = 0; i < profiles->count; i++) {
		if (!profiles->items[i].complete)
			return false;
		any |= profiles->items[i].code_ranges.count > 0;
	}
	return any;
}

int export_open(struct export_view *view, const struct export_job *job, key_set frame_keys,
		struct error *err)
{
	struct query query = { .has_keys = true,
			       .metrics = job->metric,
			       .baseline = job->baseline,
			       .defaults = METRICS_MAIN,
			       .frame_keys = frame_keys,
			       .addresses = frame_keys & KEY_BIT(KEY_SOURCE),
			       .unordered = true };

	key_list_add(&query.keys, KEY_STACK);
	*view = (struct export_view){ .aggregate.detail = query_detail(&query),
				      .rows = &view->report.set.keys };
	if (aggregate_read(&view->aggregate, job->paths, job->path_count, err) < 0)
		return -1;
	query.addresses &= can_use_addresses(&view->aggregate.profiles);
	if (report_build(&view->report, &view->aggregate, &query, NULL, err) < 0 ||
	    check_one_table(&view->report, err) < 0)
		return -1;
	view->t = view->report.set.tables.items;
	for (uint32_t name = 1; name < row_keys_name_limit(view->rows); name++)
		names_add(&view->names, table_name(view->t, name));
	if (table_measures(view->t) > 1)
		return error_set(err, "stacks have one weight; name one metric");
	for (size_t run = 0; run < view->t->runs.count; run++)
		if (check_metric(view->t, run, job->metric, err) < 0)
			return -1;
	return 0;
}

void export_close(struct export_view *view)
{
	names_release(&view->names);
	report_release(&view->report);
	aggregate_release(&view->aggregate);
}

struct amount export_weight(const struct export_view *view, size_t row, size_t run)
{
	const struct tally_stats stats = table_read(view->t, row, run, 0);

	return stats.present ? stats.value : (struct amount){ 0 };
}

bool export_settle(struct export_job *job, const struct export_view *view, struct amount *weights)
{
	bool present = false, unknown = false;

	for (size_t run = 0; run < view->t->runs.count; run++) {
		if (weights[run].kind != AMOUNT_MISSING)
			present = true;
		else if (view->t->runs.items[run].complete)
			weights[run] = amount_count(0);
		else
			unknown = true;
	}
	job->unmatched += present && unknown;
	return present && !unknown;
}
