#include "readers/stat/stat.h"

#include "base/lines.h"
#include "base/number.h"
#include "readers/stat/line.h"
#include "readers/stat/report.h"
#include "stream/event.h"
#include "stream/unit.h"

#define TITLE "Performance counter stats for "

/* The whole file is read first, since its reports are labelled by how they differ. */
struct stat_reader {
	struct builder builder;
	struct lines lines;
	ARRAY(struct stat_reading) readings;
	ARRAY(struct stat_report) reports;
	struct stat_report report; /* the one being read */
	bool in_text;		   /* between a title and the time elapsed */
	bool after_counter;
	uint64_t window;   /* the number of the current interval, from 1 */
	double start, end; /* of that interval, in seconds */
	struct buffer text;
};

/* "cpu_core/cycles/u" is "cycles:u". No name keeps a '/' or a ',', which --metric takes apart. */
static void name_event(struct stat_reader *r, const struct stat_line *line,
		       struct stat_reading *reading)
{
	struct span rest = line->event, pmu = span_split(&rest, '/');

	if (rest.len && (span_is(pmu, "cpu") || event_parse(line->event).hybrid))
		reading->core_kind = builder_name(&r->builder, pmu);
	else
		rest = line->event;
	span_chop(&rest, "/");

	const struct span base =
		span_head(span_head(rest, span_find(rest, "/")), span_find(rest, ":"));

	r->text.len = 0;
	buffer_add(&r->text, event_usual_name(base));
	buffer_add(&r->text, span_from(rest, base.len));
	buffer_add(&r->text, line->pmu);
	buffer_add_string(&r->text, line->cgroup.len ? "@" : "");
	buffer_add(&r->text, line->cgroup);
	for (size_t i = 0; i < r->text.len; i++)
		if (r->text.bytes[i] == '/' || r->text.bytes[i] == ',')
			r->text.bytes[i] = ':';
	reading->key.event = builder_name(&r->builder, buffer_span(&r->text));
}

/* Some versions print a clock with no unit: in milliseconds with decimals, or in nanoseconds. */
static struct span unit_of(const struct stat_line *line)
{
	const struct unit unit = unit_find(line->unit);

	if (!line->unit.len &&
	    (span_starts(line->event, "task-clock") || span_starts(line->event, "cpu-clock")))
		return line->value.kind == AMOUNT_REAL ? SPAN("ms") : SPAN("ns");
	return unit.dimension == DIMENSION_NONE ? line->unit : span_of(unit.name);
}

static void add_reading(struct stat_reader *r, const struct stat_line *line)
{
	struct stat_reading reading = {
		.key = { .thread = builder_name(&r->builder, line->thread),
			 .comm = builder_name(&r->builder, line->comm),
			 .cpu = builder_name(&r->builder, line->cpu) },
		.unit = builder_name(&r->builder, unit_of(line)),
		.value = line->value,
		.spread = line->spread,
		.running = line->running,
	};

	name_event(r, line, &reading);
	if (r->window) {
		r->text.len = 0;
		number_add_count(&r->text, r->window);
		reading.key.window = builder_name(&r->builder, buffer_span(&r->text));
	}
	ARRAY_PUSH(r->readings, reading);
}

/* The interval's length becomes one more counter. */
static void end_interval(struct stat_reader *r)
{
	struct stat_line length = stat_line_empty;

	length.event = SPAN("time-elapsed");
	length.unit = SPAN("s");
	length.value = amount_real(round((r->end - r->start) * 1e9) / 1e9);
	add_reading(r, &length);
}

static bool same_counter(const struct stat_reading *a, const struct stat_reading *b)
{
	return memcmp(&a->key, &b->key, sizeof a->key) == 0 && a->core_kind == b->core_kind;
}

/* The length of the shortest sequence of counters that the readings repeat. */
static size_t find_period(const struct stat_reading *readings, size_t count)
{
	size_t *borders = xcalloc(count, sizeof *borders); /* Knuth, Morris and Pratt's */
	size_t border = 0;

	for (size_t i = 1; i < count; i++) {
		while (border && !same_counter(&readings[i], &readings[border]))
			border = borders[border - 1];
		borders[i] = border += same_counter(&readings[i], &readings[border]);
	}
	free(borders);
	return count - border;
}

/* With -x and -j, nothing but the repetition shows where one run ends and the next begins. */
static int end_report(struct stat_reader *r, struct error *err)
{
	if (r->in_text)
		return lines_error(&r->lines, err, "the report is cut off before its time elapsed");
	if (r->window)
		end_interval(r);

	struct stat_report report = r->report;
	const size_t count = r->readings.count - report.first;

	r->after_counter = false;
	r->report = (struct stat_report){ .first = r->readings.count };
	r->window = 0;
	r->end = 0;
	if (count == 0)
		return 0;
	report.count = find_period(&r->readings.items[report.first], count);
	if (count < 2 * report.count)
		report.count = count;
	if (count % report.count)
		return lines_error(&r->lines, err,
				   "the last run has fewer counters than the others");
	for (; report.first < r->readings.count; report.first += report.count)
		ARRAY_PUSH(r->reports, report);
	return 0;
}

/* The 5 of a title that ends in "(5 runs):", or 0. */
static uint64_t runs_in_title(struct span title)
{
	uint64_t runs;

	return span_chop(&title, " runs):") &&
			       number_parse_count(span_take_last(&title, is_digit), &runs)
		       ? runs
		       : 0;
}

/* After intervals, a title starts their summary rather than another run. */
static int read_title(struct stat_reader *r, struct span subject, struct error *err)
{
	if ((!r->window || r->in_text) && end_report(r, err) < 0)
		return -1;
	r->in_text = true;
	r->report.runs = runs_in_title(subject);
	r->report.system_wide =
		span_starts(subject, "'system wide") || span_starts(subject, "'CPU(s) ");
	if (span_skip(&subject, "'"))
		r->report.command =
			builder_name(&r->builder, span_head(subject, span_find_last(subject, "'")));
	return 0;
}

/* Intervals are numbered, so that those of two runs pair up. */
static int enter_interval(struct stat_reader *r, struct span end, struct error *err)
{
	double time;

	if (!number_parse_real(end, &time))
		return lines_error(&r->lines, err, "expected a time, found '%s'",
				   error_excerpt(end).text);
	if (r->window && time == r->end)
		return 0;
	if (r->window && time > r->end)
		end_interval(r);
	else if (end_report(r, err) < 0)
		return -1;
	r->window++;
	r->start = r->end;
	r->end = time;
	return 0;
}

/* Outside a titled report, text is the program's own output unless it starts with a time. */
static enum stat_line_kind parse_line(const struct stat_reader *r, struct span text,
				      struct stat_line *line)
{
	enum stat_line_kind kind;

	if (r->in_text)
		return stat_parse_text(text, line);
	if (span_starts(text, "{\""))
		return stat_parse_json(text, line);
	if ((kind = stat_parse_csv(text, line)) != STAT_OTHER)
		return kind;
	kind = stat_parse_text(text, line);
	if (kind == STAT_SECONDS ? r->report.first < r->readings.count : line->time.len > 0)
		return kind;
	return STAT_OTHER;
}

static int read_counter(struct stat_reader *r, const struct stat_line *line, struct error *err)
{
	if (line->time.len && enter_interval(r, line->time, err) < 0)
		return -1;
	r->after_counter = line->time.len || !r->window; /* the rest are the intervals' summary */
	if (r->after_counter)
		add_reading(r, line);
	return 0;
}

static int read_line(struct stat_reader *r, struct span text, struct error *err)
{
	struct stat_line line;
	struct span subject = span_from(text, span_find(text, TITLE));

	if (span_skip(&subject, TITLE))
		return read_title(r, subject, err);
	if (span_starts(text, "# started on"))
		return end_report(r, err);
	if (span_ends(text, "#") && span_contains(text, ") #"))
		return 0; /* a bar of --table */
	switch (parse_line(r, text, &line)) {
	case STAT_COUNTER:
		return read_counter(r, &line, err);
	case STAT_COMMENT:
		if (r->after_counter && !isnan(line.spread))
			ARRAY_LAST(r->readings).spread = line.spread;
		if (r->after_counter && !isnan(line.running))
			ARRAY_LAST(r->readings).running = line.running;
		return 0;
	case STAT_SECONDS:
		r->in_text = r->after_counter = false;
		if (!r->window)
			add_reading(r, &line);
		return 0;
	case STAT_MALFORMED:
		return lines_error(&r->lines, err, "expected a count and an event, found '%s'",
				   error_excerpt(text).text);
	case STAT_OTHER:
		r->after_counter = false;
	}
	return 0;
}

static int read_reports(struct stat_reader *r, struct error *err)
{
	enum line_status status;
	struct span text;

	while ((status = lines_next(&r->lines, &text, err)) == LINE_READ)
		if (read_line(r, span_trim(text), err) < 0)
			return -1;
	if (status == LINE_FAILED || end_report(r, err) < 0)
		return -1;
	if (r->reports.count == 0)
		return error_at(
			err, r->lines.in->name, 0,
			"found no counters of perf stat, which prints them on standard error");
	return 0;
}

/* Runs of one command are repeats. With several commands, each command is a benchmark. */
static int write_reports(struct stat_reader *r, struct parse_job *job, struct error *err)
{
	struct builder *b = &r->builder;
	const bool repeats = r->reports.count > 1;
	bool one_command = true;
	/* Repeats merge by name, and old/stat.txt must not merge with new/stat.txt. */
	const bool by_path = repeats && strchr(job->in->path, '/');

	for (size_t i = 0; i < r->reports.count; i++)
		one_command &= r->reports.items[i].command == r->reports.items[0].command;
	for (size_t i = 0; i < r->reports.count; i++) {
		const struct stat_report *report = &r->reports.items[i];

		builder_begin(b, job, "perf-stat", span_of(by_path ? job->in->path : ""),
			      names_get(&b->names, one_command ? 0 : report->command));
		b->profile.named |= repeats;
		if (stat_report_build(b, report, r->readings.items, err) < 0) {
			error_locate(err, job->in->name, 0);
			return -1;
		}
		if (builder_write(b, err) < 0)
			return -1;
	}
	return 0;
}

int stat_parse(struct parse_job *job, struct error *err)
{
	struct stat_reader r = { 0 };

	lines_init(&r.lines, job->in);

	const int status = read_reports(&r, err) < 0 ? -1 : write_reports(&r, job, err);

	builder_release(&r.builder);
	lines_release(&r.lines);
	ARRAY_RELEASE(r.readings);
	ARRAY_RELEASE(r.reports);
	buffer_release(&r.text);
	return status;
}
