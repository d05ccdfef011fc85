/*
 * What perf's file format adds to <linux/perf_event.h>, or has added lately, and a reader of its
 * fields. The format is described in the kernel's tools/perf/Documentation.
 */
#ifndef READERS_PERFDATA_FORMAT_H
#define READERS_PERFDATA_FORMAT_H

#include "base/bytes.h"
#include "stream/wire.h"

#include <linux/perf_event.h>

enum {
	WORD_SIZE = 8,
	RECORD_HEADER_SIZE = 8,
	CACHE_LINE = 64,
	LOOK_AHEAD = 8, /* records */
};

enum record_type {
	RECORD_KSYMBOL = 17,
	RECORD_CALLCHAIN_DEFERRED = 22,
	/* From here on they are written by perf and not by the kernel, and have no time. */
	RECORD_ATTR = 64,
	RECORD_EVENT_TYPE = 65,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE_INFO = 70,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

/* What each of these means depends on the type of record. */
enum record_flag {
	MISC_FORK_EXEC = 1 << 13,
	MISC_MMAP_BUILD_ID = 1 << 14,
	MISC_BUILD_ID_SIZE = 1 << 15,
	MISC_LOST_SAMPLES_BPF = 1 << 15,
};

/* A whole record. It lasts as its source says. */
struct perf_record {
	const char *bytes;
	uint64_t position; /* in the input, for messages */
};

static inline uint32_t record_type(struct perf_record record)
{
	return load_u32(record.bytes);
}

static inline uint16_t record_misc(struct perf_record record)
{
	return load_u16(record.bytes + offsetof(struct perf_event_header, misc));
}

static inline uint16_t record_size(struct perf_record record)
{
	return load_u16(record.bytes + offsetof(struct perf_event_header, size));
}

static inline unsigned record_cpumode(struct perf_record record)
{
	return record_misc(record) & PERF_RECORD_MISC_CPUMODE_MASK;
}

/*
 * Unwinding would otherwise wait for memory at each frame. A sample ends in its stack's size.
 * Without always_inline, gcc finds that these functions have no effect and drops them.
 */
__attribute__((always_inline)) static inline void record_prefetch(struct perf_record record,
								  size_t size)
{
	for (size_t at = 0; at < record_size(record) && at < size; at += CACHE_LINE)
		__builtin_prefetch(record.bytes + at);
	__builtin_prefetch(record.bytes + record_size(record) - WORD_SIZE - WORD_SIZE);
}

/* Only a record's size tells where the next starts, but most are alike in that. */
__attribute__((always_inline)) static inline void record_prefetch_next(struct perf_record record,
								       struct span later)
{
	__builtin_prefetch(span_from(later, (size_t)LOOK_AHEAD * record_size(record)).ptr);
}

static inline struct cursor record_body(struct perf_record record)
{
	return (struct cursor){ record.bytes + RECORD_HEADER_SIZE,
				record.bytes + record_size(record), false };
}

static inline uint64_t take_u64(struct cursor *c)
{
	return wire_get_fixed(c, sizeof(uint64_t));
}

static inline uint32_t take_u32(struct cursor *c)
{
	return (uint32_t)wire_get_fixed(c, sizeof(uint32_t));
}

/* So many items of a size that is not 0. */
static inline struct span take_array(struct cursor *c, uint64_t count, uint64_t size)
{
	return wire_get_bytes(c, count <= UINT32_MAX ? count * size : UINT64_MAX);
}

/* What precedes the first NUL. */
static inline struct span up_to_nul(struct span text)
{
	return span_split(&text, '\0');
}

/* The name that ends a record's own fields. */
static inline struct span take_name(struct cursor *c)
{
	return up_to_nul(wire_get_bytes(c, (uint64_t)(c->end - c->at)));
}

#endif
