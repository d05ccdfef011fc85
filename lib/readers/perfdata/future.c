#include "readers/perfdata/future.h"

#include "alloc/alloc.h"
#include "readers/perfdata/mapping.h"

#include <sys/mman.h>

enum {
	RESIDENT_BYTES = 16 << 20, /* a multiple of any page size */
};

static struct inode_key key_of(struct span path, const struct file_identity *file)
{
	return (struct inode_key){ { hash_seeded(path, 0), file->device },
				   file->inode,
				   file->generation };
}

static void add_map(struct future *future, struct perf_record record, uint64_t time)
{
	struct mapping m;

	if (!mapping_decode(&m, record) || !m.file.inode)
		return;

	const struct inode_key key = key_of(m.name, &m.file);
	const bool is_new = !MAP_FIND(future->files, &key);
	struct times_mapped *times = MAP_ADD(future->files, &key);

	times->first = is_new || time < times->first ? time : times->first;
	times->last = time > times->last ? time : times->last;
}

static void add_exit(struct future *future, struct cursor c, uint64_t time)
{
	const uint32_t pid = (uint32_t)take_u64(&c), tid = take_u32(&c);
	struct process_end *end = MAP_ADD(future->ends, &pid);

	end->has_ended |= pid == tid;
	end->time = time > end->time ? time : end->time;
}

/* Gives back the pages that have been passed, and returns where those that are still held start. */
static const char *release_pages(const char *held, const char *at)
{
	held += -(uintptr_t)held % RESIDENT_BYTES;
	if (at - held < RESIDENT_BYTES)
		return held;
	madvise((void *)held, RESIDENT_BYTES, MADV_DONTNEED);
	return held + RESIDENT_BYTES;
}

static void find_newest(struct future *future)
{
	for (uint32_t i = 0; i < future->files.values.count; i++) {
		const struct path_key *path = &future->files.keys.items[i].path;
		const bool is_new = !MAP_FIND(future->newest, path);
		uint32_t *newest = MAP_ADD(future->newest, path);

		if (is_new ||
		    future->files.values.items[i].first > future->files.values.items[*newest].first)
			*newest = i;
	}
}

/* A damaged record ends this quietly; the reader reports it when it gets there. */
static void read_records(struct future *future, const struct perf_header *header)
{
	struct span rest = header->records;

	future->is_read = true;
	for (const char *held = rest.ptr; rest.len >= RECORD_HEADER_SIZE;
	     held = release_pages(held, rest.ptr)) {
		const struct perf_record record = { rest.ptr, 0 };

		if (record_size(record) < RECORD_HEADER_SIZE || record_size(record) > rest.len)
			break;
		rest = span_from(rest, record_size(record));
		record_prefetch_next(record, rest);
		if (record_type(record) == PERF_RECORD_MMAP2)
			add_map(future, record, event_list_time_of(&header->events, record));
		else if (record_type(record) == PERF_RECORD_EXIT)
			add_exit(future, record_body(record),
				 event_list_time_of(&header->events, record));
	}
	find_newest(future);
}

/* A map that perf lists for a running process has no generation. */
static bool is_other_file(const struct inode_key *a, const struct inode_key *b)
{
	return a->inode != b->inode ||
	       (a->generation && b->generation && a->generation != b->generation);
}

bool future_has_successor(struct future *future, const struct perf_header *header,
			  const struct file_identity *file)
{
	if (!future->is_read)
		read_records(future, header);

	const struct inode_key key = key_of(span_of(file->path), file);
	const struct times_mapped *own = MAP_FIND(future->files, &key);
	const uint32_t *newest = MAP_FIND(future->newest, &key.path);

	return own && newest && is_other_file(&key, &future->files.keys.items[*newest]) &&
	       future->files.values.items[*newest].first > own->last;
}

uint64_t future_exit(struct future *future, const struct perf_header *header, uint32_t pid)
{
	if (!future->is_read)
		read_records(future, header);

	const struct process_end *end = MAP_FIND(future->ends, &pid);

	return end && end->has_ended ? end->time : 0;
}

void future_release(struct future *future)
{
	MAP_RELEASE(future->files);
	MAP_RELEASE(future->newest);
	MAP_RELEASE(future->ends);
}
