/* A JSON object for each record, every one with the same fields. */
#include "export/export.h"

#include "alloc/alloc.h"
#include "base/escape.h"
#include "base/number.h"
#include "stream/reader.h"
#include "stream/runs.h"

#include <inttypes.h>

#define AFTER_PLACE ",\"host\":" /* in a frame's object; a name would have its quotes escaped */

enum {
	CACHE_LINE = 64,
};

struct jsonl_writer {
	struct output *out;
	struct reader reader;
	struct buffer labels; /* how each line of the profile starts */
	/* The JSON of each of the dictionary's frames and contexts, in their order from name 1 on.
	 */
	struct names frames, contexts;
	uint64_t generation;
	struct buffer text;
	ARRAY(struct span) stack; /* of the present record, leaf first */
};

/* `before` is the punctuation and the key. */
static void add_name(struct buffer *out, const char *before, struct span name)
{
	buffer_add_string(out, before);
	if (name.len)
		escape_json(out, name);
	else
		buffer_add_string(out, "null");
}

static void add_count(struct buffer *out, const char *before, bool known, uint64_t count)
{
	buffer_add_string(out, before);
	amount_format(out, known ? amount_count(count) : (struct amount){ 0 }, "null");
}

static void add_frame(struct buffer *out, const struct dict *dict, const struct frame *frame)
{
	add_name(out, "{\"module\":", dict_string(dict, frame->module));
	add_name(out, ",\"symbol\":", dict_string(dict, frame->symbol));
	add_name(out, ",\"source\":", dict_string(dict, frame->source));
	add_name(out, AFTER_PLACE, dict_string(dict, frame->host));
	add_count(out, ",\"offset\":", frame->flags & FRAME_HAS_OFFSET, frame->offset);
	/* As a number, a kernel address would lose digits in most readers of JSON. */
	if (frame->address)
		buffer_printf(out, ",\"address\":\"0x%" PRIx64 "\"", frame->address);
	else
		buffer_add_string(out, ",\"address\":null");
	buffer_add_string(out, frame->flags & FRAME_INLINED ? ",\"inlined\":true"
							    : ",\"inlined\":false");
	buffer_add_string(out,
			  frame->flags & FRAME_KERNEL ? ",\"kernel\":true}" : ",\"kernel\":false}");
}

static void add_context(struct buffer *out, const struct dict *dict, const struct context *context)
{
	add_name(out, ",\"event\":", dict_string(dict, context->event));
	add_name(out, ",\"thread\":", dict_string(dict, context->thread));
	add_name(out, ",\"comm\":", dict_string(dict, context->comm));
	add_name(out, ",\"window\":", dict_string(dict, context->window));
	add_name(out, ",\"process\":", dict_string(dict, context->process));
	add_name(out, ",\"cpu\":", dict_string(dict, context->cpu));
	add_count(out, ",\"view\":", true, context->view);
}

/* Spells what the dictionary has gained since the last record. */
static void learn_dictionary(struct jsonl_writer *l, const struct dict *dict)
{
	if (l->generation != dict->generation) {
		names_release(&l->frames);
		names_release(&l->contexts);
		l->generation = dict->generation;
	}
	for (uint32_t i = names_limit(&l->frames) - 1; i < SET_COUNT(dict->frames); i++) {
		l->text.len = 0;
		add_frame(&l->text, dict, dict_frame(dict, i));
		names_append(&l->frames, buffer_span(&l->text));
	}
	for (uint32_t i = names_limit(&l->contexts) - 1; i < SET_COUNT(dict->contexts); i++) {
		l->text.len = 0;
		add_context(&l->text, dict, dict_context(dict, i));
		names_append(&l->contexts, buffer_span(&l->text));
	}
}

/* With many frames, waiting for each one's text in turn would take longer than all the rest. */
static void find_stack(struct jsonl_writer *l, const struct tree *stacks, uint32_t stack)
{
	for (l->stack.count = 0; stack; stack = tree_get(stacks, stack).parent) {
		const struct span object = names_get(&l->frames, tree_get(stacks, stack).frame + 1);

		for (size_t line = 0; line < 4; line++)
			__builtin_prefetch(object.ptr + line * CACHE_LINE);
		ARRAY_PUSH(l->stack, object);
	}
}

/* The module, symbol and source of the leaf are the start of its object. */
static struct span leaf_place(const struct jsonl_writer *l)
{
	if (l->stack.count == 0)
		return SPAN("\"module\":null,\"symbol\":null,\"source\":null");
	return span_from(span_head(l->stack.items[0], span_find(l->stack.items[0], AFTER_PLACE)),
			 1);
}

static void add_values(struct buffer *out, const struct profile *profile, const struct record *rec)
{
	for (size_t i = 0; i < profile->metrics.count; i++) {
		buffer_add_string(out, i ? "," : ",\"values\":{");
		escape_json(out, span_of(profile->metrics.items[i].name));
		buffer_add_byte(out, ':');
		amount_format(out, rec->values[i], "null");
	}
	buffer_add_byte(out, '}');
}

static int write_record(struct jsonl_writer *l, const struct record *rec, struct error *err)
{
	const struct dict *dict = &l->reader.dict;
	struct buffer *out = &l->out->buffer;

	learn_dictionary(l, dict);
	find_stack(l, &dict->stacks, rec->stack);
	buffer_add(out, buffer_span(&l->labels));
	buffer_add(out, names_get(&l->contexts, rec->context + 1));
	add_count(out, ",\"time\":", rec->has_time, rec->time);
	buffer_add_byte(out, ',');
	buffer_add(out, leaf_place(l));
	add_values(out, &l->reader.profile, rec);
	buffer_add_string(out, ",\"stack\":[");
	for (size_t i = l->stack.count; i-- > 0;) {
		output_write(l->out, l->stack.items[i]);
		if (i)
			buffer_add_byte(out, ',');
	}
	output_write(l->out, SPAN("]}\n"));
	return output_check(l->out, err);
}

/* Runs can be named only once all profiles are known, so each input is read twice. */
struct jsonl_inputs {
	ARRAY(struct spool) inputs;
	profile_array profiles;
	id_array repeats; /* for each profile, the number of its repeat */
	size_t next;	  /* the profile that is written next */
};

static int list_profiles(struct jsonl_inputs *all, struct spool *input, struct error *err)
{
	struct reader reader;
	enum block_type type;

	reader_init(&reader, &input->in);
	while ((type = reader_next_block(&reader, err)) > BLOCK_END_OF_INPUT) {
		if (type != BLOCK_TRAILER)
			continue;
		ARRAY_PUSH(all->profiles, reader.profile);
		profile_init(&reader.profile);
	}
	reader_release(&reader);
	input_close(&input->in);
	return type == BLOCK_FAILED ? -1 : 0;
}

static int add_input(struct jsonl_inputs *all, const char *path, struct error *err)
{
	struct input in;

	ARRAY_EXTEND(all->inputs, all->inputs.count + 1);
	if (input_open(&in, path, err) < 0)
		return -1;

	struct spool *input = &ARRAY_LAST(all->inputs);
	const int status = spool_open(input, &(struct block_reader){ .in = &in }, err);

	input_close(&in);
	return status < 0 || spool_rewind(input, err) < 0 ? -1 : list_profiles(all, input, err);
}

static int number_repeats(struct jsonl_inputs *all, const struct export_job *job, struct error *err)
{
	uint32_t count = 0;

	if (all->profiles.count == 0)
		return error_set(err, "the stream holds no profiles");
	if (runs_label(&all->profiles, &(struct run_labels){ .baseline = job->baseline }, err) < 0)
		return -1;
	must(runs_find_repeats(&all->profiles, &all->repeats));
	for (uint32_t i = 0, *first = all->repeats.items; i < all->repeats.count; i++)
		first[i] = first[i] == i ? ++count : first[first[i]];
	return 0;
}

static int begin_profile(struct jsonl_writer *l, struct jsonl_inputs *all, const char *file,
			 struct error *err)
{
	if (all->next == all->profiles.count)
		return error_at(err, file, 0, "the file changed while it was read");

	const struct profile *p = &all->profiles.items[all->next];

	l->labels.len = 0;
	add_count(&l->labels, "{\"profile\":", true, all->repeats.items[all->next++]);
	add_name(&l->labels, ",\"run\":", span_of(p->run));
	add_name(&l->labels, ",\"bench\":", span_of(p->bench));
	add_name(&l->labels, ",\"rank\":", span_of(p->rank));
	add_name(&l->labels, ",\"tool\":", span_of(p->tool));
	return 0;
}

static int write_input(struct jsonl_inputs *all, struct spool *input, struct output *out,
		       struct error *err)
{
	struct jsonl_writer l = { .out = out };
	struct record rec;
	int status = spool_rewind(input, err);

	reader_init(&l.reader, &input->in);
	while (status >= 0 && (status = reader_next(&l.reader, &rec, err)) > READ_END)
		if (status == READ_PROFILE)
			status = begin_profile(&l, all, input->name, err);
		else if (status == READ_RECORD)
			status = write_record(&l, &rec, err);
	reader_release(&l.reader);
	input_close(&input->in);
	buffer_release(&l.labels);
	buffer_release(&l.text);
	names_release(&l.frames);
	names_release(&l.contexts);
	ARRAY_RELEASE(l.stack);
	return status;
}

int export_jsonl(struct export_job *job, struct error *err)
{
	struct jsonl_inputs all = { 0 };
	int status = 0;

	for (size_t i = 0; i < (job->path_count ? job->path_count : 1) && status == 0; i++)
		status = add_input(&all, job->path_count ? job->paths[i] : "-", err);
	if (status == 0)
		status = number_repeats(&all, job, err);
	for (size_t i = 0; i < all.inputs.count; i++) {
		if (status == 0)
			status = write_input(&all, &all.inputs.items[i], job->out, err);
		spool_close(&all.inputs.items[i]);
	}
	for (size_t i = 0; i < all.profiles.count; i++)
		profile_release(&all.profiles.items[i]);
	ARRAY_RELEASE(all.inputs);
	ARRAY_RELEASE(all.profiles);
	ARRAY_RELEASE(all.repeats);
	return status;
}
