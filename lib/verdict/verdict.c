#include "verdict/verdict.h"
#include "table/callers.h"

#include "alloc/alloc.h"
#include "verdict/comparison.h"
#include "verdict/noise.h"

static struct judged_cell cell_at(const struct verdicts *v, const struct table *t, size_t row,
				  size_t run, size_t measure)
{
	return (struct judged_cell){ (uint32_t)(t - v->tables), table_row(t, row)->number,
				     (uint32_t)(run * table_measures(t) + measure) };
}

struct judgement verdicts_get(const struct verdicts *verdicts, const struct table *t, size_t row,
			      size_t run, size_t measure)
{
	const struct judged_cell cell = cell_at(verdicts, t, row, run, measure);
	const struct judgement *j = MAP_FIND(verdicts->cells, &cell);

	return j ? *j : NO_JUDGEMENT;
}

static void record(struct verdicts *v, struct judged_cell cell, struct judgement judgement)
{
	if (judgement.verdict == NO_VERDICT)
		return;
	*MAP_ADD(v->cells, &cell) = judgement;
	v->count++;
}

bool verdicts_are_due(const struct criteria *criteria, const profile_array *profiles)
{
	bool named = false, several = false;

	for (size_t i = 0; i < profiles->count; i++) {
		named |= profiles->items[i].named;
		several |= strcmp(profiles->items[i].run, profiles->items[0].run) != 0;
	}
	return several && (criteria->single_runs || (named && profiles->count > 2));
}

static bool states_errors(const struct table *t, size_t run)
{
	return table_profile(t, t->runs.items[run].first, 0)->benchmark.errors.count > 0;
}

/* Two estimates of calls are judged by their shares. */
static bool can_judge(const struct criteria *criteria, const struct table *t, size_t run,
		      size_t measure)
{
	const struct column *own = table_column(t, run, measure),
			    *base = table_column(t, 0, measure);

	return run > 0 && own->source && base->source &&
	       (own->comparable ||
		(source_is_relative(own->source) && source_is_relative(base->source))) &&
	       own->source->metric.direction != NEITHER_IS_WORSE &&
	       (criteria->single_runs || base->repeats + own->repeats > 2 ||
		(states_errors(t, 0) && states_errors(t, run)));
}

/* A cell that goes into a comparison. */
struct listed_cell {
	struct judged_cell at;
	bool tested;
};

struct cell_list {
	ARRAY(struct listed_cell) cells;
	size_t tested;
};

static void list_row(struct cell_list *list, const struct verdicts *v, const struct table *t,
		     size_t row, size_t measure)
{
	const double floor = v->criteria.min_share;
	const bool tested_in_base = table_reaches(t, row, 0, measure, floor);
	const bool listed_in_base = table_reaches(t, row, 0, measure, SOURCE_SHARE * floor);

	for (size_t run = 0; (run = table_next_run(t, row, run)) < t->runs.count;) {
		if (!table_column(t, run, measure)->judged ||
		    !(listed_in_base || table_reaches(t, row, run, measure, SOURCE_SHARE * floor)))
			continue;

		const bool tested = tested_in_base || table_reaches(t, row, run, measure, floor);

		ARRAY_PUSH(list->cells,
			   (struct listed_cell){ cell_at(v, t, row, run, measure), tested });
		list->tested += tested;
	}
}

/* A table without keys has one row, which is its total. */
static void list_cells(struct cell_list *list, const struct verdicts *v, struct table *t,
		       size_t measure)
{
	const double least_size = SOURCE_SHARE * v->criteria.min_share;
	const bool has_sizes = measure == 0 && table_column(t, 0, 0)->total > 0;
	bool any = false;

	for (size_t run = 0; run < t->runs.count; run++)
		any |= table_column(t, run, measure)->judged =
			can_judge(&v->criteria, t, run, measure);
	for (size_t row = 0; any && t->plan->keys.count && row < t->rows.count; row++)
		if (table_is_shared(t, row, measure) &&
		    !(has_sizes && t->rows.items[row].size < least_size))
			list_row(list, v, t, row, measure);
}

/* Waits are measured, not sampled. */
void verdicts_observe_row(observation_array *observations, const struct design *design, size_t row,
			  size_t measure)
{
	observations->count = 0;
	for (size_t i = 0; i < design->repeats.count; i++) {
		const struct design_repeat repeat = design->repeats.items[i];
		const struct tally tally = table_tally(repeat.table, row, repeat.index, measure);

		ARRAY_PUSH(*observations,
			   tally.value.kind == AMOUNT_MISSING
				   ? (struct observation){ design_absent_value(repeat, measure), 0 }
				   : (struct observation){
					     amount_as_real(tally.value),
					     table_is_waiting(repeat.table) ? 0 : tally.variance });
	}
}

typedef SET(struct row_key) row_key_set;

static uint32_t namesake_of(row_key_set *namesakes, struct row_key key)
{
	key.names[KEY_MODULE] = key.caller_module = 0;
	return key.names[KEY_SYMBOL] ? SET_ADD(*namesakes, &key) + 1 : 0;
}

struct cell_range {
	const struct listed_cell *first, *end;
};

static void fill_comparison(struct comparison *c, const struct verdicts *v, const struct table *t,
			    size_t measure, struct cell_range cells)
{
	row_key_set namesakes = { 0 };

	for (const struct listed_cell *cell = cells.first; cell < cells.end; cell++) {
		const uint32_t row = cell->at.row, key = t->rows.items[row].key;
		const struct compared_row compared = {
			key, table_set_code(t->set, key),
			namesake_of(&namesakes, *table_row_key(t, row)), cell->tested,
			.threshold = v->criteria.threshold +
				     noise_allowance_of_row(v->criteria.noise, t, row, measure)
		};

		verdicts_observe_row(&c->scratch, &c->design, row, measure);
		memcpy(comparison_add_row(c, compared), c->scratch.items,
		       c->scratch.count * sizeof *c->scratch.items);
	}
	SET_RELEASE(namesakes);
}

/* Dividing each repeat by its total turns estimated calls into shares. */
static void divide_by_totals(struct comparison *c, size_t measure)
{
	verdicts_observe_row(&c->scratch, &c->design, TOTAL_ROW, measure);
	for (size_t i = 0; i < c->scratch.count; i++)
		ARRAY_PUSH(c->drift.factors, c->scratch.items[i].value);
	c->drift.removed = true;
}

static bool cost_can_move(const struct table *t, const struct metric_source *source)
{
	return !plan_has(t->plan, KEY_TIME) && source_adds_up(source) &&
	       source->metric.direction == HIGHER_IS_WORSE;
}

/* The cells are all those of one column. */
static void judge_column(struct verdicts *v, struct cell_range cells)
{
	const struct table *t = &v->tables[cells.first->at.table];
	const size_t run = cells.first->at.column / table_measures(t);
	const size_t measure = cells.first->at.column % table_measures(t);
	struct column *column = table_column(t, run, measure);
	struct comparison c = { .baseline_total = table_column(t, 0, measure)->total,
				.calls = &t->set->calls,
				.runs = { t->runs.items[0].name, t->runs.items[run].name } };

	design_of_column(&c.design, t, run, measure);
	comparison_begin(&c, column->source, &v->criteria, &v->levels);
	fill_comparison(&c, v, t, measure, cells);
	if (source_is_relative(column->source))
		divide_by_totals(&c, measure);
	else
		comparison_find_drift(&c);
	comparison_judge_rows(&c);
	if (cost_can_move(t, column->source))
		comparison_find_moves(&c);
	for (size_t i = 0; i < c.rows.count; i++)
		record(v, cells.first[i].at, c.rows.items[i].judgement);
	column->scaled = c.drift.removed;
	comparison_release(&c);
}

static void judge_rows(struct verdicts *v, struct cell_list *list)
{
	ARRAY_SORT_BY(list->cells, at.column);
	ARRAY_SORT_BY(list->cells, at.table);
	for (size_t first = 0, end = 0; first < list->cells.count; first = end) {
		const struct listed_cell *cells = list->cells.items;

		while (end < list->cells.count && cells[end].at.table == cells[first].at.table &&
		       cells[end].at.column == cells[first].at.column)
			end++;
		judge_column(v, (struct cell_range){ cells + first, cells + end });
	}
}

static void record_totals(struct verdicts *v)
{
	for (size_t i = 0; i < v->totals.count; i++) {
		const struct run_total *total = &v->totals.items[i];
		const struct table *t = total->table;

		if (total->origin == TOTAL_OF_ROWS)
			record(v,
			       cell_at(v, t, t->plan->keys.count ? TOTAL_ROW : 0, total->run,
				       total->measure),
			       total->judgement);
		else
			v->count += total->judgement.verdict && total->origin == TOTAL_STATED;
	}
}

void verdicts_find(struct verdicts *verdicts, const struct criteria *criteria, table_array *tables)
{
	struct cell_list list = { 0 };

	*verdicts = (struct verdicts){ .criteria = *criteria, .tables = tables->items };
	for (size_t i = 0; i < tables->count; i++)
		for (size_t measure = 0; measure < table_measures(&tables->items[i]); measure++)
			list_cells(&list, verdicts, &tables->items[i], measure);
	totals_list(&verdicts->totals, tables, criteria);
	levels_init(&verdicts->levels, list.tested,
		    totals_count_tests(&verdicts->totals, criteria));
	totals_judge(&verdicts->totals, criteria, &verdicts->levels);
	record_totals(verdicts);
	judge_rows(verdicts, &list);
	ARRAY_RELEASE(list.cells);
}

void verdicts_release(struct verdicts *verdicts)
{
	ARRAY_RELEASE(verdicts->totals);
	MAP_RELEASE(verdicts->cells);
}
