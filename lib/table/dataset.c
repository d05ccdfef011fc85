#include "table/dataset.h"

#include "alloc/alloc.h"
#include "stream/runs.h"

enum {
	MAX_INTERVALS = 1000000,
};

struct filler {
	struct dataset *data;
	struct series_builder builder;
};

/* Takes the calls that were noted since the last change of run. */
static bool take_calls(struct dataset *data, pair_set *calls)
{
	bool fine = true;

	for (uint32_t i = 0; i < SET_COUNT(*calls) && fine; i++) {
		const uint32_t run = ARRAY_LAST(data->series).run;
		const struct id_pair call = calls->items[i];

		fine = ARRAY_TRY_PUSH(data->calls,
				      (struct call){ run, call.first, call.second, true }) &&
		       ARRAY_TRY_PUSH(data->calls,
				      (struct call){ run, call.second, call.first, false });
	}
	SET_RELEASE(*calls);
	return fine;
}

static int add_series(void *filler, struct series_input *input)
{
	struct dataset *data = ((struct filler *)filler)->data;
	struct series_builder *b = &((struct filler *)filler)->builder;

	if ((data->series.count && ARRAY_LAST(data->series).run != input->series.run &&
	     !take_calls(data, &b->calls)) ||
	    !ARRAY_TRY_PUSH(data->series, input->series))
		return error_memory(b->err);
	if (series_begin(b, &ARRAY_LAST(data->series)) < 0 || series_add(b, input->refs) < 0)
		return -1;
	for (size_t i = 0; i < input->profiles.count; i++)
		ARRAY_PUSH(ARRAY_LAST(data->series).profiles, input->profiles.items[i]);
	for (size_t i = 0; i < input->spellings.count; i++)
		pair_set_add(&ARRAY_LAST(data->series).events, input->spellings.items[i].first,
			     input->spellings.items[i].second);
	return series_add_idle(b, input);
}

static bool index_calls(struct dataset *data)
{
	while (data->codes.count < SET_COUNT(data->rows.keys)) {
		const uint32_t code = row_map_code(&data->rows, (uint32_t)data->codes.count);

		if (!ARRAY_TRY_PUSH(data->codes, code))
			return false;
	}
	return !row_map_failed(&data->rows) && ARRAY_TRY_SORT_BY(data->calls, other) &&
	       ARRAY_TRY_SORT_BY(data->calls, code) && ARRAY_TRY_SORT_BY(data->calls, run);
}

int dataset_build(struct dataset *data, struct aggregate *agg, const struct plan *plan,
		  struct error *err)
{
	struct filler f = { data, { &data->rows, err, .notes_calls = plan->needs_calls } };

	*data = (struct dataset){ plan,
				  &agg->names,
				  { .agg = agg, .plan = plan },
				  .baseline = names_add(&agg->names,
							span_of(runs_baseline(&agg->profiles))) };
	if (plan_has(plan, KEY_TIME) && agg->duration / aggregate_step(agg) > MAX_INTERVALS)
		return error_set(err,
				 "more intervals than the limit of 1,000,000; lengthen --step");

	int status = series_visit(agg, plan->keys.set, add_series, &f, err);

	if (status == 0 && plan->needs_calls &&
	    !(take_calls(data, &f.builder.calls) && index_calls(data)))
		status = error_memory(err);
	series_builder_release(&f.builder);
	return status;
}

void dataset_release(struct dataset *data)
{
	for (size_t i = 0; i < data->series.count; i++)
		series_release(&data->series.items[i]);
	ARRAY_RELEASE(data->series);
	ARRAY_RELEASE(data->calls);
	ARRAY_RELEASE(data->codes);
	row_map_release(&data->rows);
}

static int by_code(const void *left, const void *right)
{
	const struct call *a = left, *b = right;

	return a->run != b->run ? COMPARE(a->run, b->run) : COMPARE(a->code, b->code);
}

struct call_range dataset_calls(const struct dataset *data, uint32_t run, uint32_t code)
{
	const struct call own = { .run = run, .code = code },
			  next = { .run = run, .code = code + 1 };

	if (data->calls.count == 0)
		return (struct call_range){ NULL, NULL };
	return (struct call_range){
		data->calls.items + ARRAY_LOWER_BOUND(data->calls, &own, by_code),
		data->calls.items + ARRAY_LOWER_BOUND(data->calls, &next, by_code)
	};
}
