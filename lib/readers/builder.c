#include "readers/builder.h"

#include <inttypes.h>

static void clear_profile(struct builder *b)
{
	profile_release(&b->profile);
	SET_RELEASE(b->frames);
	SET_RELEASE(b->rows);
	for (size_t i = 0; i < b->columns.count; i++) {
		ARRAY_RELEASE(b->columns.items[i].values);
		ARRAY_RELEASE(b->columns.items[i].given);
	}
	ARRAY_RELEASE(b->columns);
}

void builder_begin(struct builder *b, struct parse_job *job, const char *tool, struct span own_run,
		   struct span own_bench)
{
	clear_profile(b);
	b->job = job;
	parse_profile_init(&b->profile, job, tool, own_run, own_bench);
	b->profile.kind = PROFILE_FLAT;
	b->profile.complete = true;
}

void builder_release(struct builder *b)
{
	clear_profile(b);
	names_release(&b->names);
	ARRAY_RELEASE(b->written);
	MAP_RELEASE(b->cut_names);
}

uint32_t builder_number_cut_name(struct builder *b, uint32_t scope, uint32_t name)
{
	const struct span text = names_get(&b->names, name);
	const struct id_pair key = { scope, name };

	if (!span_ends(text, "...") && !span_ends(text, "…"))
		return name;

	const uint32_t count = ++*MAP_ADD(b->cut_names, &key);

	return count > 1 ? names_format(&b->names, "%s #%" PRIu32, text.ptr, count) : name;
}

uint32_t builder_frame(struct builder *b, const struct frame *frame)
{
	return SET_ADD(b->frames, frame) + 1;
}

uint32_t builder_row(struct builder *b, const struct builder_key *key)
{
	return SET_ADD(b->rows, key);
}

int builder_add(struct builder *b, uint32_t row, size_t metric, struct amount value,
		struct error *err)
{
	ARRAY_EXTEND(b->columns, metric + 1);

	struct metric *m = &b->profile.metrics.items[metric];
	struct builder_column *column = &b->columns.items[metric];

	ARRAY_EXTEND(column->given, (size_t)row + 1);
	ARRAY_EXTEND(column->values, (size_t)row + 1);

	struct amount *held = &column->values.items[row];

	if (column->given.items[row] < 2)
		column->given.items[row]++;
	m->real |= value.kind == AMOUNT_REAL;
	if (m->combine == COMBINE_SUM || m->combine == COMBINE_CALLS)
		return amount_add(held, value)
			       ? 0
			       : error_set(err, "the sum of '%s' overflows", m->name);
	if (held->kind == AMOUNT_MISSING || amount_exceeds(value, *held))
		*held = value;
	return 0;
}

struct amount builder_value(const struct builder *b, uint32_t row, size_t metric)
{
	if (metric >= b->columns.count || row >= b->columns.items[metric].values.count)
		return (struct amount){ 0 };
	return b->columns.items[metric].values.items[row];
}

static bool is_repeated(const struct builder *b, uint32_t row, size_t metric)
{
	return builder_value(b, row, metric).kind && b->columns.items[metric].given.items[row] > 1;
}

int builder_add_ratio(struct builder *b, struct metric ratio, size_t dividend, size_t divisor,
		      struct error *err)
{
	const struct metric *metrics = b->profile.metrics.items;
	const size_t metric = b->profile.metrics.count;
	const double factor = strcmp(ratio.unit, "%") == 0 ? 100 : 1;

	ratio.combine = COMBINE_NONE;
	ratio.real = true;
	ratio.estimated = metrics[dividend].estimated || metrics[divisor].estimated;
	if (profile_add_metric(&b->profile, &ratio, err) < 0)
		return -1;
	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++) {
		const double value = factor * amount_as_real(builder_value(b, row, dividend)) /
				     amount_as_real(builder_value(b, row, divisor));

		if (isfinite(value) && builder_add(b, row, metric, amount_real(value), err) < 0)
			return -1;
	}
	return 0;
}

void builder_make_main(struct builder *b, size_t metric)
{
	ARRAY_EXTEND(b->columns, metric + 1);

	const struct metric moved = b->profile.metrics.items[metric];
	const struct builder_column column = b->columns.items[metric];

	memmove(b->profile.metrics.items + 1, b->profile.metrics.items, metric * sizeof moved);
	memmove(b->columns.items + 1, b->columns.items, metric * sizeof column);
	b->profile.metrics.items[0] = moved;
	b->columns.items[0] = column;
}

void builder_drop_repeated(struct builder *b, size_t metric)
{
	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++)
		if (is_repeated(b, row, metric))
			b->columns.items[metric].values.items[row].kind = AMOUNT_MISSING;
}

/* Names are distinct already, so the dictionary need not hash and search for them again. */
static uint32_t write_name(struct builder *b, uint32_t name)
{
	struct dict *dict = &b->job->out->dict;
	struct written_name *written = &b->written.items[name];

	if (written->generation != (uint32_t)dict->generation)
		*written = (struct written_name){
			(uint32_t)dict->generation,
			names_append(&dict->strings, names_get(&b->names, name)),
		};
	return written->string;
}

static uint32_t write_context(struct builder *b, struct context context)
{
	uint32_t *const names[] = CONTEXT_NAMES(context);

	for (size_t i = 0; i < COUNT_OF(names); i++)
		*names[i] = write_name(b, *names[i]);
	return dict_add_context(&b->job->out->dict, &context);
}

/* The stack with that frame at its leaf end, or the same stack for NULL. */
static uint32_t push_frame(struct builder *b, uint32_t stack, const struct frame *leaf)
{
	if (!leaf)
		return stack;

	struct dict *dict = &b->job->out->dict;
	struct frame frame = *leaf;
	uint32_t *const names[] = FRAME_NAMES(frame);

	for (size_t i = 0; i < COUNT_OF(names); i++)
		*names[i] = write_name(b, *names[i]);
	return dict_add_stack(dict, stack, dict_add_frame(dict, &frame));
}

/* Clears all values but those that the row got twice and cannot combine. False if none is left. */
static bool keep_uncombined(const struct builder *b, uint32_t row, struct amount *values)
{
	bool any = false;

	for (size_t m = 0; m < b->profile.metrics.count; m++) {
		if (b->profile.metrics.items[m].combine != COMBINE_NONE || !is_repeated(b, row, m))
			values[m].kind = AMOUNT_MISSING;
		any |= values[m].kind != AMOUNT_MISSING;
	}
	return any;
}

int builder_write_row(struct builder *b, uint32_t row, struct context context,
		      const struct frame *caller, const struct frame *leaf, struct error *err)
{
	struct writer *out = b->job->out;
	struct amount values[MAX_METRICS];
	struct record rec = { .values = values };

	ARRAY_EXTEND(b->written, names_limit(&b->names));
	if (writer_make_room(out, 0, err) < 0)
		return -1;
	rec.context = write_context(b, context);
	rec.stack = push_frame(b, push_frame(b, 0, caller), leaf);
	for (size_t m = 0; m < b->profile.metrics.count; m++)
		values[m] = builder_value(b, row, m);
	if (writer_record(out, &rec, err) < 0)
		return -1;
	/* A ratio that was given for two pieces of the row goes in two records, so it is unknown.
	 */
	if (keep_uncombined(b, row, values))
		return writer_record(out, &rec, err);
	return 0;
}

static const struct frame *frame_of(const struct builder *b, uint32_t number)
{
	return number ? &b->frames.items[number - 1] : NULL;
}

int builder_write(struct builder *b, struct error *err)
{
	if (writer_begin_profile(b->job->out, &b->profile, err) < 0)
		return -1;
	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++) {
		const struct builder_key *key = &b->rows.items[row];

		if (builder_write_row(b, row, key->context, frame_of(b, key->caller),
				      frame_of(b, key->leaf), err) < 0)
			return -1;
	}
	if (parse_end_profile(b->job, err) < 0)
		return -1;
	clear_profile(b);
	return 0;
}
