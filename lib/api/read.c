#include "api/profpipe.h"

#include "stream/reader.h"

struct profpipe_reader {
	struct input in;
	struct reader reader;
	bool opened;
	id_array stack;
	ARRAY(struct profpipe_metric) metrics;
	ARRAY(struct profpipe_frame) frames;
	ARRAY(struct profpipe_value) values;
	struct error err; /* empty until something fails */
	char name[];
};

struct profpipe_reader *profpipe_reader_open(int fd, const char *name)
{
	const struct span label = span_of(name ? name : "input");
	struct profpipe_reader *r = calloc(1, sizeof *r + label.len + 1);

	if (!r)
		return NULL;
	memcpy(r->name, label.ptr, label.len);
	r->opened = input_open_fd(&r->in, fd, r->name, &r->err) == 0;
	reader_init(&r->reader, &r->in);
	return r;
}

static enum profpipe_item give_profile(struct profpipe_reader *r, struct profpipe_profile *to)
{
	const struct profile *p = &r->reader.profile;

	if (!ARRAY_TRY_RESERVE(r->metrics, p->metrics.count) ||
	    !ARRAY_TRY_RESERVE(r->values, p->metrics.count))
		return error_memory(&r->err);
	for (size_t i = 0; i < p->metrics.count; i++) {
		const struct metric *m = &p->metrics.items[i];

		r->metrics.items[i] = (struct profpipe_metric){
			.name = m->name,
			.unit = m->unit,
			.combine = (enum profpipe_combine)m->combine,
			.direction = (enum profpipe_direction)m->direction,
			.real = m->real,
			.estimated = m->estimated,
		};
	}
	*to = (struct profpipe_profile){
		.run = p->run,
		.bench = p->bench,
		.rank = p->rank,
		.tool = p->tool,
		.path = p->path,
		.kind = (enum profpipe_kind)p->kind,
		.complete = p->complete,
		.named = p->named,
		.baseline = p->baseline,
		.continues = p->continues,
		.metrics = r->metrics.items,
		.metric_count = p->metrics.count,
	};
	return PROFPIPE_PROFILE;
}

static struct profpipe_frame public_frame(const struct dict *dict, const struct frame *frame)
{
	return (struct profpipe_frame){
		.module = dict_string(dict, frame->module).ptr,
		.symbol = dict_string(dict, frame->symbol).ptr,
		.source = dict_string(dict, frame->source).ptr,
		.host = dict_string(dict, frame->host).ptr,
		.address = frame->address,
		.offset = frame->offset,
		.has_offset = frame->flags & FRAME_HAS_OFFSET,
		.inlined = frame->flags & FRAME_INLINED,
		.kernel = frame->flags & FRAME_KERNEL,
		.stub = frame->flags & FRAME_STUB,
	};
}

static struct profpipe_value public_value(struct amount value)
{
	return (struct profpipe_value){ .count = value.kind == AMOUNT_COUNT ? value.count : 0,
					.real = value.kind == AMOUNT_REAL ? value.real : 0,
					.missing = value.kind == AMOUNT_MISSING };
}

static enum profpipe_item give_record(struct profpipe_reader *r, const struct record *rec,
				      struct profpipe_record *to)
{
	const struct dict *dict = &r->reader.dict;
	const struct context *context = dict_context(dict, rec->context);

	if (!tree_frames(&dict->stacks, rec->stack, &r->stack) ||
	    !ARRAY_TRY_RESERVE(r->frames, r->stack.count))
		return error_memory(&r->err);
	for (size_t i = 0; i < r->stack.count; i++)
		r->frames.items[r->stack.count - 1 - i] =
			public_frame(dict, dict_frame(dict, r->stack.items[i]));
	for (size_t i = 0; i < r->reader.profile.metrics.count; i++)
		r->values.items[i] = public_value(rec->values[i]);
	*to = (struct profpipe_record){
		.event = dict_string(dict, context->event).ptr,
		.thread = dict_string(dict, context->thread).ptr,
		.comm = dict_string(dict, context->comm).ptr,
		.window = dict_string(dict, context->window).ptr,
		.frames = r->frames.items,
		.frame_count = r->stack.count,
		.values = r->values.items,
		.time = rec->time,
		.has_time = rec->has_time,
		.view = context->view,
		.process = dict_string(dict, context->process).ptr,
		.cpu = dict_string(dict, context->cpu).ptr,
		.unweighted = context->flags & CONTEXT_UNWEIGHTED,
	};
	return PROFPIPE_RECORD;
}

enum profpipe_item profpipe_read(struct profpipe_reader *reader, struct profpipe_profile *profile,
				 struct profpipe_record *record)
{
	enum read_status status;
	struct record rec;

	if (profpipe_reader_error(reader))
		return PROFPIPE_FAILED;
	do
		status = reader_next(&reader->reader, &rec, &reader->err);
	while (status == READ_PROFILE_END);
	if (status == READ_PROFILE)
		return give_profile(reader, profile);
	if (status == READ_RECORD)
		return give_record(reader, &rec, record);
	return status == READ_END ? PROFPIPE_END : PROFPIPE_FAILED;
}

const char *profpipe_reader_error(const struct profpipe_reader *reader)
{
	return !reader ? "out of memory" : *reader->err.text ? reader->err.text : NULL;
}

void profpipe_reader_close(struct profpipe_reader *reader)
{
	if (!reader)
		return;
	reader_release(&reader->reader);
	if (reader->opened)
		input_close(&reader->in);
	ARRAY_RELEASE(reader->stack);
	ARRAY_RELEASE(reader->metrics);
	ARRAY_RELEASE(reader->frames);
	ARRAY_RELEASE(reader->values);
	free(reader);
}
