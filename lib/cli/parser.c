#include "cli/parser.h"

#include "cli/progress.h"
#include "readers/guess.h"

#include <inttypes.h>

struct parser_run {
	struct invocation inv;
	const struct parser *parser;
	void *settings;
	struct parse_job labels;
	struct names notes; /* of all profiles so far; each is printed once */
};

static int read_flags(struct parser_run *run)
{
	const struct options *opts = &run->inv.options;
	int flag;

	while ((flag = program_next_flag(&run->inv)) > FLAG_END) {
		if (flag == 'B')
			run->labels.bench = opts->value;
		else if (flag == 'r' && !*opts->value)
			return options_reject(opts, "a name", &run->inv.err);
		else if (flag == 'r')
			run->labels.run = opts->value;
		else if (run->parser->take_flag(run->settings, opts, &run->inv.err) < 0)
			return -1;
	}
	return flag;
}

static void report_gaps(const struct parser_run *run, const struct parse_job *job,
			uint32_t first_note)
{
	for (uint32_t note = first_note; note < names_limit(&run->notes); note++)
		program_say(&run->inv, "%s: %s", job->in->name, names_get(&run->notes, note).ptr);
	if (job->skipped_lines)
		program_say(&run->inv, "%s: skipped %" PRIu64 " unrecognized line%s", job->in->name,
			    job->skipped_lines, job->skipped_lines == 1 ? "" : "s");
	if (job->lost_samples)
		program_say(&run->inv, "%s: the profiler lost %" PRIu64 " sample%s", job->in->name,
			    job->lost_samples, job->lost_samples == 1 ? "" : "s");
}

/* A guess is no ground for refusal, but after a failure it is worth adding. */
static void suggest_other_parser(struct parser_run *run, const struct input *in)
{
	struct error hint;
	const size_t name = strlen(in->name) + strlen(": ");

	if (guess_refuse_others(in, run->parser->program.name, &hint) < 0 &&
	    strcmp(hint.text, run->inv.err.text) != 0)
		error_format(&run->inv.err, "%s; %s", run->inv.err.text,
			     span_from(span_of(hint.text), name).ptr);
}

/* Whether the reader skipped more lines than half of those in the input's head. */
static bool skipped_most(const struct parse_job *job)
{
	uint64_t lines = 0;

	for (struct span rest = input_head(job->in); job->skipped_lines && rest.len; lines++)
		span_split(&rest, '\n');
	return 2 * job->skipped_lines > lines;
}

static int parse_path(struct parser_run *run, const char *operand, const char *path)
{
	struct parse_job job = run->labels;
	struct input in;

	if (input_open(&in, path, &run->inv.err) < 0)
		return -1;
	job.in = &in;
	job.directory = strcmp(operand, path) != 0 ? operand : NULL;
	progress_start(&in);

	const uint32_t first_note = names_limit(&run->notes);
	int status = run->parser->parse(&job, run->settings, &run->inv.err);

	progress_stop(&in);
	if (status == 0 && skipped_most(&job))
		status = guess_refuse_others(&in, run->parser->program.name, &run->inv.err);
	if (status < 0)
		suggest_other_parser(run, &in);
	else
		report_gaps(run, &job, first_note);
	input_close(&in);
	return status;
}

static int parse_operand(struct parser_run *run, const char *operand)
{
	struct buffer path = { 0 };
	int status;

	if (guess_refuse_directory(operand, run->parser->program.name, &run->inv.err) < 0)
		return -1;
	if (!run->parser->locate)
		return parse_path(run, operand, operand);
	status = run->parser->locate(operand, &path, &run->inv.err);
	if (status == 0)
		status = parse_path(run, operand, buffer_string(&path));
	buffer_release(&path);
	return status;
}

static int parse_operands(struct parser_run *run)
{
	const struct options *opts = &run->inv.options;

	if (opts->operand_count == 0 && parse_operand(run, "-") < 0)
		return -1;
	for (size_t i = 0; i < opts->operand_count; i++)
		if (parse_operand(run, opts->operands[i]) < 0)
			return -1;
	if (run->parser->finish &&
	    run->parser->finish(&run->labels, run->settings, &run->inv.err) < 0)
		return -1;
	return writer_finish(run->labels.out, &run->inv.err);
}

enum exit_status parser_main(const struct parser *parser, void *settings, int argc, char **argv)
{
	struct writer out;
	struct parser_run run = { .parser = parser, .settings = settings, .labels.out = &out };

	run.labels.notes = &run.notes;
	program_start(&run.inv, &parser->program, argc, argv);
	if (parser->has_ceiling)
		program_return_freed_memory();
	if (read_flags(&run) < 0)
		return program_misused(&run.inv);

	const int status = program_open_stream(&run.inv, &out) < 0 ? -1 : parse_operands(&run);
	const enum exit_status end =
		program_end(&run.inv, status); /* the next program waits for this */

	writer_release(&out);
	names_release(&run.notes);
	return end;
}
