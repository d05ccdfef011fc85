#include "table/grouping.h"

#include "alloc/alloc.h"
#include "stream/event.h"

enum grouping {
	BY_BENCH,
	BY_EVENT,
	BY_RUN,
	GROUPINGS,
};

/* A repeat. Its names are numbered from 1 as they first appear; 0 goes with any other number. */
struct numbered_repeat {
	uint32_t numbers[GROUPINGS];
	uint32_t repeat;
};

typedef ARRAY(struct numbered_repeat) repeat_list;

/* An unnamed event goes with any other, unless its profiles have further events. */
static void number_repeats(repeat_list *list, const struct table_set *set)
{
	const struct repeat *first = set->repeats.items, *end = first + set->repeats.count;
	pair_set names = { 0 };

	for (const struct repeat *r = first; r < end; r++) {
		const bool alone = (r == first || r[-1].first_profile != r->first_profile) &&
				   (r + 1 == end || r[1].first_profile != r->first_profile);
		struct numbered_repeat item = { .repeat = r->number };

		if (r->bench)
			item.numbers[BY_BENCH] = pair_set_add(&names, BY_BENCH, r->bench) + 1;
		if (r->event || !alone)
			item.numbers[BY_EVENT] = pair_set_add(&names, BY_EVENT, r->event) + 1;
		item.numbers[BY_RUN] = pair_set_add(&names, BY_RUN, r->run_name) + 1;
		ARRAY_PUSH(*list, item);
	}
	SET_RELEASE(names);
}

/* Whether no run of a group, which is in order of run, has more than one event. */
static bool events_pair_up(const repeat_list *group)
{
	uint32_t event = 0;

	for (size_t i = 0; i < group->count; i++) {
		if (i > 0 && group->items[i].numbers[BY_RUN] != group->items[i - 1].numbers[BY_RUN])
			event = 0;
		if (event && group->items[i].numbers[BY_EVENT] &&
		    event != group->items[i].numbers[BY_EVENT])
			return false;
		event = event ? event : group->items[i].numbers[BY_EVENT];
	}
	return true;
}

/*
 * The list is sorted by one of its numbers. Takes the items from *next on that share that number,
 * and all that have 0 for it, and puts them in order of run.
 */
static void take_group(repeat_list *group, const repeat_list *list, enum grouping by, size_t *next)
{
	const struct numbered_repeat *all = list->items;
	size_t i = 0;

	for (group->count = 0; i < list->count && !all[i].numbers[by]; i++)
		ARRAY_PUSH(*group, all[i]);
	i = i > *next ? i : *next;
	for (*next = i; *next < list->count && all[*next].numbers[by] == all[i].numbers[by];
	     ++*next)
		ARRAY_PUSH(*group, all[*next]);
	ARRAY_SORT_BY(*group, repeat);
	ARRAY_SORT_BY(*group, numbers[BY_RUN]);
}

static void add_group(table_groups *groups, const struct table_set *set, uint32_t bench,
		      const repeat_list *list, enum grouping by)
{
	struct table_group group = { .bench = bench };

	for (size_t i = 0; i < list->count; i++) {
		if (by == BY_EVENT && !group.event)
			group.event = set->repeats.items[list->items[i].repeat].spelling;
		ARRAY_PUSH(group.repeats, list->items[i].repeat);
	}
	ARRAY_PUSH(*groups, group);
}

/* Repeats whose events pair up share a table, which names its event only if `by` is BY_EVENT. */
static void add_events(table_groups *groups, const struct table_set *set, uint32_t bench,
		       repeat_list *list, enum grouping by)
{
	repeat_list of_event = { 0 };

	if (list->count && events_pair_up(list)) {
		add_group(groups, set, bench, list, by);
		return;
	}
	ARRAY_SORT_BY(*list, numbers[BY_EVENT]);
	for (size_t next = 0; next < list->count;) {
		take_group(&of_event, list, BY_EVENT, &next);
		add_group(groups, set, bench, &of_event, BY_EVENT);
	}
	ARRAY_RELEASE(of_event);
}

static void add_bench(table_groups *groups, const struct table_set *set, const repeat_list *list)
{
	repeat_list work = { 0 }, waiting = { 0 };
	uint32_t bench = 0;

	for (size_t i = 0; i < list->count; i++) {
		const struct repeat *repeat = &set->repeats.items[list->items[i].repeat];

		bench = bench ? bench : repeat->bench;
		if (event_is_off_cpu(table_set_name(set, repeat->spelling)))
			ARRAY_PUSH(waiting, list->items[i]);
		else
			ARRAY_PUSH(work, list->items[i]);
	}
	add_events(groups, set, bench, &work, waiting.count ? BY_EVENT : BY_BENCH);
	add_events(groups, set, bench, &waiting, BY_EVENT);
	ARRAY_RELEASE(work);
	ARRAY_RELEASE(waiting);
}

void table_groups_find(table_groups *groups, const struct table_set *set)
{
	repeat_list all = { 0 }, of_bench = { 0 };

	number_repeats(&all, set);
	ARRAY_SORT_BY(all, numbers[BY_BENCH]);
	for (size_t next = 0; next < all.count;) {
		take_group(&of_bench, &all, BY_BENCH, &next);
		add_bench(groups, set, &of_bench);
	}
	ARRAY_RELEASE(all);
	ARRAY_RELEASE(of_bench);
}

void table_groups_release(table_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++)
		ARRAY_RELEASE(groups->items[i].repeats);
	ARRAY_RELEASE(*groups);
}
