/*
 * Prints a line for each profile of the stream on standard input, with tabs between its run, round,
 * elapsed time, CPU time and peak memory. A missing total is "-".
 */
#include "cli/program.h"
#include "stream/reader.h"

#include <inttypes.h>
#include <stdio.h>

static const struct program program = { .name = "list-executions" };

static void print_execution(const struct profile *profile)
{
	printf("%s\t%" PRIu64, profile->run, profile->execution.round);
	for (enum total total = 0; total < TOTAL_COUNT; total++) {
		const struct amount value = profile->execution.totals[total];

		if (value.kind == AMOUNT_MISSING)
			printf("\t-");
		else
			printf("\t%" PRIu64, value.count);
	}
	printf("\n");
}

int main(int argc, char **argv)
{
	enum read_status status = READ_FAILED;
	struct invocation inv;
	struct reader reader;
	struct record record;
	struct input in;

	program_start(&inv, &program, argc, argv);
	if (input_open(&in, "-", &inv.err) == 0) {
		reader_init(&reader, &in);
		while ((status = reader_next(&reader, &record, &inv.err)) > READ_END)
			if (status == READ_PROFILE_END)
				print_execution(&reader.profile);
		reader_release(&reader);
		input_close(&in);
	}
	fflush(stdout);
	return (int)program_end(&inv, status);
}
