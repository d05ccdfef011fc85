/* What is written to a stream is what is read from it. */
#include "../tools/import.h"
#include "../tools/random.h"
#include "stream/reader.h"
#include "stream/writer.h"
#include "unit.h"

#include <stdio.h>
#include <unistd.h>

enum {
	SEEDS = 60,
	PROFILES = 3,
	DEEPEST = 12,
	TEXT_SIZE = 300,
};

/* A stream is made up twice from one seed: to write it, and to check what is read. */
struct author {
	struct random random;
	struct profile profile;
	struct amount values[MAX_METRICS];
	char text[TEXT_SIZE];
};

static uint32_t below(struct author *a, uint64_t limit)
{
	return random_below(&a->random, limit);
}

/* Of every length in bits, and often at the edge of one. */
static uint64_t any_number(struct author *a)
{
	const uint64_t bits = below(a, 4) ? random_bits(&a->random) : UINT64_MAX;

	return below(a, 16) ? bits >> below(a, 64) : 0;
}

/* Few enough to come again. They hold any byte, and some are empty. */
static struct span any_name(struct author *a)
{
	struct random letters = { below(a, 40) };
	const size_t len = letters.state < 4 ? 0 : random_below(&letters, TEXT_SIZE);

	for (size_t i = 0; i < len; i++)
		a->text[i] = (char)random_bits(&letters);
	return (struct span){ a->text, len };
}

static const char *any_label(struct author *a)
{
	return profile_keep(&a->profile, any_name(a));
}

static void invent_metric(struct author *a)
{
	struct metric metric;
	struct error err;

	snprintf(a->text, sizeof a->text, "metric %zu", a->profile.metrics.count);
	metric.name = profile_keep(&a->profile, span_of(a->text));
	metric.unit = any_label(a);
	metric.combine = below(a, COMBINE_CALLS + 1);
	metric.direction = below(a, NEITHER_IS_WORSE + 1);
	metric.real = below(a, 2);
	metric.estimated = below(a, 2);
	assert_int_equal(profile_add_metric(&a->profile, &metric, &err), 0);
}

static void invent_files(struct author *a)
{
	struct profile *p = &a->profile;

	for (uint32_t n = below(a, 3); n > 0; n--) {
		struct code_range range = { .module = any_label(a) };
		struct source_version version = { .path = any_label(a) };
		struct renamed_file file = { .name = any_label(a) };
		uint64_t *const numbers[] = { &range.frame_address, &range.virtual_address,
					      &range.file_offset, &range.size, &version.built };

		for (size_t i = 0; i < COUNT_OF(numbers); i++)
			*numbers[i] = any_number(a);
		version.checksum.known = below(a, 2);
		for (size_t i = 0; i < sizeof version.checksum.md5 && version.checksum.known; i++)
			version.checksum.md5[i] = (uint8_t)below(a, 256);
		file.recorded = any_label(a);
		profile_add_code_range(p, range);
		profile_add_source_version(p, version);
		assert_true(ARRAY_TRY_PUSH(p->renamed_files, file));
	}
}

static void invent_profile(struct author *a)
{
	struct profile *p = &a->profile;
	const char **const labels[] = { &p->bench, &p->run, &p->rank, &p->tool, &p->path };
	bool *const flags[] = { &p->complete, &p->named, &p->baseline, &p->continues };

	profile_init(p);
	for (size_t i = 0; i < COUNT_OF(labels); i++)
		*labels[i] = any_label(a);
	for (size_t i = 0; i < COUNT_OF(flags); i++)
		*flags[i] = below(a, 2);
	p->kind = below(a, PROFILE_SAMPLES + 1);
	p->view_count = below(a, MAX_VIEWS + 1);
	for (uint32_t i = 0; i < p->view_count; i++)
		p->views[i] = below(a, KEY_BIT(KEY_COUNT));
	for (uint32_t n = below(a, 16) ? 1 + below(a, 26) : MAX_METRICS; n > 0; n--)
		invent_metric(a);
	p->skipped_lines = any_number(a);
	p->lost_samples = any_number(a);
	invent_files(a);
}

static struct amount invent_value(struct author *a, const struct metric *metric)
{
	const uint64_t bits = random_bits(&a->random);
	double real;

	memcpy(&real, &bits, sizeof real);
	if (below(a, 4) == 0 || !isfinite(real))
		return (struct amount){ 0 };
	return metric->real ? amount_real(real) : amount_count(any_number(a));
}

static uint32_t invent_frame(struct author *a, struct dict *dict)
{
	const uint32_t which = below(a, below(a, 200));
	const struct random outer = a->random;
	struct frame frame;

	a->random.state = which;
	frame.module = dict_add_string(dict, any_name(a));
	frame.symbol = dict_add_string(dict, any_name(a));
	frame.source = dict_add_string(dict, any_name(a));
	frame.host = dict_add_string(dict, any_name(a));
	frame.flags = below(a, FRAME_ALL_FLAGS + 1);
	frame.offset = (uint32_t)any_number(a);
	frame.address = any_number(a);
	a->random = outer;
	return dict_add_frame(dict, &frame);
}

static struct record invent_record(struct author *a, struct dict *dict)
{
	struct record rec = { .values = a->values };
	struct context context;

	context.event = dict_add_string(dict, any_name(a));
	context.thread = dict_add_string(dict, any_name(a));
	context.comm = dict_add_string(dict, any_name(a));
	context.window = dict_add_string(dict, any_name(a));
	context.view = below(a, a->profile.view_count);
	context.process = dict_add_string(dict, any_name(a));
	context.cpu = dict_add_string(dict, any_name(a));
	context.flags = below(a, CONTEXT_ALL_FLAGS + 1);
	rec.context = dict_add_context(dict, &context);
	for (uint32_t n = below(a, DEEPEST); n > 0; n--)
		rec.stack = dict_add_stack(dict, rec.stack, invent_frame(a, dict));
	rec.has_time = below(a, 4);
	rec.time = rec.has_time ? any_number(a) : 0;
	for (size_t i = 0; i < a->profile.metrics.count; i++)
		a->values[i] = invent_value(a, &a->profile.metrics.items[i]);
	return rec;
}

static void write_profile(struct author *a, struct writer *w, enum block_type extra)
{
	struct error err;

	invent_profile(a);
	assert_int_equal(writer_begin_profile(w, &a->profile, &err), 0);
	for (uint32_t n = below(a, 300); n > 0; n--) {
		assert_int_equal(writer_make_room(w, 0, &err), 0);

		const struct record rec = invent_record(a, &w->dict);

		assert_int_equal(writer_record(w, &rec, &err), 0);
		if (extra)
			block_write(&w->blocks, extra, span_head(SPAN("from a later release"), n));
	}
	assert_int_equal(writer_end_profile(w, &err), 0);
	profile_release(&a->profile);
}

/* Blocks of the type `extra`, unless that is 0, go between and within the profiles. */
static void write_stream(struct input *in, uint64_t seed, enum block_type extra)
{
	static const size_t ceilings[] = { 0, 8 << 10, 32 << 10, DICTIONARY_CEILING };
	struct author a = { .random = { seed } };
	struct error err;
	struct writer w;
	const int fd = output_temporary_file(&err);

	assert_int_equal(writer_open(&w, fd, "stream", &err), 0);
	w.ceiling = ceilings[seed % COUNT_OF(ceilings)];
	for (int i = 0; i < PROFILES; i++) {
		write_profile(&a, &w, extra);
		if (extra)
			block_write(&w.blocks, extra, SPAN(""));
	}
	assert_int_equal(writer_finish(&w, &err), 0);
	writer_release(&w);
	assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
	assert_int_equal(input_open_fd(in, fd, "stream", &err), 0);
	in->owns_fd = true;
}

static void assert_same_metric(const struct metric *a, const struct metric *b)
{
	assert_string_equal(a->name, b->name);
	assert_string_equal(a->unit, b->unit);
	assert_true(a->combine == b->combine && a->direction == b->direction);
	assert_true(a->real == b->real && a->estimated == b->estimated);
}

static void assert_same_files(const struct profile *a, const struct profile *b)
{
	assert_int_equal(a->code_ranges.count, b->code_ranges.count);
	assert_int_equal(a->source_versions.count, b->code_ranges.count);
	assert_int_equal(a->renamed_files.count, b->code_ranges.count);
	for (size_t i = 0; i < a->code_ranges.count; i++) {
		const struct code_range *r = &a->code_ranges.items[i],
					*s = &b->code_ranges.items[i];
		const struct source_version *v = &a->source_versions.items[i];
		const struct source_version *w = &b->source_versions.items[i];

		assert_string_equal(r->module, s->module);
		assert_true(r->frame_address == s->frame_address && r->size == s->size);
		assert_true(r->virtual_address == s->virtual_address &&
			    r->file_offset == s->file_offset);
		assert_string_equal(v->path, w->path);
		assert_memory_equal(&v->checksum, &w->checksum, sizeof v->checksum);
		assert_int_equal(v->built, w->built);
		assert_string_equal(a->renamed_files.items[i].name, b->renamed_files.items[i].name);
		assert_string_equal(a->renamed_files.items[i].recorded,
				    b->renamed_files.items[i].recorded);
	}
}

static void assert_same_profile(const struct profile *a, const struct profile *b)
{
	assert_string_equal(a->bench, b->bench);
	assert_string_equal(a->run, b->run);
	assert_string_equal(a->rank, b->rank);
	assert_string_equal(a->tool, b->tool);
	assert_string_equal(a->path, b->path);
	assert_true(a->kind == b->kind && a->complete == b->complete && a->named == b->named);
	assert_true(a->baseline == b->baseline && a->continues == b->continues);
	assert_true(a->skipped_lines == b->skipped_lines && a->lost_samples == b->lost_samples);
	assert_int_equal(a->view_count, b->view_count);
	assert_memory_equal(a->views, b->views, sizeof a->views);
	assert_int_equal(a->metrics.count, b->metrics.count);
	for (size_t i = 0; i < a->metrics.count; i++)
		assert_same_metric(&a->metrics.items[i], &b->metrics.items[i]);
	assert_same_files(a, b);
}

/* Within one dictionary, equal stacks have equal numbers. */
static uint32_t import_stack(struct dict *dict, const struct dict *from, uint32_t stack)
{
	id_array frames = { 0 };
	uint32_t copy = 0;

	assert_true(tree_frames(&from->stacks, stack, &frames));
	for (size_t i = frames.count; i-- > 0;) {
		const struct frame frame = import_frame(dict, from, frames.items[i]);

		copy = dict_add_stack(dict, copy, dict_add_frame(dict, &frame));
	}
	ARRAY_RELEASE(frames);
	return copy;
}

static void check_record(struct author *a, struct dict *dict, struct reader *r)
{
	const struct record wanted = invent_record(a, dict);
	struct record rec;
	struct error err;

	assert_int_equal(reader_next(r, &rec, &err), READ_RECORD);

	const struct context context = import_context(dict, &r->dict, rec.context);

	assert_int_equal(dict_add_context(dict, &context), wanted.context);
	assert_int_equal(import_stack(dict, &r->dict, rec.stack), wanted.stack);
	assert_true(rec.has_time == wanted.has_time && rec.time == wanted.time);
	for (size_t i = 0; i < a->profile.metrics.count; i++) {
		assert_int_equal(rec.values[i].kind, wanted.values[i].kind);
		assert_int_equal(rec.values[i].count,
				 wanted.values[i].count); /* or a real's bits */
	}
}

static void check_profile(struct author *a, struct reader *r)
{
	struct dict dict = { 0 };
	struct record rec;
	struct error err;

	invent_profile(a);
	assert_int_equal(reader_next(r, &rec, &err), READ_PROFILE);
	for (uint32_t n = below(a, 300); n > 0; n--)
		check_record(a, &dict, r);
	assert_int_equal(reader_next(r, &rec, &err), READ_PROFILE_END);
	assert_same_profile(&r->profile, &a->profile);
	profile_release(&a->profile);
	dict_release(&dict);
}

static void round_trip(uint64_t seed, enum block_type extra)
{
	struct author a = { .random = { seed } };
	struct input in;
	struct reader r;
	struct record rec;
	struct error err;

	write_stream(&in, seed, extra);
	reader_init(&r, &in);
	for (int i = 0; i < PROFILES; i++)
		check_profile(&a, &r);
	assert_int_equal(reader_next(&r, &rec, &err), READ_END);
	reader_release(&r);
	input_close(&in);
}

TEST(random_profiles_are_read_as_they_were_written)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++)
		round_trip(seed, 0);
}

TEST(unknown_optional_blocks_are_skipped)
{
	for (uint8_t type = 'a'; type <= (uint8_t)'z'; type++)
		round_trip(type, type);
}

TEST(unknown_required_blocks_are_refused)
{
	static const uint8_t types[] = { 1, 'A', 'Y', 'a' - 1, 'z' + 1, 0xe1, 0xff };

	for (size_t i = 0; i < COUNT_OF(types); i++) {
		enum read_status status;
		struct input in;
		struct reader r;
		struct record rec;
		struct error err;

		write_stream(&in, i, types[i]);
		reader_init(&r, &in);
		while ((status = reader_next(&r, &rec, &err)) > READ_END)
			;
		assert_int_equal(status, READ_FAILED);
		assert_non_null(strstr(err.text, "a required block of unknown type"));
		reader_release(&r);
		input_close(&in);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_profiles_are_read_as_they_were_written),
		cmocka_unit_test(unknown_optional_blocks_are_skipped),
		cmocka_unit_test(unknown_required_blocks_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
