#include "api/profpipe.h"

#include "stream/writer.h"

#include <unistd.h>

/* Both sets of numbers are the stream format's, so a cast converts them. */
_Static_assert((int)PROFPIPE_CALLS == (int)COMBINE_CALLS &&
		       (int)PROFPIPE_NEITHER_IS_WORSE == (int)NEITHER_IS_WORSE &&
		       (int)PROFPIPE_SAMPLES == (int)PROFILE_SAMPLES,
	       "the public enums must follow the internal ones");

struct profpipe_writer {
	struct writer out;
	struct profile profile;
	ARRAY(struct amount) values;
	bool finished;
	struct error err; /* empty until something fails */
};

static struct span name_of(const char *name)
{
	return span_of(name ? name : "");
}

static bool is_usable(struct profpipe_writer *w)
{
	if (!profpipe_writer_error(w) && w->finished)
		error_format(&w->err, "the stream is already finished");
	return !profpipe_writer_error(w);
}

struct profpipe_writer *profpipe_writer_open(int fd)
{
	struct profpipe_writer *w = calloc(1, sizeof *w);

	if (!w)
		return NULL;
	profile_init(&w->profile);
	if (isatty(fd))
		error_format(&w->err, "will not write a binary stream to a terminal");
	else
		w->finished = writer_open(&w->out, fd, "output", &w->err) < 0;
	return w;
}

static int add_metric(struct profpipe_writer *w, const struct profpipe_metric *m)
{
	const struct metric metric = { .name = name_of(m->name).ptr,
				       .unit = name_of(m->unit).ptr,
				       .combine = (enum combine)m->combine,
				       .direction = (enum direction)m->direction,
				       .real = m->real,
				       .estimated = m->estimated };

	if (!*metric.name)
		return error_set(&w->err, "a metric has no name");
	if ((unsigned)m->combine > PROFPIPE_CALLS ||
	    (unsigned)m->direction > PROFPIPE_NEITHER_IS_WORSE)
		return error_set(&w->err, "metric '%s' has an unknown combine or direction",
				 m->name);
	return profile_add_metric(&w->profile, &metric, &w->err);
}

static void copy_labels(struct profile *to, const struct profpipe_profile *from)
{
	to->tool = profile_keep(to, name_of(from->tool));
	to->run = name_of(from->run).len ? profile_keep(to, name_of(from->run)) : to->tool;
	to->bench = profile_keep(to, name_of(from->bench));
	to->rank = profile_keep(to, name_of(from->rank));
	to->path = profile_keep(to, name_of(from->path));
	to->kind = (enum profile_kind)from->kind;
	to->complete = from->complete;
	to->named = from->named;
	to->baseline = from->baseline;
	to->continues = from->continues;
}

static int end_profile(struct profpipe_writer *w)
{
	if (!is_usable(w))
		return -1;
	return w->out.profile ? writer_end_profile(&w->out, &w->err) : 0;
}

int profpipe_write_profile(struct profpipe_writer *writer, const struct profpipe_profile *profile)
{
	if (end_profile(writer) < 0)
		return -1;
	if (profile->metric_count == 0)
		return error_set(&writer->err, "a profile needs a metric");
	if (name_of(profile->run).len == 0 && name_of(profile->tool).len == 0)
		return error_set(&writer->err, "a profile needs the name of a run or of a tool");
	if ((unsigned)profile->kind > PROFPIPE_SAMPLES)
		return error_set(&writer->err, "a profile is of an unknown kind");
	profile_release(&writer->profile);
	copy_labels(&writer->profile, profile);
	for (size_t i = 0; i < profile->metric_count; i++)
		if (add_metric(writer, &profile->metrics[i]) < 0)
			return -1;
	if (!ARRAY_TRY_RESERVE(writer->values, profile->metric_count))
		return error_memory(&writer->err);
	return writer_begin_profile(&writer->out, &writer->profile, &writer->err);
}

static int take_values(struct profpipe_writer *w, const struct profpipe_value *values)
{
	for (size_t i = 0; i < w->profile.metrics.count; i++) {
		const struct metric *metric = &w->profile.metrics.items[i];
		const struct profpipe_value v = values[i];

		if (v.missing)
			w->values.items[i] = (struct amount){ 0 };
		else if (metric->real ? v.count != 0 : v.real != 0)
			return error_set(&w->err, "a value of '%s' belongs in the field '%s'",
					 metric->name, metric->real ? "real" : "count");
		else if (!isfinite(v.real))
			return error_set(&w->err, "a value of '%s' is not finite", metric->name);
		else
			w->values.items[i] =
				metric->real ? amount_real(v.real) : amount_count(v.count);
	}
	return 0;
}

static uint32_t add_frame(struct dict *dict, const struct profpipe_frame *from)
{
	struct frame frame = { .flags = (from->inlined ? FRAME_INLINED : 0U) |
					(from->stub ? FRAME_STUB : 0U) |
					(from->kernel ? FRAME_KERNEL : 0U) |
					(from->has_offset ? FRAME_HAS_OFFSET : 0U),
			       .offset = from->has_offset ? from->offset : 0,
			       .address = from->address };

	frame.module = dict_add_string(dict, name_of(from->module));
	frame.symbol = dict_add_string(dict, name_of(from->symbol));
	frame.source = dict_add_string(dict, name_of(from->source));
	frame.host = dict_add_string(dict, name_of(from->host));
	return dict_add_frame(dict, &frame);
}

static uint32_t add_context(struct dict *dict, const struct profpipe_record *from)
{
	struct context context = { 0 };

	context.event = dict_add_string(dict, name_of(from->event));
	context.thread = dict_add_string(dict, name_of(from->thread));
	context.comm = dict_add_string(dict, name_of(from->comm));
	context.window = dict_add_string(dict, name_of(from->window));
	context.process = dict_add_string(dict, name_of(from->process));
	context.cpu = dict_add_string(dict, name_of(from->cpu));
	context.flags = from->unweighted ? CONTEXT_UNWEIGHTED : 0;
	return dict_add_context(dict, &context);
}

int profpipe_write_record(struct profpipe_writer *writer, const struct profpipe_record *record)
{
	if (!is_usable(writer))
		return -1;
	if (!writer->out.profile)
		return error_set(&writer->err, "a record came before any profile");
	if (record->view != 0)
		return error_set(&writer->err, "only view 0 can be written");
	if (record->frame_count > MAX_STACK_DEPTH)
		return error_set(&writer->err, STACK_TOO_DEEP);
	if (take_values(writer, record->values) < 0 ||
	    writer_make_room(&writer->out, 0, &writer->err) < 0)
		return -1;

	struct dict *dict = &writer->out.dict;
	struct record rec = { .context = add_context(dict, record),
			      .has_time = record->has_time,
			      .time = record->time,
			      .values = writer->values.items };

	for (size_t i = 0; i < record->frame_count; i++)
		rec.stack = dict_add_stack(dict, rec.stack, add_frame(dict, &record->frames[i]));
	return writer_record(&writer->out, &rec, &writer->err);
}

int profpipe_writer_finish(struct profpipe_writer *writer)
{
	if (end_profile(writer) < 0)
		return -1;
	writer->finished = true;
	return writer_finish(&writer->out, &writer->err);
}

const char *profpipe_writer_error(const struct profpipe_writer *writer)
{
	return !writer ? "out of memory" : *writer->err.text ? writer->err.text : NULL;
}

void profpipe_writer_close(struct profpipe_writer *writer)
{
	if (!writer)
		return;
	writer_release(&writer->out);
	profile_release(&writer->profile);
	ARRAY_RELEASE(writer->values);
	free(writer);
}
