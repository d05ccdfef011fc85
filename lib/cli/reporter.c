#include "cli/reporter.h"

#include "base/number.h"
#include "stream/runs.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum {
	USUAL_WIDTH = 120,
	LEAST_WIDTH = 20,
};

void reporter_start(struct reporter *r, const struct program *program, int argc, char **argv)
{
	*r = (struct reporter){ .criteria = DEFAULT_CRITERIA, .top = DEFAULT_TOP };
	program_start(&r->inv, program, argc, argv);
	output_init(&r->out, STDOUT_FILENO, "standard output");
}

int reporter_take_flag(struct reporter *r, int flag)
{
	const struct options *opts = &r->inv.options;

	switch (flag) {
	case 'k':
		r->query.keys = opts->value;
		return 0;
	case 'm':
		r->query.metrics = opts->value;
		return 0;
	case 'f':
		r->format = opts->value;
		return render_find(r->format) ? 0 : options_reject(opts, FORMAT_NAMES, &r->inv.err);
	case 'b':
		r->baseline = opts->value;
		return 0;
	case 't':
		return options_percent(opts, &r->criteria.threshold, &r->inv.err);
	default:
		return options_percent(opts, &r->criteria.min_share, &r->inv.err);
	}
}

int reporter_read(struct reporter *r)
{
	const struct options *opts = &r->inv.options;

	if (catalog_add_paths(&r->catalog, opts->operands, opts->operand_count, &r->inv.err) < 0)
		return -1;
	return runs_label(&r->catalog, &(struct run_labels){ .baseline = r->baseline },
			  &r->inv.err);
}

int reporter_analyze(struct reporter *r)
{
	preview_init(&r->preview, &r->query, &r->catalog);
	if (reporter_read(r) < 0)
		return -1;
	return report_build(&r->report, &r->catalog, &r->query, &r->criteria, &r->preview,
			    &r->inv.err);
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

int reporter_render(struct reporter *r, const struct gate *gate)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
	struct view view = { .report = &r->report,
			     .gate = gate,
			     .top = r->top,
			     .width = text_width(),
			     .terminal = isatty(STDOUT_FILENO),
			     .out = &r->out };

	view.colour =
		view.terminal && !(no_colour && *no_colour) && !(term && strcmp(term, "dumb") == 0);
	return render_find(r->format)(&view, &r->inv.err);
}

enum exit_status reporter_end(struct reporter *r, int status)
{
	if (status == 0)
		status = output_flush(&r->out, &r->inv.err);
	report_release(&r->report);
	preview_release(&r->preview);
	catalog_release(&r->catalog);
	output_release(&r->out);
	return program_end(&r->inv, status);
}
