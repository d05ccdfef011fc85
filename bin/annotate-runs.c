#include "cli/reporter.h"
#include "render/listing/listing_formats.h"

#define LISTING_FORMATS "text, markdown or json"

enum {
	FLAG_SYMBOL = FLAG_REPORTER_END,
	FLAG_MIN_INLINED,
	USUAL_MATCHES = 20,
};

static const struct flag flags[] = {
	{ FLAG_SYMBOL, "symbol", "REGEX", "list the functions that match" },
	{ 'n', "top", "N", "list N functions (default 3, or 20 with --symbol); 0 for all" },
	SOURCE_FLAG,
	{ 'C', "context", "N", "show N lines around a cost or an edit (default 3)" },
	{ FLAG_MIN_INLINED, "min-inlined", "PERCENT",
	  "open inlined code that has this much of its function (default 1)" },
	{ 'm', "metric", "NAME", "what to measure; A/B takes B in a run without A" },
	{ 'f', "format", "FORMAT", LISTING_FORMATS },
	{ 'b', "baseline", "RUN", "compare the other runs with RUN" },
	{ 0 },
};

static const struct program program = { "annotate-runs", "[FILE]...",
					"List functions' source with each line's cost in each run.",
					flags, false };

struct annotator {
	struct reporter r;
	struct selection wanted;
	struct listing_options options;
	bool json, markdown;
};

/* No file has more lines than the limit, nor a profile more functions. */
static int take_count(struct invocation *inv, size_t *count)
{
	uint64_t n;

	if (options_count(&inv->options, &n, &inv->err) < 0)
		return -1;
	*count = n < INT32_MAX ? (size_t)n : INT32_MAX;
	return 0;
}

static int take_flag(struct annotator *a, int flag)
{
	struct invocation *inv = &a->r.inv;
	const char *value = inv->options.value;
	struct error cause;

	switch (flag) {
	case FLAG_SYMBOL:
		a->options.basis = CHOSEN_BY_NAME;
		if (selection_add_pattern(&a->wanted, KEY_SYMBOL, false, value, &cause) < 0)
			return error_set(&inv->err, "--symbol '%s': %s",
					 error_excerpt(span_of(value)).text, cause.text);
		return 0;
	case FLAG_MIN_INLINED:
		return options_percent(&inv->options, &a->options.least_part, &inv->err);
	case 'n':
		return take_count(inv, &a->r.top);
	case 'C':
		return take_count(inv, &a->options.context);
	case 'f':
		a->json = strcmp(value, "json") == 0;
		a->markdown = strcmp(value, "markdown") == 0;
		return a->json || a->markdown || strcmp(value, "text") == 0
			       ? 0
			       : options_reject(&inv->options, LISTING_FORMATS, &inv->err);
	default:
		return reporter_take_flag(&a->r, flag);
	}
}

static int read_flags(struct annotator *a)
{
	int flag;

	while ((flag = program_next_flag(&a->r.inv)) > FLAG_END)
		if (take_flag(a, flag) < 0)
			return -1;
	if (a->r.top != DEFAULT_TOP)
		a->options.most = a->r.top ? a->r.top : SIZE_MAX;
	else if (a->options.basis == CHOSEN_BY_NAME)
		a->options.most = USUAL_MATCHES;
	a->options.wanted = &a->wanted;
	a->options.lists_once = a->options.basis != CHOSEN_BY_NAME;
	return flag;
}

/* The listings need no rows of a table, only its runs and their totals. */
static int read_totals(struct reporter *r)
{
	r->query.has_keys = true;
	r->query.defaults = METRICS_MAIN;
	r->query.whole_stacks = true;
	if (reporter_read(r) < 0)
		return -1;
	return report_build(&r->report, &r->aggregate, &r->query, NULL, &r->inv.err);
}

static int explain_empty(struct annotator *a)
{
	struct error *err = &a->r.inv.err;

	if (a->r.listings.groups.count == 0 && a->r.query.metrics)
		return error_set(err,
				 "no run has source lines with a '%s' that adds up over stacks",
				 a->r.query.metrics);
	if (a->r.listings.groups.count == 0)
		return error_set(err, "no run has source lines; build with -g, and give --lines to "
				      "parse-perf or record-runs");
	if (a->options.basis == CHOSEN_BY_NAME)
		return error_set(err, "--symbol matches no function that has source lines");
	return error_set(err,
			 "none of the program's own functions has source lines; build it with -g, "
			 "or name any function with --symbol");
}

static int annotate(struct annotator *a)
{
	struct reporter *r = &a->r;
	const struct view view = reporter_view(r);
	const struct listing_style style = { a->markdown, view.colour && !a->markdown,
					     view.terminal && !a->markdown ? view.width : 0 };

	if (read_totals(r) < 0 || listings_add_all(&r->listings, &r->report.set.tables, &a->options,
						   &r->sources, &r->inv.err) < 0)
		return -1;
	if (a->r.listings.list.count == 0)
		return explain_empty(a);
	if (a->json) {
		listings_add_json(&r->out.buffer, &r->listings);
		buffer_add_byte(&r->out.buffer, '\n');
	} else {
		listings_write_text(&r->out, &r->listings, style);
	}
	return 0;
}

int main(int argc, char **argv)
{
	struct annotator a = { .options = DEFAULT_LISTING_OPTIONS };

	reporter_start(&a.r, &program, argc, argv);

	const enum exit_status status =
		read_flags(&a) < 0 ? program_misused(&a.r.inv) : reporter_end(&a.r, annotate(&a));

	selection_release(&a.wanted);
	return (int)status;
}
