#include "readers/bench/bench.h"

#include "base/lines.h"
#include "readers/bench/forms.h"

enum {
	MAX_INPUT_SIZE = 256 << 20,
	READ_SIZE = 1 << 20,
};

static const struct text_form *const text_forms[] = {
	&go_text,	 &google_text, &jmh_text,     &criterion_text,
	&hyperfine_text, &pytest_text, &libtest_text,
};

static int read_whole(struct input *in, struct buffer *text, struct error *err)
{
	ssize_t n;

	do {
		if ((n = input_read_more(in, text, READ_SIZE, err)) < 0)
			return -1;
		if (text->len > MAX_INPUT_SIZE || (in->regular && in->size > MAX_INPUT_SIZE))
			return error_at(err, in->name, 0, "it is larger than the limit of 256 MiB");
		if (memchr(text->bytes + text->len - n, '\0', (size_t)n))
			return error_at(err, in->name, 0, "this is binary data, not text");
	} while (n == READ_SIZE);
	return 0;
}

/* An object or a list of objects, but not a log that starts with "[INFO]". */
static bool is_json(struct span text)
{
	span_take(&text, is_space);
	if (span_skip(&text, "["))
		span_take(&text, is_space);
	return span_starts(text, "{") || span_starts(text, "]");
}

static bool is_go_events(struct span text)
{
	const struct span line = span_split(&text, '\n');

	return span_starts(line, "{") && span_contains(line, "\"Action\":") &&
	       span_contains(line, "\"Package\":");
}

static bool is_plain(char c)
{
	return c != '\033' && c != '\r' && c != '\xc2' && c != '\xef';
}

/* Leaves a line as a terminal or a web page shows it: no colours, and nothing overwritten. */
static char *clean_line(char *start, struct span line)
{
	char *to = start;

	span_take_last(&line, is_space);
	while (line.len) {
		if (span_skip(&line, "\033[")) {
			span_take_any(&line, "0123456789;?");
			line = span_from(line, 1);
		} else if (span_skip(&line, "\r")) {
			to = start;
		} else if (span_skip(&line, NO_BREAK_SPACE)) {
			*to++ = ' ';
		} else if (!span_skip(&line, BYTE_ORDER_MARK)) {
			struct span rest = span_from(line, 1);
			const size_t size = 1 + span_take(&rest, is_plain).len;

			to = (char *)memmove(to, line.ptr, size) + size;
			line = rest;
		}
	}
	while (to > start && is_space(to[-1]))
		to--;
	return to;
}

/* Cleans each line in place, and ends it with LF. */
static struct span clean_text(struct buffer *text)
{
	const char end = lines_end_in_cr(buffer_span(text)) ? '\r' : '\n';

	if (text->len == 0 || text->bytes[text->len - 1] != end)
		buffer_add_byte(text, end);

	char *to = text->bytes;

	for (struct span rest = buffer_span(text); rest.len;) {
		to = clean_line(to, span_split(&rest, end));
		*to++ = '\n';
	}
	return span_between(text->bytes, to);
}

static const struct text_form *text_form_of(struct span line)
{
	for (size_t i = 0; i < COUNT_OF(text_forms); i++)
		if (text_forms[i]->is_mark(line))
			return text_forms[i];
	return NULL;
}

/* The first line that only one harness writes decides. A second harness's results would be lost. */
static int read_text(struct results *r, struct span text, struct error *err)
{
	const struct table_form *table = NULL;
	const struct text_form *form = NULL;
	char separator = 0;

	for (struct span rest = text, line; text_next_line(r, &rest, &line);) {
		const struct text_form *own = text_form_of(line);

		if (!table && !form) {
			table = table_form_of(line, &separator);
			form = table ? NULL : own;
			r->harness = table ? table->harness : form ? form->harness : NULL;
		} else if (own && strcmp(own->harness, r->harness) != 0 &&
			   !(form && form->read == own->read)) {
			return results_error(r, err,
					     "results of %s follow those of %s; save each "
					     "harness's output in a file of its own",
					     own->harness, r->harness);
		}
	}
	r->line = 0;
	if (table)
		return table_form_read(r, table, separator, text, err);
	if (form)
		return form->read(r, text, err);
	return results_error(r, err,
			     "found no results of go test, Google Benchmark, JMH, hyperfine, "
			     "pytest-benchmark or cargo bench");
}

int bench_parse(struct parse_job *job, const struct bench_options *options, struct error *err)
{
	struct results r = { .job = job, .options = options };
	struct buffer bytes = { 0 };
	int status = read_whole(job->in, &bytes, err);
	struct span text = buffer_span(&bytes);

	span_skip(&text, BYTE_ORDER_MARK);
	if (status == 0)
		status = is_go_events(text)
				 ? results_error(&r, err,
						 "this is the output of go test -json; leave that "
						 "flag out, or first run: jq -j '.Output // empty'")
			 : is_json(text) ? json_forms_read(&r, text, err)
					 : read_text(&r, clean_text(&bytes), err);
	buffer_release(&bytes);
	if (status == 0)
		status = results_write(&r, err);
	results_release(&r);
	return status;
}
