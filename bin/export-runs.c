#include "cli/program.h"
#include "export/export.h"

#include <inttypes.h>
#include <unistd.h>

#define EXPORT_FORMATS "folded, jsonl or pprof"

static const struct flag flags[] = {
	{ 'f', "format", "FORMAT", EXPORT_FORMATS " (default: folded)" },
	{ 'm', "metric", "NAME", "what stacks weigh; A/B takes B in a run without A" },
	{ 'b', "baseline", "RUN", "put RUN in the first column" },
	{ 0 },
};

static const struct program program = { "export-runs", "[FILE]...",
					"Write streams in another tool's format.", flags, false };

struct export_settings {
	exporter *write;
	struct export_job job;
};

static exporter *find_format(const char *name)
{
	static const struct {
		const char *name;
		exporter *write;
	} formats[] = {
		{ "folded", export_folded },
		{ "jsonl", export_jsonl },
		{ "pprof", export_pprof },
	};

	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (strcmp(name, formats[i].name) == 0)
			return formats[i].write;
	return NULL;
}

static int read_flags(struct invocation *inv, struct export_settings *s)
{
	int flag;

	while ((flag = program_next_flag(inv)) > FLAG_END) {
		if (flag == 'm')
			s->job.metric = inv->options.value;
		else if (flag == 'b')
			s->job.baseline = inv->options.value;
		else
			s->write = find_format(inv->options.value);
		if (!s->write)
			return options_reject(&inv->options, EXPORT_FORMATS, &inv->err);
	}
	if (flag == FLAG_END && s->write == export_jsonl && s->job.metric)
		return error_set(&inv->err, "jsonl holds every metric, and takes no --metric");
	if (flag == FLAG_END && s->write == export_pprof && isatty(STDOUT_FILENO))
		return error_set(&inv->err, "will not write pprof's binary format to a terminal; "
					    "redirect it to a file");
	return flag;
}

static int export(struct invocation *inv, struct export_settings *s)
{
	struct export_job *job = &s->job;
	struct output out;

	output_init(&out, STDOUT_FILENO, "standard output");
	job->paths = inv->options.operands;
	job->path_count = inv->options.operand_count;
	job->out = &out;

	const int status = s->write(job, &inv->err) < 0 ? -1 : output_flush(&out, &inv->err);

	if (status == 0 && job->unmatched)
		program_say(inv, "left out %" PRIu64 " stack%s that a partial run does not list",
			    job->unmatched, job->unmatched == 1 ? "" : "s");
	output_release(&out);
	job->out = NULL;
	return status;
}

int main(int argc, char **argv)
{
	struct invocation inv;
	struct export_settings s = { .write = export_folded };

	program_start(&inv, &program, argc, argv);
	if (read_flags(&inv, &s) < 0)
		return (int)program_misused(&inv);
	return (int)program_end(&inv, export(&inv, &s));
}
