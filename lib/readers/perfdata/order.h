/*
 * Puts records in order of time. perf empties each CPU's buffer in turn, which is a round, so
 * nothing after a round is older than the newest record of the round before it. All zeros is empty.
 */
#ifndef READERS_PERFDATA_ORDER_H
#define READERS_PERFDATA_ORDER_H

#include "base/array.h"
#include "readers/perfdata/format.h"

struct timed_record {
	uint64_t time;
	struct perf_record record; /* without bytes if they were copied */
	size_t copy_at;
};

typedef ARRAY(struct timed_record) timed_record_array;

struct round {
	timed_record_array records;
	size_t taken;
	struct buffer copies;
};

struct order {
	struct round previous, current;
	timed_record_array spare;
	uint64_t limit, newest; /* records up to the limit may be taken */
};

/* Makes a copy unless the record lasts as long as the order. */
void order_add(struct order *order, uint64_t time, struct perf_record record, bool lasts);

/* Whether the round should be ended to keep memory bounded. Old recordings mark no rounds. */
bool order_is_full(const struct order *order);

/* Ends a round. Take all the records that are ready before adding more. */
void order_end_round(struct order *order, bool is_last);

/* The oldest record that is ready, if any. It lasts until the next call. */
MUST_CHECK bool order_take(struct order *order, struct perf_record *record);

void order_release(struct order *order);

#endif
