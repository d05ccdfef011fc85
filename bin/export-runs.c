#include "cli/program.h"
#include "export/export.h"
#include "stream/runs.h"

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

struct settings {
	exporter *write;
	const char *metric;
	struct run_labels labels;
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

static int read_flags(struct invocation *inv, struct settings *s)
{
	int flag;

	while ((flag = program_next_flag(inv)) > FLAG_END) {
		if (flag == 'm')
			s->metric = inv->options.value;
		else if (flag == 'b')
			s->labels.baseline = inv->options.value;
		else
			s->write = find_format(inv->options.value);
		if (!s->write)
			return options_reject(&inv->options, EXPORT_FORMATS, &inv->err);
	}
	if (flag == FLAG_END && s->write == export_jsonl && s->metric)
		return error_set(&inv->err, "jsonl holds every metric, and takes no --metric");
	if (flag == FLAG_END && s->write == export_pprof && isatty(STDOUT_FILENO))
		return error_set(&inv->err, "will not write pprof's binary format to a terminal; "
					    "redirect it to a file");
	return flag;
}

static int read_catalog(struct invocation *inv, const struct settings *s, struct catalog *catalog)
{
	const struct options *opts = &inv->options;

	if (catalog_add_paths(catalog, opts->operands, opts->operand_count, &inv->err) < 0)
		return -1;
	if (catalog->entries.count == 0)
		return error_set(&inv->err, "the stream holds no profiles");
	return runs_label(catalog, &s->labels, &inv->err);
}

static int export(struct invocation *inv, const struct settings *s)
{
	struct catalog catalog = { 0 };
	struct output out;
	struct export_job job = { .catalog = &catalog, .metric = s->metric, .out = &out };
	int status = -1;

	output_init(&out, STDOUT_FILENO, "standard output");
	if (read_catalog(inv, s, &catalog) == 0 && s->write(&job, &inv->err) == 0)
		status = output_flush(&out, &inv->err);
	if (status == 0 && job.unmatched)
		program_say(inv, "left out %" PRIu64 " stack%s that a partial run does not list",
			    job.unmatched, job.unmatched == 1 ? "" : "s");
	output_release(&out);
	catalog_release(&catalog);
	return status;
}

int main(int argc, char **argv)
{
	struct invocation inv;
	struct settings s = { .write = export_folded };

	program_start(&inv, &program, argc, argv);
	if (read_flags(&inv, &s) < 0)
		return (int)program_misused(&inv);
	return (int)program_end(&inv, export(&inv, &s));
}
