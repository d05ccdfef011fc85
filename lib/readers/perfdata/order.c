#include "readers/perfdata/order.h"

#include "alloc/alloc.h"

enum {
	MAX_ROUND_RECORDS = 1 << 20,
	MAX_ROUND_COPIES = 256 << 20,
	PREFETCH_SIZE = 2048,
};

void order_add(struct order *order, uint64_t time, struct perf_record record, bool lasts)
{
	struct round *round = &order->current;
	struct timed_record entry = { time, record, round->copies.len };

	if (!lasts) {
		buffer_add(&round->copies, (struct span){ record.bytes, record_size(record) });
		entry.record.bytes = NULL;
	}
	ARRAY_PUSH(round->records, entry);
}

bool order_is_full(const struct order *order)
{
	return order->current.records.count >= MAX_ROUND_RECORDS ||
	       order->current.copies.len >= MAX_ROUND_COPIES;
}

static size_t end_of_run(const timed_record_array *records, size_t at)
{
	if (at == records->count)
		return at;
	while (++at < records->count && records->items[at - 1].time <= records->items[at].time)
		continue;
	return at;
}

/* Merges each run of records that are in order with the next. */
static void merge_runs(const timed_record_array *from, struct timed_record *to)
{
	for (size_t left = 0; left < from->count;) {
		const size_t middle = end_of_run(from, left), end = end_of_run(from, middle);

		for (size_t right = middle; left < middle || right < end;) {
			const bool takes_left =
				right == end || (left < middle &&
						 from->items[left].time <= from->items[right].time);

			*to++ = from->items[takes_left ? left++ : right++];
		}
		left = end;
	}
}

/* A round is one run for each CPU. Records of the same time must keep their order. */
static void sort_round(timed_record_array *records, timed_record_array *spare)
{
	while (end_of_run(records, 0) < records->count) {
		const timed_record_array unsorted = *records;

		ARRAY_RESERVE(*spare, unsorted.count);
		merge_runs(&unsorted, spare->items);
		*records = *spare;
		records->count = unsorted.count;
		*spare = unsorted;
	}
}

void order_end_round(struct order *order, bool is_last)
{
	timed_record_array *records = &order->current.records;

	sort_round(records, &order->spare);
	order->limit = is_last ? UINT64_MAX : order->newest;
	if (records->count && ARRAY_LAST(*records).time > order->newest)
		order->newest = ARRAY_LAST(*records).time;
}

static const struct timed_record *first_of(const struct round *round)
{
	return round->taken < round->records.count ? &round->records.items[round->taken] : NULL;
}

/* All of the previous round has been taken, so its memory serves the next. */
static void start_round(struct order *order)
{
	struct round next = order->previous;

	next.records.count = next.taken = next.copies.len = 0;
	order->previous = order->current;
	order->current = next;
}

static struct perf_record record_of(const struct round *round, const struct timed_record *entry)
{
	return (struct perf_record){ entry->record.bytes ? entry->record.bytes
							 : round->copies.bytes + entry->copy_at,
				     entry->record.position };
}

bool order_take(struct order *order, struct perf_record *record)
{
	const struct timed_record *older = first_of(&order->previous);
	const struct timed_record *newer = first_of(&order->current);
	const bool takes_older = older && (!newer || older->time <= newer->time);
	const struct timed_record *entry = takes_older ? older : newer;
	struct round *round = takes_older ? &order->previous : &order->current;

	if (!entry || entry->time > order->limit) {
		start_round(order);
		return false;
	}
	round->taken++;
	*record = record_of(round, entry);
	if (first_of(round))
		record_prefetch(record_of(round, first_of(round)), PREFETCH_SIZE);
	return true;
}

void order_release(struct order *order)
{
	ARRAY_RELEASE(order->previous.records);
	ARRAY_RELEASE(order->current.records);
	ARRAY_RELEASE(order->spare);
	buffer_release(&order->previous.copies);
	buffer_release(&order->current.copies);
}
