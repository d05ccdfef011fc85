#include "readers/table/table.h"

#include "base/lines.h"
#include "base/number.h"

static int read_rows(struct lines *lines, struct writer *out, struct error *err)
{
	struct span line;
	enum line_status status;

	while ((status = lines_next(lines, &line, err)) == LINE_READ) {
		const struct span name = span_split(&line, ',');
		const struct context context = { 0 };
		struct amount value = amount_count(0);

		if (!number_parse_count(line, &value.count))
			return lines_error(lines, err, "expected a count, found '%s'",
					   error_excerpt(line).text);
		if (writer_make_room(out, name.len, err) < 0)
			return -1;

		const struct frame frame = { .module = dict_add_string(&out->dict, name) };
		const struct record rec = {
			.context = dict_add_context(&out->dict, &context),
			.stack = dict_add_stack(&out->dict, 0, dict_add_frame(&out->dict, &frame)),
			.values = &value,
		};

		if (writer_record(out, &rec, err) < 0)
			return -1;
	}
	return status;
}

int table_parse(struct parse_job *job, const struct table_options *options, struct error *err)
{
	const struct metric calls = { .name = "calls", .unit = "" };
	struct profile profile;
	struct lines lines;
	struct span header;
	int status = -1;

	lines_init(&lines, job->in);
	parse_profile_init(&profile, job, "table", SPAN(""), SPAN(""));
	profile.complete = options->complete;
	if (lines_next(&lines, &header, err) != LINE_READ || !span_is(header, "LibraryName,Count"))
		error_format(err, "%s: expected the header LibraryName,Count", job->in->name);
	else if (profile_add_metric(&profile, &calls, err) == 0 &&
		 writer_begin_profile(job->out, &profile, err) == 0 &&
		 read_rows(&lines, job->out, err) == 0)
		status = parse_end_profile(job, err);
	profile_release(&profile);
	lines_release(&lines);
	return status;
}
