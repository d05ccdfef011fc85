#include "readers/perfdata/mapping.h"

#include <sys/mman.h>

enum {
	MMAP_ID_SIZE = 24,
};

/* The second kind of record has a build id, or else a device and an inode. */
static void take_mmap2_fields(struct mapping *m, struct cursor *c, uint16_t misc)
{
	const struct span id = wire_get_bytes(c, MMAP_ID_SIZE);

	take_u32(c); /* its protection */
	m->is_huge = take_u32(c) & MAP_HUGETLB;
	if (c->bad)
		return;
	if (misc & MISC_MMAP_BUILD_ID) {
		m->file.build_id = build_id_from_bytes(
			span_head(span_from(id, sizeof(uint32_t)), (uint8_t)id.ptr[0]));
	} else {
		m->file.device = load_u64(id.ptr);
		m->file.inode = load_u64(id.ptr + WORD_SIZE);
		m->file.generation = load_u32(id.ptr + WORD_SIZE + WORD_SIZE);
	}
}

bool mapping_decode(struct mapping *m, struct perf_record record)
{
	struct cursor c = record_body(record);

	*m = (struct mapping){ .file.pid = (uint32_t)take_u64(&c) };
	m->file.start = take_u64(&c);
	m->file.end = end_of_range(m->file.start, take_u64(&c));
	m->offset = take_u64(&c);
	if (record_type(record) == PERF_RECORD_MMAP2)
		take_mmap2_fields(m, &c, record_misc(record));
	m->name = take_name(&c);
	return !c.bad;
}
