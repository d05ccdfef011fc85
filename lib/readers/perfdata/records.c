#include "readers/perfdata/records.h"

#include "alloc/alloc.h"

#include <inttypes.h>

enum {
	UNPACK_SIZE = 256 << 10,
};

int records_locate(const struct records *records, uint64_t position, struct error *err)
{
	return error_at(err, records->source.in->name, 0, "byte %" PRIu64 ": %s", position,
			err->text);
}

static int fail_at(const struct records *records, uint64_t position, const char *message,
		   struct error *err)
{
	error_format(err, "%s", message);
	return records_locate(records, position, err);
}

/* Takes a record off the front of some bytes. RECORDS_END means that they hold no whole one. */
static enum records_status take_record(const struct records *records, struct span *bytes,
				       struct perf_record *record, struct error *err)
{
	record->bytes = bytes->ptr;
	if (bytes->len < RECORD_HEADER_SIZE || bytes->len < record_size(*record))
		return RECORDS_END;
	if (record_size(*record) < RECORD_HEADER_SIZE || record_type(*record) == 0 ||
	    record_type(*record) > UINT8_MAX)
		return fail_at(records, record->position, "expected a record; the file is damaged",
			       err);
	*bytes = span_from(*bytes, record_size(*record));
	record_prefetch_next(*record, *bytes);
	return RECORDS_READ;
}

static enum records_status next_stored(struct records *records, struct perf_record *record,
				       struct error *err)
{
	struct source *source = &records->source;

	record->position = source->position - source->unread.len;
	while (!source_is_at_next(source)) {
		const enum records_status status =
			take_record(records, &source->unread, record, err);

		if (status != RECORDS_END)
			return status;

		const ssize_t n = source_read_more(source, err);

		if (n == 0 && source->unread.len)
			return fail_at(records, record->position, "the last record is cut short",
				       err);
		if (n <= 0)
			return n < 0 ? RECORDS_FAILED : RECORDS_END;
	}
	return RECORDS_END;
}

static int unpack_more(struct records *records, struct error *err)
{
	struct buffer *unpacked = &records->unpacked;

	buffer_consume(unpacked, records->unpacked_used);
	records->unpacked_used = 0;
	must(buffer_reserve(unpacked, UNPACK_SIZE));

	ZSTD_outBuffer out = { unpacked->bytes + unpacked->len, UNPACK_SIZE, 0 };

	if (ZSTD_isError(ZSTD_decompressStream(records->zstd, &out, &records->packed)))
		return fail_at(records, records->packed_at, "damaged compressed data", err);
	unpacked->len += out.pos;
	records->unpacking = records->packed.pos < records->packed.size || out.pos == out.size;
	return 0;
}

/* All compressed records are one zstd stream, and a record may begin in one and end in the next. */
static enum records_status next_unpacked(struct records *records, struct perf_record *record,
					 struct error *err)
{
	record->position = records->packed_at;
	for (;;) {
		struct span bytes =
			span_from(buffer_span(&records->unpacked), records->unpacked_used);
		const enum records_status status = take_record(records, &bytes, record, err);

		records->unpacked_used = records->unpacked.len - bytes.len;
		if (status != RECORDS_END || !records->unpacking)
			return status;
		if (unpack_more(records, err) < 0)
			return RECORDS_FAILED;
	}
}

static int start_unpacking(struct records *records, struct perf_record record, struct error *err)
{
	struct cursor c = record_body(record);
	const uint64_t size =
		record_type(record) == RECORD_COMPRESSED2 ? take_u64(&c) : (uint64_t)(c.end - c.at);
	const struct span packed = wire_get_bytes(&c, size);

	if (c.bad)
		return fail_at(records, record.position, "damaged compressed data", err);
	if (!records->zstd && !(records->zstd = ZSTD_createDStream()))
		out_of_memory();
	records->packed = (ZSTD_inBuffer){ packed.ptr, packed.len, 0 };
	records->packed_at = record.position;
	records->unpacking = packed.len > 0;
	return 0;
}

/* The formats of tracepoints follow their record, and are not counted in its size. */
static int skip_tracing_data(struct records *records, struct perf_record record, struct error *err)
{
	struct source *source = &records->source;
	struct cursor c = record_body(record);
	size_t left = take_u32(&c);

	while (left > source->unread.len) {
		left -= source->unread.len;
		source->unread.len = 0;

		const ssize_t n = source_read_more(source, err);

		if (n <= 0)
			return n < 0 ? -1
				     : fail_at(records, record.position,
					       "the last record is cut short", err);
	}
	source->unread = span_from(source->unread, left);
	return 0;
}

enum records_status records_next(struct records *records, struct perf_record *record,
				 struct error *err)
{
	for (;;) {
		enum records_status status =
			records->zstd ? next_unpacked(records, record, err) : RECORDS_END;

		if (status != RECORDS_END)
			return status;
		status = next_stored(records, record, err);
		if (status == RECORDS_END && records->unpacked_used < records->unpacked.len)
			return fail_at(records, records->packed_at, "the last record is cut short",
				       err);
		if (status != RECORDS_READ)
			return status;

		const uint32_t type = record_type(*record);

		source_touch(&records->source, record_size(*record));
		if (type != RECORD_COMPRESSED && type != RECORD_COMPRESSED2 &&
		    type != RECORD_TRACING_DATA)
			return RECORDS_READ;
		if ((type == RECORD_TRACING_DATA ? skip_tracing_data
						 : start_unpacking)(records, *record, err) < 0)
			return RECORDS_FAILED;
	}
}

void records_end(struct records *records)
{
	ZSTD_freeDStream(records->zstd);
	records->zstd = NULL;
	buffer_release(&records->unpacked);
	records->unpacked_used = 0;
}
