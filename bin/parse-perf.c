#include "cli/parser.h"
#include "readers/perf/perf.h"
#include "readers/perfdata/perfdata.h"

#include <sched.h>
#include <sys/stat.h>

struct perf_settings {
	struct perf_options perf;
	struct perfdata_options data;
};

enum {
	FLAG_LINES = FLAG_LONG_ONLY,
	FLAG_SYMFS,
};

static const struct flag flags[] = {
	PARSER_FLAGS,
	{ FLAG_LINES, "lines", NULL, "with perf.data, add source lines and inlined frames" },
	{ FLAG_SYMFS, "symfs", "DIR", "with perf.data, look for binaries in DIR first" },
	{ 'j', "threads", "N", "use up to N threads (default: the usable CPUs)" },
	{ 0 },
};

static bool is_directory(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 && S_ISDIR(st.st_mode);
}

static int take_flag(void *own, const struct options *opts, struct error *err)
{
	struct perf_settings *settings = own;
	uint64_t threads;

	if (opts->flag->id == FLAG_LINES) {
		settings->data.lines = true;
	} else if (opts->flag->id == FLAG_SYMFS) {
		if (!is_directory(opts->value))
			return options_reject(opts, "a directory", err);
		settings->data.symfs = opts->value;
	} else {
		if (options_count(opts, &threads, err) < 0 || threads == 0)
			return options_reject(opts, "a number of 1 or more", err);
		settings->perf.threads = settings->data.threads = threads;
	}
	return 0;
}

/* "perf record --kcore" and "--threads" write a folder that holds a file named data. */
static int locate(const char *operand, struct buffer *path, struct error *err)
{
	struct stat st;

	(void)err;
	buffer_printf(path, "%s/data", operand);
	if (strcmp(operand, "-") == 0 || stat(buffer_string(path), &st) < 0 || !S_ISREG(st.st_mode))
		path->len = strlen(operand);
	return 0;
}

static int parse(struct parse_job *job, void *own, struct error *err)
{
	const struct perf_settings *settings = own;

	if (!input_is_perf_data(job->in))
		return perf_parse(job, &settings->perf, err);
	program_catch_bus_error("parse-perf", job->in->name);
	return perfdata_parse(job, &settings->data, err);
}

static const struct parser parser = {
	.program = { "parse-perf", "[FILE]...", "Turn perf.data or perf script text into a stream.",
		     flags, true },
	.has_ceiling = true,
	.take_flag = take_flag,
	.locate = locate,
	.parse = parse,
};

static size_t usable_cpus(void)
{
	cpu_set_t cpus;

	/* It fails only where there are more than the set can hold. */
	return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus)
							     : CPU_SETSIZE;
}

int main(int argc, char **argv)
{
	const size_t threads = usable_cpus();
	struct perf_settings settings = { .perf.threads = threads, .data.threads = threads };

	return (int)parser_main(&parser, &settings, argc, argv);
}
