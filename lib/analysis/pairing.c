#include "analysis/pairing.h"

/* Numbers give the order of first appearance, except that the baseline is 0. */
struct seat {
	uint32_t bench, run;
	const struct repeat *repeat;
};

typedef ARRAY(struct seat) seat_array;

static int compare_numbers(uint32_t a, uint32_t b)
{
	return (a > b) - (a < b);
}

static int by_run(const void *left, const void *right)
{
	const struct seat *a = left, *b = right;

	return a->run != b->run ? compare_numbers(a->run, b->run)
				: (a->repeat > b->repeat) - (a->repeat < b->repeat);
}

static int by_bench(const void *left, const void *right)
{
	const struct seat *a = left, *b = right;

	return compare_numbers(a->bench, b->bench);
}

/* Repeats with no benchmark come first. */
static bool list_seats(seat_array *seats, const struct dataset *data)
{
	pair_set benches = { 0 }, runs = { 0 };
	bool fine = true;

	pair_set_add(&benches, 0, 0);
	pair_set_add(&runs, data->baseline, 0);
	for (size_t i = 0; i < data->repeats.count && fine; i++) {
		const struct repeat *repeat = &data->repeats.items[i];

		fine = ARRAY_PUSH(*seats,
				  (struct seat){ pair_set_add(&benches, repeat->bench, 0),
						 pair_set_add(&runs, repeat->run, 0), repeat });
	}
	fine = fine && !SET_FAILED(benches) && !SET_FAILED(runs);
	SET_RELEASE(benches);
	SET_RELEASE(runs);
	ARRAY_SORT(*seats, by_bench);
	return fine;
}

static bool has_events(const struct repeat *repeat)
{
	return repeat->events.count > 1 || (repeat->events.count && repeat->events.items[0].event);
}

/* Whether no run of the benchmark has more than one event. */
static bool events_pair_up(const seat_array *group)
{
	uint32_t event = 0;

	for (size_t i = 0; i < group->count; i++) {
		const struct repeat *repeat = group->items[i].repeat;

		if (i > 0 && group->items[i].run != group->items[i - 1].run)
			event = 0;
		if (!has_events(repeat))
			continue;
		if (repeat->events.count > 1 || (event && event != repeat->events.items[0].event))
			return false;
		event = repeat->events.items[0].event;
	}
	return true;
}

static bool add_member(struct table *t, const struct repeat *repeat, uint32_t position)
{
	const uint32_t member = (uint32_t)t->members.count;

	if ((!t->runs.count || ARRAY_LAST(t->runs).name != repeat->run) &&
	    !ARRAY_PUSH(t->runs, (struct table_run){ repeat->run, 0, member, member, true }))
		return false;

	struct table_run *run = &ARRAY_LAST(t->runs);

	run->end++;
	run->complete &= repeat->complete;
	if (has_events(repeat))
		run->event = repeat->events.items[position].event;
	return ARRAY_PUSH(t->members, (struct member){ repeat, position });
}

/* With `event` NULL, each repeat brings whichever it has. */
static bool add_table(table_array *tables, struct table table, const seat_array *group,
		      const uint32_t *event)
{
	table.event = event ? *event : 0;
	if (!ARRAY_PUSH(*tables, table))
		return false;
	for (size_t i = 0; i < group->count; i++) {
		const struct repeat *repeat = group->items[i].repeat;
		uint32_t position = 0;

		if (event && has_events(repeat)) {
			while (position < repeat->events.count &&
			       repeat->events.items[position].event != *event)
				position++;
			if (position == repeat->events.count)
				continue;
		}
		if (!add_member(&ARRAY_LAST(*tables), repeat, position))
			return false;
	}
	return true;
}

static bool add_bench(table_array *tables, struct table table, seat_array *group)
{
	pair_set events = { 0 };

	ARRAY_SORT(*group, by_run);
	if (events_pair_up(group))
		return add_table(tables, table, group, NULL);
	for (size_t i = 0; i < group->count; i++) {
		const struct repeat *repeat = group->items[i].repeat;

		for (size_t e = 0; e < repeat->events.count && has_events(repeat); e++)
			pair_set_add(&events, repeat->events.items[e].event, 0);
	}

	bool fine = !SET_FAILED(events);

	for (uint32_t e = 0; e < SET_COUNT(events) && fine; e++)
		fine = add_table(tables, table, group, &events.items[e].first);
	SET_RELEASE(events);
	return fine;
}

bool pairing_make_tables(table_array *tables, const struct dataset *data)
{
	seat_array seats = { 0 }, group = { 0 };
	bool fine = list_seats(&seats, data);
	size_t shared = 0, next;

	while (shared < seats.count && seats.items[shared].bench == 0)
		shared++;
	for (next = shared; fine && (next < seats.count || tables->count == 0);) {
		const uint32_t bench = next < seats.count ? seats.items[next].repeat->bench : 0;

		group.count = 0;
		for (size_t i = 0; i < shared && fine; i++)
			fine = ARRAY_PUSH(group, seats.items[i]);
		for (; next < seats.count && seats.items[next].repeat->bench == bench && fine;
		     next++)
			fine = ARRAY_PUSH(group, seats.items[next]);
		fine = fine &&
		       add_bench(tables, (struct table){ .data = data, .bench = bench }, &group);
	}
	ARRAY_RELEASE(seats);
	ARRAY_RELEASE(group);
	return fine;
}
