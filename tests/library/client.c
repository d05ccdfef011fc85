/* Uses the public header alone. "copy" relays a stream; any other word names a misuse to try. */
#include <math.h>
#include <profpipe.h>
#include <stdio.h>
#include <string.h>

/* The library has a function of this name too, which must stay its own. */
int buffer_grow;

static int report(const char *error)
{
	fprintf(stderr, "client: %s\n", error);
	return 2;
}

static int copy(struct profpipe_writer *out)
{
	struct profpipe_reader *in = profpipe_reader_open(0, "standard input");
	struct profpipe_profile profile;
	struct profpipe_record record;
	enum profpipe_item item;

	while ((item = profpipe_read(in, &profile, &record)) > PROFPIPE_END) {
		if (item == PROFPIPE_PROFILE)
			profpipe_write_profile(out, &profile);
		else
			profpipe_write_record(out, &record);
	}

	const int status = item == PROFPIPE_FAILED ? report(profpipe_reader_error(in)) : 0;

	profpipe_reader_close(in);
	return status;
}

static void misuse(struct profpipe_writer *out, const char *how)
{
	const struct profpipe_metric metric = { .name = "n", .real = strcmp(how, "nan") == 0 };
	const struct profpipe_profile profile = { .tool = strcmp(how, "nameless") ? "t" : NULL,
						  .metrics = &metric,
						  .metric_count = strcmp(how, "no-metric") != 0 };
	const struct profpipe_value value = { .real = metric.real		  ? NAN
						      : strcmp(how, "field") == 0 ? 1.5
										  : 0 };
	const struct profpipe_record record = { .values = &value,
						.view = strcmp(how, "view") == 0 };

	if (strcmp(how, "no-profile") != 0)
		profpipe_write_profile(out, &profile);
	if (strcmp(how, "late") == 0)
		profpipe_writer_finish(out);
	profpipe_write_record(out, &record);
}

int main(int argc, char **argv)
{
	struct profpipe_writer *out = profpipe_writer_open(1);
	int status = 0;

	if (argc > 1 && strcmp(argv[1], "copy") != 0)
		misuse(out, argv[1]);
	else
		status = copy(out);
	if (status == 0 && profpipe_writer_finish(out) < 0)
		status = report(profpipe_writer_error(out));
	profpipe_writer_close(out);
	return status;
}
