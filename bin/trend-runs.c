#include "cli/reporter.h"

static const struct flag flags[] = {
	{ 'k', "by", "KEY,...", "module, symbol, source, caller, stack, comm, rank, ... or total" },
	{ 'm', "metric", "NAME,...", "what to measure; A/B takes B in a run without A" },
	{ 'f', "format", "FORMAT", FORMAT_NAMES },
	{ 't', "threshold", "PERCENT", "the least change that matters (default 5)" },
	{ FLAG_MIN_SHARE, "min-share", "PERCENT", "do not test smaller rows (default 0.5)" },
	{ 'n', "top", "N", "show only N rows of each table; 0 for all" },
	{ 0 },
};

static const struct program program = { "trend-runs", "[FILE]...",
					"Find the revisions at which a cost changed for good.",
					flags, false };

static int read_flags(struct reporter *r)
{
	uint64_t top = DEFAULT_TOP;
	int flag;

	while ((flag = program_next_flag(&r->inv)) > FLAG_END)
		if ((flag == 'n' ? options_count(&r->inv.options, &top, &r->inv.err)
				 : reporter_take_flag(r, flag)) < 0)
			return -1;
	r->top = top;
	return flag;
}

static int make_report(struct reporter *r)
{
	const profile_array *profiles = &r->aggregate.profiles;
	struct error *err = &r->inv.err;

	r->query.gating = r->query.needs_calls = r->query.unordered = true;
	if (reporter_read(r) < 0 || query_check(&r->query, &r->aggregate, err) < 0)
		return -1;
	/* The baseline goes first, so any other would be out of its place in the history. */
	r->query.baseline = profiles->count ? profiles->items[0].run : NULL;
	if (report_build(&r->report, &r->aggregate, &r->query, NULL, err) < 0)
		return -1;
	if (r->query.has_keys || !trend_modules_vary(&r->report.set))
		return 0;
	report_release(&r->report);
	key_list_add(&r->query.keys, KEY_SYMBOL);
	r->query.has_keys = true;
	return report_build(&r->report, &r->aggregate, &r->query, NULL, err);
}

static int find_trend(struct reporter *r, struct trend *trend)
{
	if (make_report(r) < 0 || trend_find(trend, &r->report.set, &r->criteria, &r->inv.err) < 0)
		return -1;
	r->trend = trend;
	return reporter_render(r, NULL);
}

int main(int argc, char **argv)
{
	struct reporter r;
	struct trend trend = { 0 };

	reporter_start(&r, &program, argc, argv);
	if (read_flags(&r) < 0)
		return (int)program_misused(&r.inv);

	const int status = find_trend(&r, &trend);

	trend_release(&trend);
	return (int)reporter_end(&r, status);
}
