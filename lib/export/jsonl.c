/* A JSON object for each record, every one with the same fields. */
#include "export/export.h"

#include "base/escape.h"
#include "base/number.h"

#include <inttypes.h>

struct lister {
	struct output *out;
	const struct profile *profile;
	const struct dict *dict;
	struct buffer labels; /* how each line of the profile starts */
	/* The object for each of the dictionary's frames, and where each one starts and ends. */
	struct buffer objects;
	ARRAY(size_t) bounds;
	uint64_t generation;
	id_array frames;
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

static void add_place(struct buffer *out, const struct dict *dict, const struct frame *frame)
{
	add_name(out, "\"module\":", dict_string(dict, frame->module));
	add_name(out, ",\"symbol\":", dict_string(dict, frame->symbol));
	add_name(out, ",\"source\":", dict_string(dict, frame->source));
}

static void add_frame(struct buffer *out, const struct dict *dict, const struct frame *frame)
{
	buffer_add_byte(out, '{');
	add_place(out, dict, frame);
	add_name(out, ",\"host\":", dict_string(dict, frame->host));
	add_count(out, ",\"offset\":", frame->flags & FRAME_HAS_OFFSET, frame->offset);
	/* As a number, a kernel address would lose digits in most readers of JSON. */
	if (frame->address)
		buffer_printf(out, ",\"address\":\"0x%" PRIx64 "\"", frame->address);
	else
		buffer_add_string(out, ",\"address\":null");
	buffer_printf(out, ",\"inlined\":%s,\"kernel\":%s}",
		      frame->flags & FRAME_INLINED ? "true" : "false",
		      frame->flags & FRAME_KERNEL ? "true" : "false");
}

static bool learn_frames(struct lister *l)
{
	if (l->generation != l->dict->generation)
		l->bounds.count = l->objects.len = 0;
	l->generation = l->dict->generation;
	while (l->bounds.count <= SET_COUNT(l->dict->frames)) {
		if (l->bounds.count)
			add_frame(&l->objects, l->dict,
				  dict_frame(l->dict, (uint32_t)l->bounds.count - 1));
		if (!ARRAY_PUSH(l->bounds, l->objects.len))
			return false;
	}
	return !l->objects.failed;
}

static void add_context(struct buffer *out, const struct dict *dict, const struct context *context)
{
	add_name(out, ",\"event\":", dict_string(dict, context->event));
	add_name(out, ",\"thread\":", dict_string(dict, context->thread));
	add_name(out, ",\"comm\":", dict_string(dict, context->comm));
	add_name(out, ",\"window\":", dict_string(dict, context->window));
	add_count(out, ",\"view\":", true, context->view);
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

static void write_stack(struct lister *l)
{
	buffer_add_string(&l->out->buffer, ",\"stack\":[");
	for (size_t i = l->frames.count; i-- > 0;) {
		const size_t *bounds = &l->bounds.items[l->frames.items[i]];

		output_write(l->out, span_between(l->objects.bytes + bounds[0],
						  l->objects.bytes + bounds[1]));
		buffer_add_string(&l->out->buffer, i ? "," : "");
	}
	output_write(l->out, SPAN("]}\n"));
}

static int write_record(struct lister *l, const struct record *rec, struct error *err)
{
	static const struct frame unknown = { 0 };
	struct buffer *out = &l->out->buffer;

	if (l->labels.failed || !learn_frames(l) ||
	    !tree_frames(&l->dict->stacks, rec->stack, &l->frames))
		return error_memory(err);
	buffer_add(out, buffer_span(&l->labels));
	add_context(out, l->dict, dict_context(l->dict, rec->context));
	add_count(out, ",\"time\":", rec->has_time, rec->time);
	buffer_add_byte(out, ',');
	add_place(out, l->dict,
		  l->frames.count ? dict_frame(l->dict, l->frames.items[0]) : &unknown);
	add_values(out, l->profile, rec);
	write_stack(l);
	return output_check(l->out, err);
}

static int write_profile(struct export_job *job, size_t index, size_t number, struct error *err)
{
	struct catalog_visit visit;
	struct lister l = { .out = job->out,
			    .profile = &job->catalog->entries.items[index].profile,
			    .dict = &visit.reader.dict };
	struct record rec;
	int status;

	if (catalog_visit_open(&visit, job->catalog, index, err) < 0)
		return -1;
	visit.reader.forgetful = true;
	add_count(&l.labels, "{\"profile\":", true, number);
	add_name(&l.labels, ",\"run\":", span_of(l.profile->run));
	add_name(&l.labels, ",\"bench\":", span_of(l.profile->bench));
	add_name(&l.labels, ",\"rank\":", span_of(l.profile->rank));
	add_name(&l.labels, ",\"tool\":", span_of(l.profile->tool));
	do
		status = reader_next(&visit.reader, &rec, err);
	while (status == READ_RECORD && (status = write_record(&l, &rec, err)) == 0);
	buffer_release(&l.labels);
	buffer_release(&l.objects);
	ARRAY_RELEASE(l.bounds);
	ARRAY_RELEASE(l.frames);
	return catalog_visit_close(&visit, status, err);
}

int export_jsonl(struct export_job *job, struct error *err)
{
	size_t number = 0;

	for (size_t i = 0; i < job->catalog->entries.count; i++) {
		number += i == 0 || !job->catalog->entries.items[i].profile.continues;
		if (write_profile(job, i, number, err) < 0)
			return -1;
	}
	return 0;
}
