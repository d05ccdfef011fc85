/* A reader of one's own: lines of "SECONDS FUNCTION" in, a profpipe stream out. */
#include <profpipe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	struct profpipe_metric time = { .name = "time", .unit = "s", .real = true };
	struct profpipe_profile run = { .tool = "timings", .metrics = &time, .metric_count = 1 };
	struct profpipe_frame leaf = { 0 };
	struct profpipe_value value = { 0 };
	struct profpipe_record record = { .frames = &leaf, .frame_count = 1, .values = &value };
	struct profpipe_writer *out = profpipe_writer_open(1);
	const char *error = NULL;
	char line[4096], *rest;

	run.named = argc > 1;
	run.run = argv[1];
	profpipe_write_profile(out, &run);
	while (!error && fgets(line, sizeof line, stdin)) {
		const bool whole = strchr(line, '\n') || feof(stdin);

		line[strcspn(line, "\r\n")] = '\0';
		value.real = strtod(line, &rest);
		leaf.symbol = rest + strspn(rest, " \t");
		if (!whole || rest == line || leaf.symbol == rest)
			error = "expected a line of SECONDS FUNCTION";
		profpipe_write_record(out, &record);
	}
	if (ferror(stdin) || !leaf.symbol)
		error = "the input is empty or cannot be read";
	/* A failure sticks, so one check covers every call above. */
	if (!error && profpipe_writer_finish(out) < 0)
		error = profpipe_writer_error(out);
	if (error)
		fprintf(stderr, "parse-timings: %s\n", error);
	profpipe_writer_close(out);
	return error ? 2 : 0;
}
