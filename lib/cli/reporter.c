#include "cli/reporter.h"

#include "base/number.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum {
	USUAL_WIDTH = 120,
	LEAST_WIDTH = 20,
	LISTINGS_IN_PAGE = 20, /* of each table */
};

void reporter_start(struct reporter *r, const struct program *program, int argc, char **argv)
{
	*r = (struct reporter){ .criteria = DEFAULT_CRITERIA,
				.format = format_find(NULL),
				.top = DEFAULT_TOP };
	program_start(&r->inv, program, argc, argv);
	output_init(&r->out, STDOUT_FILENO, "standard output");
}

int reporter_take_flag(struct reporter *r, int flag)
{
	const struct options *opts = &r->inv.options;

	switch (flag) {
	case 'k':
		r->query.keys = (struct key_list){ 0 };
		r->query.has_keys = true;
		return key_list_parse(&r->query.keys, opts->value, &r->inv.err);
	case 'm':
		r->query.metrics = opts->value;
		return 0;
	case 'f':
		r->format = format_find(opts->value);
		r->has_format = true;
		return r->format ? 0 : options_reject(opts, FORMAT_NAMES, &r->inv.err);
	case 'b':
		r->query.baseline = opts->value;
		return 0;
	case 't':
		return options_percent(opts, &r->criteria.threshold, &r->inv.err);
	case FLAG_SOURCE:
		ARRAY_PUSH(r->sources.trees, opts->value);
		r->annotates = true;
		return 0;
	case FLAG_ANNOTATE:
		r->annotates = true;
		return 0;
	default:
		return options_percent(opts, &r->criteria.min_share, &r->inv.err);
	}
}

int reporter_read(struct reporter *r)
{
	const struct options *opts = &r->inv.options;

	r->aggregate.detail = query_detail(&r->query);
	if (aggregate_read(&r->aggregate, opts->operands, opts->operand_count, &r->inv.err) < 0)
		return -1;
	return source_files_check_trees(&r->sources, &r->aggregate.profiles, &r->inv.err);
}

/* A list of intervals is followed by the usual rows, each with its course over time. */
static int add_rows_over_time(struct reporter *r)
{
	struct query query = r->query;

	query.keys = (struct key_list){ .set = query.keys.set & ~KEY_BIT(KEY_TIME) };
	query.has_keys = false;
	query.timeline = true;
	return report_build(&r->rows_over_time, &r->aggregate, &query, NULL, &r->inv.err);
}

static int add_listings(struct reporter *r)
{
	struct listing_options options = DEFAULT_LISTING_OPTIONS;

	options.basis = CHOSEN_AS_EITHER;
	options.most = LISTINGS_IN_PAGE;
	return listings_add_all(&r->listings, &r->report.set.tables, &options, &r->sources,
				&r->inv.err);
}

int reporter_analyze(struct reporter *r)
{
	const bool lists_intervals =
		r->query.keys.count == 1 && r->query.keys.columns[0] == KEY_TIME;

	/* A gate explains its findings by their call paths. */
	r->query.whole_stacks |= r->query.gating || r->format->whole_stacks;
	r->query.extra_keys |= r->format->extra_keys;
	if (reporter_read(r) < 0 || query_check(&r->query, &r->aggregate, &r->inv.err) < 0 ||
	    (lists_intervals && r->format->abridged && add_rows_over_time(r) < 0))
		return -1;
	if (lists_intervals)
		r->query.ordered_rows = 0;
	if (report_build(&r->report, &r->aggregate, &r->query, &r->criteria, &r->inv.err) < 0)
		return -1;
	return r->annotates && r->format->listings ? add_listings(r) : 0;
}

static size_t text_width(void)
{
	const char *columns = getenv("COLUMNS");
	struct winsize window;
	uint64_t width;

	if (!columns || !number_parse_count(span_of(columns), &width) || width == 0)
		width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col
				? window.ws_col
				: USUAL_WIDTH;
	return width < LEAST_WIDTH ? LEAST_WIDTH : width > INT32_MAX ? INT32_MAX : (size_t)width;
}

struct view reporter_view(struct reporter *r)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
	struct view view = { .report = &r->report,
			     .rows_over_time = r->rows_over_time.set.plan.keys.count
						       ? &r->rows_over_time
						       : NULL,
			     .listings = &r->listings,
			     .trend = r->trend,
			     .top = r->top,
			     .width = text_width(),
			     .terminal = isatty(STDOUT_FILENO),
			     .out = &r->out };

	view.colour =
		view.terminal && !(no_colour && *no_colour) && !(term && strcmp(term, "dumb") == 0);
	return view;
}

int reporter_render(struct reporter *r, const struct gate *gate)
{
	struct view view = reporter_view(r);

	view.gate = gate;
	if (r->format->explores && !view.trend) {
		exploration_build(&r->exploration, &r->report);
		view.exploration = &r->exploration;
	}
	return r->format->render(&view, &r->inv.err);
}

enum exit_status reporter_end(struct reporter *r, int status)
{
	if (status == 0)
		status = output_flush(&r->out, &r->inv.err);
	exploration_release(&r->exploration);
	listings_release(&r->listings);
	source_files_release(&r->sources);
	report_release(&r->report);
	report_release(&r->rows_over_time);
	aggregate_release(&r->aggregate);
	output_release(&r->out);
	return program_end(&r->inv, status);
}
