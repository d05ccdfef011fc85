#include "stream/describe.h"

#include "stream/wire.h"

enum profile_flag {
	PROFILE_COMPLETE = 1,
	PROFILE_NAMED = 2,
	PROFILE_BASELINE = 4,
	PROFILE_CONTINUES = 8,
	PROFILE_FLAG_LIMIT = 16,
};

enum metric_flag {
	METRIC_REAL = 1,
	METRIC_ESTIMATED = 2,
	METRIC_FLAG_LIMIT = 4,
};

enum {
	MAX_FILE_LIST_SIZE = 1 << 20, /* so that a trailer with three lists fits in a block */
};

static void encode_metric(struct buffer *out, const struct metric *metric)
{
	wire_put_string(out, span_of(metric->name));
	wire_put_string(out, span_of(metric->unit));
	wire_put_varint(out, metric->combine);
	wire_put_varint(out, metric->direction);
	wire_put_varint(out, (metric->real ? METRIC_REAL : 0U) |
				     (metric->estimated ? METRIC_ESTIMATED : 0U));
}

static void encode_labels(struct buffer *out, const struct profile *profile)
{
	const char *const labels[] = { profile->bench, profile->run, profile->rank, profile->tool,
				       profile->path };

	for (size_t i = 0; i < COUNT_OF(labels); i++)
		wire_put_string(out, span_of(labels[i]));
	wire_put_varint(out, profile->kind);
	wire_put_varint(out, (profile->complete ? PROFILE_COMPLETE : 0U) |
				     (profile->named ? PROFILE_NAMED : 0U) |
				     (profile->baseline ? PROFILE_BASELINE : 0U) |
				     (profile->continues ? PROFILE_CONTINUES : 0U));
}

static void encode_notes(struct buffer *out, const struct profile *profile)
{
	wire_put_varint(out, profile->notes.count);
	for (size_t i = 0; i < profile->notes.count; i++)
		wire_put_string(out, span_of(profile->notes.items[i]));
}

void describe_encode_labels(struct buffer *out, const struct profile *profile)
{
	encode_labels(out, profile);
	encode_notes(out, profile);
}

void describe_encode_profile(struct buffer *out, const struct profile *profile)
{
	encode_labels(out, profile);
	wire_put_varint(out, profile->view_count);
	for (uint32_t i = 0; i < profile->view_count; i++)
		wire_put_varint(out, profile->views[i]);
	wire_put_varint(out, profile->metrics.count);
	for (size_t i = 0; i < profile->metrics.count; i++)
		encode_metric(out, &profile->metrics.items[i]);
}

static void encode_execution(struct buffer *out, const struct execution *execution)
{
	wire_put_varint(out, TOTAL_COUNT);
	for (enum total i = 0; i < TOTAL_COUNT; i++) {
		const struct amount total = execution->totals[i];

		wire_put_varint(out, total.kind == AMOUNT_COUNT ? total.count + 1 : 0);
	}
	wire_put_varint(out, execution->round);
}

static void encode_benchmark(struct buffer *out, const struct benchmark *benchmark)
{
	wire_put_varint(out, benchmark->is_result ? 1U + benchmark->opens_input : 0);
	wire_put_string(out, span_of(benchmark->failure));
	wire_put_varint(out, benchmark->errors.count);
	for (size_t i = 0; i < benchmark->errors.count; i++) {
		wire_put_varint(out, benchmark->errors.items[i].metric);
		wire_put_varint(out, benchmark->errors.items[i].measurements);
		wire_put_real(out, benchmark->errors.items[i].standard_error);
	}
}

static void encode_code_range(struct buffer *out, const struct profile *profile, size_t i)
{
	const struct code_range *range = &profile->code_ranges.items[i];
	const uint64_t numbers[] = { range->frame_address, range->virtual_address,
				     range->file_offset, range->size };

	wire_put_string(out, span_of(range->module));
	wire_put_varints(out, numbers, COUNT_OF(numbers));
}

static void encode_source_version(struct buffer *out, const struct profile *profile, size_t i)
{
	const struct source_version *version = &profile->source_versions.items[i];
	const struct checksum *checksum = &version->checksum;

	wire_put_string(out, span_of(version->path));
	wire_put_string(out, (struct span){ (const char *)checksum->md5,
					    checksum->known ? sizeof checksum->md5 : 0 });
	wire_put_varint(out, version->built);
}

static void encode_renamed_file(struct buffer *out, const struct profile *profile, size_t i)
{
	wire_put_string(out, span_of(profile->renamed_files.items[i].name));
	wire_put_string(out, span_of(profile->renamed_files.items[i].recorded));
}

/* Entries past MAX_FILE_LIST_SIZE are left out; no figure depends on them. */
static void encode_file_list(struct buffer *out, const struct profile *profile, size_t count,
			     void (*encode)(struct buffer *, const struct profile *, size_t))
{
	struct buffer entries = { 0 };
	size_t kept = 0, size = 0;

	for (; kept < count; kept++, size = entries.len) {
		encode(&entries, profile, kept);
		if (entries.len > MAX_FILE_LIST_SIZE)
			break;
	}
	wire_put_varint(out, kept);
	buffer_add(out, span_head(buffer_span(&entries), size));
	out->failed |= entries.failed;
	buffer_release(&entries);
}

void describe_encode_trailer(struct buffer *out, const struct profile *profile, key_set seen)
{
	wire_put_varint(out, profile->keys | seen);
	wire_put_varint(out, profile->skipped_lines);
	wire_put_varint(out, profile->lost_samples);
	encode_notes(out, profile);
	wire_put_varint(out, profile->build_ids.count);
	for (size_t i = 0; i < profile->build_ids.count; i++) {
		wire_put_string(out, span_of(profile->build_ids.items[i].module));
		wire_put_string(out, span_of(profile->build_ids.items[i].id));
	}
	encode_execution(out, &profile->execution);
	encode_benchmark(out, &profile->benchmark);
	encode_file_list(out, profile, profile->code_ranges.count, encode_code_range);
	encode_file_list(out, profile, profile->source_versions.count, encode_source_version);
	encode_file_list(out, profile, profile->renamed_files.count, encode_renamed_file);
	wire_put_varint(out, profile->execution.is_part);
	out->failed |= profile->arena.failed;
}

static struct metric decode_metric(struct cursor *c, struct profile *profile)
{
	struct metric metric;

	metric.name = profile_keep(profile, wire_get_string(c));
	metric.unit = profile_keep(profile, wire_get_string(c));
	metric.combine = wire_get_below(c, COMBINE_CALLS + 1);
	metric.direction = wire_get_below(c, NEITHER_IS_WORSE + 1);

	const uint32_t flags = wire_get_below(c, METRIC_FLAG_LIMIT);

	metric.real = flags & METRIC_REAL;
	metric.estimated = flags & METRIC_ESTIMATED;
	return metric;
}

static void decode_labels(struct cursor *c, struct profile *profile)
{
	const char **const labels[] = { &profile->bench, &profile->run, &profile->rank,
					&profile->tool, &profile->path };

	for (size_t i = 0; i < COUNT_OF(labels); i++)
		*labels[i] = profile_keep(profile, wire_get_string(c));
	profile->kind = wire_get_below(c, PROFILE_SAMPLES + 1);

	const uint32_t flags = wire_get_below(c, PROFILE_FLAG_LIMIT);

	profile->complete = flags & PROFILE_COMPLETE;
	profile->named = flags & PROFILE_NAMED;
	profile->baseline = flags & PROFILE_BASELINE;
	profile->continues = flags & PROFILE_CONTINUES;
}

static void decode_notes(struct cursor *c, struct profile *profile)
{
	profile->notes.count = 0;
	for (uint64_t n = wire_get_varint(c); n > 0 && !c->bad; n--)
		profile->arena.failed |=
			!ARRAY_TRY_PUSH(profile->notes, profile_keep(profile, wire_get_string(c)));
}

bool describe_decode_labels(struct span payload, struct profile *profile)
{
	struct cursor c = wire_cursor(payload);
	const enum profile_kind kind = profile->kind;

	decode_labels(&c, profile);
	decode_notes(&c, profile);
	profile->kind = kind;
	return !c.bad;
}

int describe_decode_profile(const struct block_reader *r, struct profile *profile,
			    struct error *err)
{
	struct cursor c = wire_cursor(buffer_span(&r->payload));

	decode_labels(&c, profile);
	profile->origin = r->in->name;
	profile->view_count = wire_get_below(&c, MAX_VIEWS + 1);
	for (uint32_t i = 0; i < profile->view_count; i++)
		profile->views[i] = wire_get_below(&c, KEY_BIT(KEY_COUNT));
	for (uint32_t n = wire_get_below(&c, MAX_METRICS + 1); n > 0; n--) {
		const struct metric metric = decode_metric(&c, profile);

		if (!ARRAY_TRY_PUSH(profile->metrics, metric))
			return error_memory(err);
	}
	if (profile->arena.failed)
		return error_memory(err);
	if (c.bad || profile->metrics.count == 0)
		return block_damaged(r, "a malformed profile block", err);
	return 0;
}

static void decode_execution(struct cursor *c, struct execution *execution)
{
	const uint64_t count = wire_get_varint(c);

	for (uint64_t i = 0; i < count && !c->bad; i++) {
		const uint64_t code = wire_get_varint(c);

		if (code && i < TOTAL_COUNT)
			execution->totals[i] = amount_count(code - 1);
	}
	execution->round = wire_get_varint(c);
}

static void decode_benchmark(struct cursor *c, struct profile *profile)
{
	struct benchmark *benchmark = &profile->benchmark;
	const uint32_t result = wire_get_below(c, 3);

	benchmark->is_result = result > 0;
	benchmark->opens_input = result == 2;
	benchmark->failure = profile_keep(profile, wire_get_string(c));
	for (uint32_t n = wire_get_below(c, profile->metrics.count + 1); n > 0; n--) {
		struct stated_error error;

		error.metric = wire_get_below(c, profile->metrics.count);
		error.measurements = wire_get_varint(c);
		error.standard_error = wire_get_real(c);
		profile->arena.failed |= !ARRAY_TRY_PUSH(benchmark->errors, error);
	}
}

static void decode_code_range(struct cursor *c, struct profile *profile)
{
	struct code_range range = { .module = profile_keep(profile, wire_get_string(c)) };

	range.frame_address = wire_get_varint(c);
	range.virtual_address = wire_get_varint(c);
	range.file_offset = wire_get_varint(c);
	range.size = wire_get_varint(c);
	profile->arena.failed |= !ARRAY_TRY_PUSH(profile->code_ranges, range);
}

/* A checksum of another length is of a kind that a later release may add. */
static void decode_source_version(struct cursor *c, struct profile *profile)
{
	struct source_version version = { .path = profile_keep(profile, wire_get_string(c)) };
	const struct span checksum = wire_get_string(c);

	version.checksum.known = checksum.len == sizeof version.checksum.md5;
	if (version.checksum.known)
		memcpy(version.checksum.md5, checksum.ptr, checksum.len);
	version.built = wire_get_varint(c);
	profile->arena.failed |= !ARRAY_TRY_PUSH(profile->source_versions, version);
}

static void decode_renamed_file(struct cursor *c, struct profile *profile)
{
	struct renamed_file file = { .name = profile_keep(profile, wire_get_string(c)) };

	file.recorded = profile_keep(profile, wire_get_string(c));
	profile->arena.failed |= !ARRAY_TRY_PUSH(profile->renamed_files, file);
}

static void decode_file_list(struct cursor *c, struct profile *profile,
			     void (*decode)(struct cursor *, struct profile *))
{
	for (uint64_t n = wire_get_varint(c); n > 0 && !c->bad; n--)
		decode(c, profile);
}

int describe_decode_trailer(const struct block_reader *r, struct profile *profile,
			    struct error *err)
{
	struct cursor c = wire_cursor(buffer_span(&r->payload));

	profile->keys = wire_get_below(&c, KEY_BIT(KEY_COUNT));
	profile->skipped_lines = wire_get_varint(&c);
	profile->lost_samples = wire_get_varint(&c);
	if (wire_more(&c)) {
		decode_notes(&c, profile);
		for (uint64_t n = wire_get_varint(&c); n > 0 && !c.bad; n--) {
			const struct span module = wire_get_string(&c);

			profile_add_build_id(profile, module, wire_get_string(&c));
		}
	}
	if (wire_more(&c)) {
		decode_execution(&c, &profile->execution);
		decode_benchmark(&c, profile);
	}
	if (wire_more(&c)) {
		decode_file_list(&c, profile, decode_code_range);
		decode_file_list(&c, profile, decode_source_version);
		decode_file_list(&c, profile, decode_renamed_file);
	}
	if (wire_more(&c))
		profile->execution.is_part = wire_get_below(&c, 2);
	if (profile->arena.failed)
		return error_memory(err);
	return c.bad ? block_damaged(r, "a malformed trailer block", err) : 0;
}
