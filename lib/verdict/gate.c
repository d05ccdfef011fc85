#include "verdict/gate.h"

#include "base/sort.h"

/* When a total got worse, an unsure row with this much of its rise is listed. */
static const double telling_share = 0.1;

/* Of a table's baseline, or of the baseline's tables. */
static const double most_unjudged = 0.2;

/* The part of a baseline that some partial run does not list, and its largest row. */
struct gap {
	double share;
	size_t rows, largest;
};

/* Where values do not add up, each row counts the same. */
static struct gap find_gap(const struct table *t, size_t measure)
{
	const bool adds_up = source_adds_up(table_column(t, 0, measure)->source);
	struct gap gap = { 0 };
	double total = 0, largest = 0;

	for (size_t row = 0; row < t->rows.count; row++) {
		const struct tally_stats base = table_read(t, row, 0, measure, false);
		const double weight = adds_up ? fabs(base.moments.mean) : base.present > 0;

		total += weight;
		if (table_is_shared(t, row, measure) || weight == 0)
			continue;
		gap.share += weight;
		gap.rows++;
		gap.largest = weight > largest ? row : gap.largest;
		largest = fmax(largest, weight);
	}
	gap.share = total > 0 ? gap.share / total : 0;
	return gap;
}

static void describe_table(struct buffer *out, const struct table *t)
{
	if (t->bench)
		buffer_printf(out, " of benchmark '%s'", table_name(t, t->bench).ptr);
	if (t->event)
		buffer_printf(out, " in event '%s'", table_name(t, t->event).ptr);
}

static void describe_measure(struct buffer *out, const struct table *t, size_t run)
{
	const struct metric_source *source = table_column(t, run, 0)->source;

	buffer_printf(out, "run '%s' has %s%s", table_run_name(t, run),
		      !source			   ? "nothing"
		      : source->unweighted	   ? "unweighted "
		      : source_is_relative(source) ? "estimated "
						   : "",
		      source ? source->metric.name : "");
	if (source && *source->metric.unit)
		buffer_printf(out, " (%s)", source->metric.unit);
	if (t->runs.items[run].spelling)
		buffer_printf(out, " of %s", table_name(t, t->runs.items[run].spelling).ptr);
}

/* Says why, if a run's best judged measure leaves too much out. */
static void check_run(struct buffer *why, const struct table *t, size_t run)
{
	struct gap least = { INFINITY, 0, 0 };

	for (size_t m = 0; m < table_measures(t) && least.share > most_unjudged; m++) {
		const struct gap gap = table_column(t, run, m)->judged ? find_gap(t, m) : least;

		least = gap.share < least.share ? gap : least;
	}
	if (isinf(least.share)) {
		buffer_add_string(why, "nothing to compare");
		describe_table(why, t);
		buffer_add_string(why, table_column(t, run, 0)->comparable
					       ? ": neither more nor less is worse, where "
					       : ": the runs do not measure the same thing: ");
		describe_measure(why, t, 0);
		buffer_add_string(why, ", and ");
		describe_measure(why, t, run);
	} else if (least.share > most_unjudged) {
		buffer_printf(
			why, "%s%.0f%% of the baseline",
			t->matched ? "" : "the runs have no row in common: ", 100 * least.share);
		describe_table(why, t);
		buffer_printf(
			why, " could not be judged, as not every run lists '%s'",
			error_excerpt(table_key_short_name(t, t->rows.items[least.largest].key))
				.text);
		if (least.rows > 1)
			buffer_printf(why, " and %zu more", least.rows - 1);
		buffer_add_string(why, "; match names with join-runs --alias, or use parse-table "
				       "--complete if what is absent cost nothing");
	}
}

static void check_unpaired(struct buffer *why, const struct report *report)
{
	const struct table *example = NULL;
	double tables = 0, alone = 0;

	for (size_t i = 0; i < report->set.tables.count; i++) {
		const struct table *t = &report->set.tables.items[i];

		if (t->runs.items[0].name != report->set.baseline)
			continue;
		tables++;
		alone += t->runs.count == 1;
		example = example || t->runs.count > 1 ? example : t;
	}
	if (!example || alone <= most_unjudged * tables)
		return;
	if (alone == tables) {
		buffer_add_string(why,
				  "nothing to compare: no benchmark and event has the baseline "
				  "and another run");
		return;
	}
	buffer_printf(why, "%.0f of the baseline's %.0f tables could not be judged, such as that",
		      alone, tables);
	describe_table(why, example);
	buffer_add_string(why, ", which no other run has; record them, or leave them out with "
			       "filter-runs");
}

/* A gate must not pass on what it did not compare. */
static int check_coverage(const struct report *report, struct error *err)
{
	struct buffer why = { 0 };

	check_unpaired(&why, report);
	for (size_t i = 0; i < report->set.tables.count; i++)
		for (size_t run = 1; run < report->set.tables.items[i].runs.count && !why.len;
		     run++)
			check_run(&why, &report->set.tables.items[i], run);
	if (!why.len && report->verdicts.count == 0)
		buffer_add_string(&why,
				  "nothing to compare: no row with a value is above --min-share");

	const int status = why.failed ? error_memory(err)
			   : why.len  ? error_set(err, "%s", buffer_string(&why))
				      : 0;

	buffer_release(&why);
	return status;
}

static bool add_finding(struct gate *gate, struct finding finding, enum concern concern)
{
	const bool counts = finding.row == TOTAL_ROW || !gate->rules.totals_only ||
			    finding.table->plan->keys.count == 0;

	finding.concern = concern;
	gate->counts[concern]++;
	gate->failed |= counts && (concern == CONCERN_WORSE ||
				   (concern != CONCERN_MOVED && gate->rules.strict));
	return ARRAY_TRY_PUSH(gate->findings, finding);
}

static double rise_of(struct finding at)
{
	return table_mean(at.table, at.row, at.run, at.measure) -
	       table_mean(at.table, at.row, 0, at.measure);
}

/* `telling` is the rise from which an unsure row explains the total's. */
static bool check_matched(struct gate *gate, const struct report *report, struct finding at,
			  double telling)
{
	const struct judgement j =
		verdicts_get(&report->verdicts, at.table, at.row, at.run, at.measure);

	if (!j.over_threshold)
		return true;
	if (j.verdict != VERDICT_UNSURE)
		return add_finding(gate, at,
				   j.verdict == VERDICT_WORSE ? CONCERN_WORSE : CONCERN_MOVED);
	return !(j.suspect || gate->rules.strict || fabs(rise_of(at)) >= telling) ||
	       add_finding(gate, at, CONCERN_UNSURE);
}

static bool check_unmatched(struct gate *gate, const struct report *report, struct finding at)
{
	const double value = table_mean(at.table, at.row, at.run, at.measure);
	const double total = table_column(at.table, at.run, at.measure)->total;

	if (table_read(at.table, at.row, 0, at.measure, false).moments.n || !(value > 0) ||
	    !(value / (total + value) >= report->verdicts.criteria.min_share))
		return true;
	return add_finding(gate, at, CONCERN_UNLISTED);
}

static bool check_column(struct gate *gate, const struct report *report, struct finding at)
{
	const struct table *t = at.table;
	const bool total_is_worse =
		verdicts_get(&report->verdicts, t, TOTAL_ROW, at.run, at.measure).verdict ==
		VERDICT_WORSE;
	const double telling = total_is_worse ? telling_share * fabs(rise_of(at)) : INFINITY;
	bool fine = check_matched(gate, report, at, INFINITY);

	gate->single_runs |= table_column(t, 0, at.measure)->repeats == 1 &&
			     table_column(t, at.run, at.measure)->repeats == 1;
	for (at.row = 0; at.row < t->rows.count && fine; at.row++)
		fine = at.row < t->matched ? check_matched(gate, report, at, telling)
					   : check_unmatched(gate, report, at);
	return fine;
}

int gate_decide(struct gate *gate, const struct report *report, struct gate_rules rules,
		struct error *err)
{
	bool totals = report->set.plan.keys.count == 0;

	*gate = (struct gate){ .rules = rules };
	if (check_coverage(report, err) < 0)
		return -1;
	for (size_t i = 0; i < report->set.tables.count; i++) {
		const struct table *t = &report->set.tables.items[i];

		gate->unpaired += t->runs.count < 2;
		for (size_t c = 0; c < t->columns.count; c++) {
			const struct finding at = { .table = t,
						    TOTAL_ROW,
						    c / table_measures(t),
						    c % table_measures(t),
						    i };

			totals |= verdicts_get(&report->verdicts, t, at.row, at.run, at.measure)
					  .verdict;
			if (t->columns.items[c].judged && !check_column(gate, report, at))
				return error_memory(err);
		}
	}
	if (rules.totals_only && !totals)
		return error_set(err, "nothing to compare: this metric has no total to fail on");
	if (gate_explain(gate, report, err) < 0)
		return -1;
	return ARRAY_TRY_SORT_BY(gate->findings, group) &&
			       ARRAY_TRY_SORT_BY(gate->findings, concern) &&
			       ARRAY_TRY_SORT_BY(gate->findings, table_index)
		       ? 0
		       : error_memory(err);
}

void gate_release(struct gate *gate)
{
	ARRAY_RELEASE(gate->findings);
}
