#include "analysis/gate.h"

static bool add_finding(struct gate *gate, struct finding finding, enum concern concern)
{
	finding.concern = concern;
	*(concern == CONCERN_WORSE ? &gate->worse : &gate->doubtful) += 1;
	return ARRAY_PUSH(gate->findings, finding);
}

static bool check_matched(struct gate *gate, const struct report *report, struct finding at)
{
	const struct judgement j = judge_row(&report->judge, at.table, at.row, at.run, at.measure);

	return !j.over_threshold ||
	       add_finding(gate, at, j.verdict == VERDICT_WORSE ? CONCERN_WORSE : CONCERN_UNSURE);
}

static bool check_unmatched(struct gate *gate, const struct report *report, struct finding at)
{
	const double value = table_read(at.table, at.row, at.run, at.measure, false).moments.mean;
	const double total = table_column(at.table, at.run, at.measure)->total;

	if (table_read(at.table, at.row, 0, at.measure, false).moments.n || !(value > 0) ||
	    !(value / (total + value) >= report->judge.criteria.min_share))
		return true;
	return add_finding(gate, at, CONCERN_UNLISTED);
}

static bool check_column(struct gate *gate, const struct report *report, struct finding at)
{
	const struct table *t = at.table;
	const struct table_run *base = t->runs.items, *own = base + at.run;
	bool fine = check_matched(gate, report, at);

	gate->single_runs |= base->end - base->first == 1 && own->end - own->first == 1;
	for (at.row = 0; at.row < t->rows.count && fine; at.row++)
		fine = (at.row < t->matched ? check_matched : check_unmatched)(gate, report, at);
	return fine;
}

static int explain_nothing(const struct report *report, struct error *err)
{
	const char *cause = "no benchmark and event has two runs; give a baseline and another run";

	for (size_t i = 0; i < report->tables.count; i++) {
		const struct table *t = &report->tables.items[i];

		if (t->runs.count > 1)
			cause = t->matched == 0
					? "the runs have no row in common"
					: "the runs do not measure the same thing, or no row "
					  "with a value is above --min-share";
	}
	return error_set(err, "nothing to compare: %s", cause);
}

int gate_decide(struct gate *gate, const struct report *report, bool strict, struct error *err)
{
	*gate = (struct gate){ 0 };
	if (report->judge.tests == 0)
		return explain_nothing(report, err);
	for (size_t i = 0; i < report->tables.count; i++) {
		const struct table *t = &report->tables.items[i];

		gate->unpaired += t->runs.count < 2;
		for (size_t c = 0; c < t->columns.count; c++) {
			const struct finding at = { CONCERN_WORSE, t, TOTAL_ROW,
						    c / table_measures(t), c % table_measures(t) };

			if (t->columns.items[c].judged && !check_column(gate, report, at))
				return error_memory(err);
		}
	}
	gate->failed = gate->worse || (strict && gate->doubtful);
	return 0;
}

void gate_release(struct gate *gate)
{
	ARRAY_RELEASE(gate->findings);
}
