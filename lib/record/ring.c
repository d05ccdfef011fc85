#include "record/ring.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

bool ring_map(struct ring *ring, int event_fd, size_t size)
{
	void *mapping =
		mmap(NULL, page_size() + size, PROT_READ | PROT_WRITE, MAP_SHARED, event_fd, 0);

	if (mapping == MAP_FAILED)
		return false;
	*ring = (struct ring){ mapping, (const char *)mapping + page_size(), size, 0, 0 };
	return true;
}

void ring_unmap(struct ring *ring)
{
	munmap(ring->control, page_size() + ring->size);
}

void ring_begin(struct ring *ring)
{
	ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

bool ring_next(struct ring *ring, struct buffer *scratch, struct perf_record *record)
{
	if (ring->tail == ring->head) {
		__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
		return false;
	}

	const size_t offset = ring->tail & (ring->size - 1), room = ring->size - offset;

	*record = (struct perf_record){ ring->data + offset, 0 };

	const size_t size = record_size(*record);

	if (size > room) {
		scratch->len = 0;
		buffer_add(scratch, (struct span){ record->bytes, room });
		buffer_add(scratch, (struct span){ ring->data, size - room });
		record->bytes = scratch->bytes;
	}
	ring->tail += size;
	return true;
}
