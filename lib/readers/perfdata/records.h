/* A recording's records as they were written, with the compression of "perf record -z" undone. */
#ifndef READERS_PERFDATA_RECORDS_H
#define READERS_PERFDATA_RECORDS_H

#include "readers/perfdata/source.h"

#include <zstd.h>

struct records {
	struct source source;
	ZSTD_DStream *zstd;
	ZSTD_inBuffer packed; /* what is left of the last compressed record */
	uint64_t packed_at;
	bool unpacking; /* more may come out of that */
	struct buffer unpacked;
	size_t unpacked_used;
};

enum records_status {
	RECORDS_FAILED = -1,
	RECORDS_END,
	RECORDS_READ,
};

/* Whether records last until the end, rather than until the next is read. */
static inline bool records_last(const struct records *records)
{
	return source_is_mapped(&records->source) && !records->zstd;
}

/* Open `source` first. */
MUST_CHECK enum records_status records_next(struct records *records, struct perf_record *record,
					    struct error *err);

/* Puts the input's name and a position before a message. Returns -1. */
int records_locate(const struct records *records, uint64_t position, struct error *err);

/* Frees what one recording needed. The source stays open. */
void records_end(struct records *records);

#endif
