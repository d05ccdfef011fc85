#include "verdict/design.h"

#include "alloc/alloc.h"
#include "stream/event.h"

typedef ARRAY(struct design_repeat) repeat_list;

struct design_repeat design_repeat_of(const struct table *t, uint32_t repeat)
{
	const struct profile *profile = table_profile(t, repeat, 0);

	return (struct design_repeat){ t, repeat,
				       (uint32_t)(profile - table_aggregate(t)->profiles.items),
				       profile->execution.round };
}

/* Whether every round has exactly one repeat of each side. Both lists are in order of round. */
static bool rounds_pair_up(const repeat_list sides[SIDES])
{
	if (sides[BASELINE].count != sides[CANDIDATE].count || sides[BASELINE].count < 2)
		return false;
	for (size_t i = 0; i < sides[BASELINE].count; i++) {
		const uint64_t round = sides[BASELINE].items[i].round;

		if (!round || round != sides[CANDIDATE].items[i].round ||
		    (i > 0 && round == sides[BASELINE].items[i - 1].round))
			return false;
	}
	return true;
}

/* Takes the lists over. */
static void arrange(struct design *design, repeat_list sides[SIDES])
{
	design->repeats.count = 0;
	for (enum side side = 0; side < SIDES; side++)
		ARRAY_SORT_BY(sides[side], round);
	design->model = (struct noise_model){ { sides[BASELINE].count, sides[CANDIDATE].count },
					      .paired = rounds_pair_up(sides) };
	for (enum side side = 0; side < SIDES; side++) {
		for (size_t i = 0; i < sides[side].count; i++)
			ARRAY_PUSH(design->repeats, sides[side].items[i]);
		ARRAY_RELEASE(sides[side]);
	}
}

void design_of_column(struct design *design, const struct table *t, size_t run, size_t measure)
{
	const struct table_run *runs[SIDES] = { &t->runs.items[0], &t->runs.items[run] };
	repeat_list sides[SIDES] = { { 0 } };

	for (enum side side = 0; side < SIDES; side++)
		for (uint32_t repeat = runs[side]->first; repeat < runs[side]->end; repeat++)
			if (t->repeats.items[repeat].sources[measure].derivation != NOT_MEASURED)
				ARRAY_PUSH(sides[side], design_repeat_of(t, repeat));
	arrange(design, sides);
}

struct bench_tables bench_tables_at(const table_array *tables, const struct table *first)
{
	struct bench_tables bench = { first, first + 1 };

	while (bench.end < tables->items + tables->count && bench.end->bench == first->bench)
		bench.end++;
	return bench;
}

const struct table *bench_main_table(struct bench_tables bench)
{
	const struct table *main = bench.first;

	for (const struct table *t = bench.first; t < bench.end; t++)
		if (t->runs.count > main->runs.count ||
		    (t->runs.count == main->runs.count && table_is_waiting(main)))
			main = t;
	return main;
}

static void drop_duplicates(repeat_list *list)
{
	size_t kept = 0;

	ARRAY_SORT_BY(*list, profile);
	for (size_t i = 0; i < list->count; i++)
		if (kept == 0 || list->items[kept - 1].profile != list->items[i].profile)
			list->items[kept++] = list->items[i];
	list->count = kept;
}

void design_of_bench(struct design *design, struct bench_tables bench, const uint32_t runs[SIDES])
{
	repeat_list sides[SIDES] = { { 0 } };

	for (enum side side = 0; side < SIDES; side++) {
		for (const struct table *t = bench.first; t < bench.end; t++) {
			const struct optional_id run = table_find_run(t, runs[side]);

			if (!has_id(run))
				continue;
			for (uint32_t repeat = t->runs.items[id_of(run)].first;
			     repeat < t->runs.items[id_of(run)].end; repeat++)
				ARRAY_PUSH(sides[side], design_repeat_of(t, repeat));
		}
		drop_duplicates(&sides[side]);
	}
	arrange(design, sides);
}

void design_release(struct design *design)
{
	ARRAY_RELEASE(design->repeats);
}

double design_absent_value(struct design_repeat repeat, size_t measure)
{
	const struct repeat *series = &repeat.table->repeats.items[repeat.index];

	return series->complete && source_adds_up(&series->sources[measure]) ? 0 : NAN;
}
