#include "cli/reporter.h"
#include "render/variation.h"

enum {
	FLAG_VARIATION = FLAG_REPORTER_END,
};

static const struct flag flags[] = {
	REPORTER_FLAGS,
	{ 'n', "top", "N", "show only N rows of each table; 0 for all" },
	{ FLAG_VARIATION, "variation", NULL, "write each row's run-to-run noise, as CSV or TSV" },
	{ 0 },
};

static const struct program program = { "summarize", "[FILE]...",
					"Show streams as a table or a report.", flags, false };

static int read_flags(struct reporter *r, bool *variation)
{
	uint64_t top;
	int flag;

	while ((flag = program_next_flag(&r->inv)) > FLAG_END) {
		if (flag == FLAG_VARIATION)
			*variation = true;
		else if (flag == 'n' && options_count(&r->inv.options, &top, &r->inv.err) == 0)
			r->top = top;
		else if (flag == 'n' || reporter_take_flag(r, flag) < 0)
			return -1;
	}
	if (flag == FLAG_END && *variation &&
	    (r->query.keys ||
	     (r->format && strcmp(r->format, "csv") != 0 && strcmp(r->format, "tsv") != 0)))
		return error_set(&r->inv.err, "--variation has its own layout: it takes no --by, "
					      "and only the formats csv and tsv");
	return flag;
}

static int summarize(struct reporter *r, bool variation)
{
	r->query.ordered_rows = render_most_rows(r->format, r->top);
	if (!variation)
		return reporter_analyze(r) < 0 ? -1 : reporter_render(r, NULL);
	if (reporter_read(r) < 0)
		return -1;
	return render_variation(&r->out, &r->catalog, r->query.metrics,
				r->format && strcmp(r->format, "tsv") == 0 ? '\t' : ',',
				&r->inv.err);
}

int main(int argc, char **argv)
{
	struct reporter r;
	bool variation = false;

	reporter_start(&r, &program, argc, argv);
	if (read_flags(&r, &variation) < 0)
		return (int)program_misused(&r.inv);
	return (int)reporter_end(&r, summarize(&r, variation));
}
