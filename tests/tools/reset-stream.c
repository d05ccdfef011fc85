/* Copies a stream, with a fresh dictionary before each record whose number is a multiple of N. */
#include "cli/program.h"
#include "import.h"
#include "stream/reader.h"

static const struct flag flags[] = {
	{ 'n', "every", "N", "records for each dictionary (default 1)" },
	{ 0 },
};

static const struct program program = { "reset-stream", "",
					"Copy a stream, with many fresh dictionaries.", flags,
					true };

struct copier {
	struct reader in;
	struct writer out;
	id_array frames;
	uint64_t every, records;
};

static int copy_record(struct copier *c, struct record rec, struct error *err)
{
	struct dict *dict = &c->out.dict;

	if (++c->records % c->every == 0 && writer_reset(&c->out, err) < 0)
		return -1;
	if (!tree_frames(&c->in.dict.stacks, rec.stack, &c->frames))
		return error_memory(err);

	const struct context context = import_context(dict, &c->in.dict, rec.context);

	rec.context = dict_add_context(dict, &context);
	rec.stack = 0;
	for (size_t i = c->frames.count; i-- > 0;) {
		const struct frame frame = import_frame(dict, &c->in.dict, c->frames.items[i]);

		rec.stack = dict_add_stack(dict, rec.stack, dict_add_frame(dict, &frame));
	}
	return writer_record(&c->out, &rec, err);
}

static int copy_all(struct copier *c, struct error *err)
{
	struct record rec;
	enum read_status status;

	while ((status = reader_next(&c->in, &rec, err)) > READ_END)
		if ((status == READ_PROFILE  ? writer_begin_profile(&c->out, &c->in.profile, err)
		     : status == READ_RECORD ? copy_record(c, rec, err)
					     : writer_end_profile(&c->out, err)) < 0)
			return -1;
	return status == READ_END ? writer_finish(&c->out, err) : -1;
}

int main(int argc, char **argv)
{
	struct copier c = { .every = 1 };
	struct invocation inv;
	struct input in;
	int flag, status = -1;

	program_start(&inv, &program, argc, argv);
	while ((flag = program_next_flag(&inv)) != FLAG_END)
		if (flag < 0 || options_count(&inv.options, &c.every, &inv.err) < 0 ||
		    (c.every == 0 && options_reject(&inv.options, "1 or more", &inv.err) < 0))
			return (int)program_misused(&inv);
	if (program_open_stream(&inv, &c.out) == 0 && input_open(&in, "-", &inv.err) == 0) {
		reader_init(&c.in, &in);
		status = copy_all(&c, &inv.err);
		reader_release(&c.in);
		input_close(&in);
	}
	writer_release(&c.out);
	ARRAY_RELEASE(c.frames);
	return (int)program_end(&inv, status);
}
