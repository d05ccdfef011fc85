#include "readers/perfdata/read_ahead.h"

#include "readers/perfdata/format.h"

enum {
	STEP = 1 << 20,
	DISTANCE = 4 * STEP,
	PREFETCH_SIZE = 8 << 10, /* of a record: the usual copy of a stack */
};

/* Returns what follows the records that start in the first `size` bytes. */
static struct span look_at(struct span records, size_t size)
{
	for (const char *end = records.ptr + size; records.ptr < end;) {
		const struct perf_record record = { records.ptr, 0 };

		if (records.len < RECORD_HEADER_SIZE || record_size(record) < RECORD_HEADER_SIZE ||
		    record_size(record) > records.len)
			return span_from(records, size);
		records = span_from(records, record_size(record));
		record_prefetch_next(record, records);
		record_prefetch(record, PREFETCH_SIZE);
	}
	return records;
}

static void *run(void *argument)
{
	struct read_ahead *ahead = argument;
	struct span rest;

	pthread_mutex_lock(&ahead->lock);
	for (rest = ahead->unread; ahead->unread.len && rest.len;) {
		if (rest.len > ahead->unread.len) {
			rest = ahead->unread;
		} else if (ahead->unread.len - rest.len >= DISTANCE) {
			pthread_cond_wait(&ahead->moved, &ahead->lock);
		} else {
			pthread_mutex_unlock(&ahead->lock);
			rest = look_at(rest, span_head(rest, STEP).len);
			pthread_mutex_lock(&ahead->lock);
		}
	}
	pthread_mutex_unlock(&ahead->lock);
	return NULL;
}

void read_ahead_start(struct read_ahead *ahead, struct span records)
{
	*ahead = (struct read_ahead){ .due = records.ptr,
				      .lock = PTHREAD_MUTEX_INITIALIZER,
				      .moved = PTHREAD_COND_INITIALIZER,
				      .unread = records };
	ahead->running =
		records.len > STEP && pthread_create(&ahead->thread, NULL, run, ahead) == 0;
}

static void tell(struct read_ahead *ahead, struct span unread)
{
	pthread_mutex_lock(&ahead->lock);
	ahead->unread = unread;
	pthread_mutex_unlock(&ahead->lock);
	pthread_cond_signal(&ahead->moved);
}

void read_ahead_advance(struct read_ahead *ahead, struct span unread)
{
	if (ahead->running && unread.ptr >= ahead->due) {
		ahead->due = span_from(unread, STEP).ptr;
		tell(ahead, unread);
	}
}

void read_ahead_stop(struct read_ahead *ahead)
{
	if (ahead->running) {
		tell(ahead, SPAN(""));
		pthread_join(ahead->thread, NULL);
	}
	ahead->running = false;
}
