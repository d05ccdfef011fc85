#include "readers/pprof/pprof.h"

#include "alloc/alloc.h"
#include "base/demangle.h"
#include "proto/pprof.h"
#include "readers/guess.h"
#include "readers/pprof/decode.h"
#include "readers/pprof/prune.h"

#include <inttypes.h>

enum {
	FRAME_COST = 256, /* about what a new frame adds to the dictionary */
};

/* The dictionary's number for a function's name or a line's frame. */
struct cached {
	uint64_t generation; /* of the dictionary; the id is stale in any other */
	uint32_t id;
	bool known, dropped;
};

struct pprof_reader {
	struct pprof_file file;
	struct pprof_pruner pruner;
	struct profile profile;
	struct writer *out;
	size_t main_type;
	ARRAY(struct cached) symbols, frames; /* for each of the file's functions, and lines */
	ARRAY(struct amount) values;
	struct buffer text, scratch;
};

static bool is_current(const struct pprof_reader *r, const struct cached *entry)
{
	return entry->known && entry->generation == r->out->dict.generation;
}

/* The main type comes first, and the others keep their order. */
static size_t type_of_metric(const struct pprof_reader *r, size_t metric)
{
	return metric == 0 ? r->main_type : metric - (metric <= r->main_type);
}

static size_t find_main_type(const struct pprof_file *file)
{
	for (size_t i = 0; i < file->types.count && file->default_type.len; i++)
		if (span_equal(file->types.items[i].name, file->default_type))
			return i;
	return file->types.count - 1;
}

static bool is_sample_word(struct span word)
{
	return span_is_nocase(word, "samples") || span_is_nocase(word, "sample");
}

static bool is_plain_number(struct span unit)
{
	return unit.len == 0 || span_is_nocase(unit, "count") || is_sample_word(unit);
}

static bool counts_samples(const struct pprof_type *type)
{
	return is_sample_word(type->name) && !type->negative &&
	       (is_plain_number(type->unit) || span_is(type->unit, PPROF_MILLIONTHS));
}

static bool is_in_millionths(const struct pprof_type *type)
{
	return span_starts(type->unit, PPROF_MILLIONTHS) || span_is(type->unit, PPROF_MICROPERCENT);
}

static const char *unit_name(struct pprof_reader *r, struct span spelling)
{
	const struct unit unit = unit_find(spelling);

	if (span_is(spelling, PPROF_MICROPERCENT))
		return "%";
	if (span_skip(&spelling, PPROF_MILLIONTHS))
		span_skip(&spelling, " of ");
	if (unit.dimension == DIMENSION_SIZE)
		return pprof_size_unit(unit).name;
	if (unit.dimension != DIMENSION_NONE || is_plain_number(spelling))
		return unit.name;
	return profile_keep(&r->profile, spelling);
}

/* Only a count of samples may be called so. A second type of one name gets its position added. */
static const char *metric_name(struct pprof_reader *r, size_t index)
{
	const struct pprof_type *type = &r->file.types.items[index];

	r->text.len = 0;
	if (counts_samples(type))
		buffer_add_string(&r->text, METRIC_SAMPLES);
	else
		buffer_add(&r->text, type->name.len && !span_is(type->name, METRIC_SAMPLES)
					     ? type->name
					     : SPAN("weight"));
	if (profile_find_metric(&r->profile, span_of(buffer_string(&r->text))) >= 0)
		buffer_printf(&r->text, "-%zu", index);
	return buffer_string(&r->text);
}

static int declare_metrics(struct pprof_reader *r, struct error *err)
{
	const struct pprof_file *file = &r->file;
	bool sampled = file->period > 1;

	r->main_type = find_main_type(file);
	for (size_t i = 0; i < file->types.count; i++)
		sampled |= counts_samples(&file->types.items[i]);
	for (size_t i = 0; i < file->types.count; i++) {
		const size_t index = type_of_metric(r, i);
		const struct pprof_type *type = &file->types.items[index];
		const struct metric metric = { metric_name(r, index), unit_name(r, type->unit),
					       .real = type->negative || is_in_millionths(type),
					       .estimated = sampled };

		if (profile_add_metric(&r->profile, &metric, err) < 0) {
			error_locate(err, file->name, 0);
			return -1;
		}
	}
	return 0;
}

/* A name is left alone if the profiler has already made it readable. */
static const struct cached *get_symbol(struct pprof_reader *r, uint32_t index)
{
	const struct pprof_function *function = &r->file.functions.items[index];
	struct cached *symbol = &r->symbols.items[index];
	struct span name = function->name;

	if (is_current(r, symbol))
		return symbol;
	if (name.len == 0 || span_equal(name, function->system_name)) {
		demangle(&r->scratch, function->system_name, DEMANGLE_PARAMETERS);
		name = buffer_span(&r->scratch);
	}
	symbol->known = true;
	symbol->generation = r->out->dict.generation;
	symbol->id = span_is(name, UNKNOWN_NAME) ? 0 : dict_add_string(&r->out->dict, name);
	symbol->dropped = pprof_pruner_drops(&r->pruner, name);
	return symbol;
}

static uint32_t add_source(struct pprof_reader *r, const struct pprof_line *line)
{
	r->text.len = 0;
	buffer_add(&r->text, r->file.functions.items[line->function].file);
	if (r->text.len && line->number)
		buffer_printf(&r->text, ":%" PRIu64, line->number);
	return dict_add_string(&r->out->dict, buffer_span(&r->text));
}

static const struct cached *get_frame(struct pprof_reader *r, const struct pprof_location *location,
				      uint32_t index)
{
	struct dict *dict = &r->out->dict;
	struct cached *known = &r->frames.items[index];

	if (is_current(r, known))
		return known;

	const struct pprof_line *line = &r->file.lines.items[index];
	const struct pprof_line *host =
		&r->file.lines.items[location->first_line + location->line_count - 1];
	const struct span module = r->file.mappings.items[location->mapping].file;

	*known = *get_symbol(r, line->function);

	const struct frame frame = {
		.module = dict_add_string(dict, module),
		.symbol = known->id,
		.source = add_source(r, line),
		.host = line != host ? get_symbol(r, host->function)->id : 0,
		.flags = (line != host ? FRAME_INLINED : 0U) |
			 (span_starts(module, "[kernel.") ? FRAME_KERNEL : 0U),
		.address = location->address,
	};

	known->id = dict_add_frame(dict, &frame);
	return known;
}

/* As in pprof, the stack ends before the first frame to drop, unless only such frames led there. */
static int add_stack(struct pprof_reader *r, uint32_t *stack, struct error *err)
{
	size_t depth = 0;
	bool any_kept = false;

	for (size_t i = r->file.sample.locations.count; i-- > 0;) {
		const struct pprof_location *location =
			&r->file.locations.items[r->file.sample.locations.items[i]];

		if ((depth += location->line_count) > MAX_STACK_DEPTH)
			return error_at(err, r->file.name, 0, STACK_TOO_DEEP);
		for (uint32_t line = location->line_count; line-- > 0;) {
			const struct cached *frame =
				get_frame(r, location, location->first_line + line);

			if (frame->dropped && any_kept)
				return 0;
			any_kept |= !frame->dropped;
			*stack = dict_add_stack(&r->out->dict, *stack, frame->id);
		}
	}
	return 0;
}

/* Profilers spell one key as "thread id", "thread_id", "thread.id" or "ThreadID". */
static uint32_t *find_label_field(struct context *context, struct span key)
{
	const struct {
		const char *key;
		uint32_t *field;
	} labels[] = {
		{ "thread", &context->thread },	     { "threadid", &context->thread },
		{ "tid", &context->thread },	     { "threadname", &context->comm },
		{ "threadcomm", &context->comm },    { "comm", &context->comm },
		{ "pid", &context->process },	     { "processid", &context->process },
		{ "processpid", &context->process }, { "cpu", &context->cpu },
		{ "perfevent", &context->event },
	};
	char letters[16];
	size_t count = 0;

	for (size_t i = 0; i < key.len && key.len <= sizeof letters; i++)
		if (!strchr(" _.-", key.ptr[i]))
			letters[count++] = key.ptr[i];
	for (size_t i = 0; i < COUNT_OF(labels); i++)
		if (span_is_nocase((struct span){ letters, count }, labels[i].key))
			return labels[i].field;
	return NULL;
}

/* A thread that has only a name goes by that. */
static uint32_t add_context(struct pprof_reader *r)
{
	struct context context = { 0 };

	for (size_t i = 0; i < r->file.sample.labels.count; i++) {
		const struct pprof_label *label = &r->file.sample.labels.items[i];
		uint32_t *field = find_label_field(&context, label->key);

		if (!field)
			continue;
		r->text.len = 0;
		buffer_add(&r->text, label->text);
		if (label->text.len == 0)
			buffer_printf(&r->text, "%" PRId64, label->number);
		*field = dict_add_string(&r->out->dict, buffer_span(&r->text));
	}
	if (!context.thread)
		context.thread = context.comm;
	return dict_add_context(&r->out->dict, &context);
}

static struct amount get_value(const struct pprof_reader *r, size_t metric)
{
	const size_t type = type_of_metric(r, metric);
	const int64_t value = r->file.sample.values.items[type];

	if (is_in_millionths(&r->file.types.items[type]))
		return amount_real((double)value / PPROF_MILLION);
	return value < 0 ? amount_real((double)value) : amount_count((uint64_t)value);
}

static int write_sample(struct pprof_reader *r, enum pprof_side side, size_t number,
			struct error *err)
{
	struct record rec = { .values = r->values.items };

	if (pprof_decode_sample(&r->file, side, number, err) < 0 ||
	    writer_make_room(r->out, r->file.sample.locations.count * FRAME_COST, err) < 0 ||
	    add_stack(r, &rec.stack, err) < 0)
		return -1;
	rec.context = add_context(r);
	for (size_t i = 0; i < r->values.count; i++)
		r->values.items[i] = get_value(r, i);
	return writer_record(r->out, &rec, err);
}

static void add_build_ids(struct pprof_reader *r)
{
	struct names modules = { 0 };

	for (size_t i = 0; i < r->file.mappings.count; i++) {
		const struct pprof_mapping *mapping = &r->file.mappings.items[i];
		const uint32_t next = names_limit(&modules);
		struct span rest = mapping->build_id;

		/* Some profilers put other text there, such as Go's own kind of id. */
		if (span_take(&rest, is_hex_digit).len && rest.len == 0 &&
		    names_add(&modules, mapping->file) == next)
			profile_add_build_id(&r->profile, mapping->file, mapping->build_id);
	}
	names_release(&modules);
}

static void add_code_ranges(struct pprof_reader *r)
{
	for (size_t i = 0; i < r->file.mappings.count; i++) {
		const struct pprof_mapping *m = &r->file.mappings.items[i];

		r->text.len = 0;
		buffer_add(&r->text, m->file);
		if (m->file.len && m->limit > m->start)
			profile_add_code_range(
				&r->profile,
				(struct code_range){ buffer_string(&r->text), m->start, m->start,
						     m->file_offset, m->limit - m->start });
	}
}

/*
 * The duration of a CPU or wall-clock profile is how long the program ran under the profiler.
 * That of a heap or lock profile is only the time between two snapshots.
 */
static void state_elapsed(struct pprof_reader *r)
{
	for (size_t i = 0; i < r->file.types.count && r->file.duration; i++) {
		const struct pprof_type *type = &r->file.types.items[i];

		if ((span_is_nocase(type->name, "cpu") || span_is_nocase(type->name, "wall")) &&
		    unit_find(type->unit).dimension == DIMENSION_TIME && !type->negative)
			r->profile.execution.totals[TOTAL_ELAPSED] = amount_count(r->file.duration);
	}
}

static int write_side(struct pprof_reader *r, struct parse_job *job, enum pprof_side side,
		      struct error *err)
{
	if (writer_begin_profile(r->out, &r->profile, err) < 0)
		return -1;
	for (size_t i = 0; i < r->file.samples[side].count; i++)
		if (write_sample(r, side, i, err) < 0)
			return -1;
	return parse_end_profile(job, err);
}

/* The base is a run of its own. It comes first, which makes it the baseline. */
static int write_base(struct pprof_reader *r, struct parse_job *job, struct error *err)
{
	const char *own_run = r->profile.run;

	r->text.len = 0;
	buffer_printf(&r->text, "%s base", own_run);
	r->profile.run = profile_keep(&r->profile, buffer_span(&r->text));

	const int status = write_side(r, job, PPROF_BASE, err);

	r->profile.run = own_run;
	return status;
}

static int write_profiles(struct pprof_reader *r, struct parse_job *job, struct error *err)
{
	const struct pprof_file *file = &r->file;

	ARRAY_EXTEND(r->symbols, file->functions.count);
	ARRAY_EXTEND(r->frames, file->lines.count);
	ARRAY_EXTEND(r->values, file->types.count);
	if (!pprof_pruner_init(&r->pruner, file->drop_frames, file->keep_frames))
		profile_add_note(&r->profile, "Frames that pprof would drop are kept, since the "
					      "profile's pattern for them is too complex.");
	if (file->functions.count == 1 && file->locations.count)
		profile_add_note(&r->profile, "The profile has no function names; add them with "
					      "'pprof -proto PROGRAM FILE'.");
	add_build_ids(r);
	add_code_ranges(r);
	if (declare_metrics(r, err) < 0)
		return -1;
	if (file->samples[PPROF_BASE].count == 0)
		state_elapsed(r); /* with a base, the duration is the sum of both profiles' */
	else if (write_base(r, job, err) < 0)
		return -1;
	return write_side(r, job, PPROF_OWN, err);
}

/* gperftools' files, and Go's with ?debug=1, hold addresses that only pprof can give names. */
static int refuse_legacy(const struct input *in, struct error *err)
{
	struct span head = input_head(in);
	const struct span start = span_head(head, 16); /* of words 0 and 3, of either size */
	const bool binary =
		span_contains(start, "\3") && span_equal(span_head(start, 4), SPAN("\0\0\0\0"));
	const bool titled = span_starts(head, "--- ") || span_starts(head, "heap_v2/");

	if (binary || titled ||
	    (span_take(&head, is_letter).len && span_starts(head, " profile: ")))
		return error_at(err, in->name, 0,
				"this looks like one of pprof's older formats; pipe it in with "
				"'pprof -proto -output /dev/stdout PROGRAM FILE'");
	return 0;
}

int pprof_parse(struct parse_job *job, struct error *err)
{
	struct pprof_reader r = { .out = job->out };
	int status = -1;

	parse_profile_init(&r.profile, job, "pprof", SPAN(""), SPAN(""));
	r.profile.kind = PROFILE_STACKS;
	r.profile.complete = true;
	if (refuse_legacy(job->in, err) == 0 &&
	    guess_refuse_others(job->in, "parse-pprof", err) == 0 &&
	    pprof_file_read(&r.file, job->in, err) == 0)
		status = write_profiles(&r, job, err);
	pprof_file_release(&r.file);
	pprof_pruner_release(&r.pruner);
	profile_release(&r.profile);
	ARRAY_RELEASE(r.symbols);
	ARRAY_RELEASE(r.frames);
	ARRAY_RELEASE(r.values);
	buffer_release(&r.text);
	buffer_release(&r.scratch);
	return status;
}
