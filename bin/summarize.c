#include "cli/reporter.h"
#include "render/variation.h"

enum {
	FLAG_VARIATION = FLAG_REPORTER_END,
	FLAG_TREE,
	FLAG_ACROSS,
	FLAG_STEP,
	TREE_LINES = 40,
};

static const struct flag flags[] = {
	REPORTER_FLAGS,
	{ 'n', "top", "N", "show only N rows of each table; 0 for all" },
	{ FLAG_TREE, "tree", NULL, "show the call tree" },
	{ FLAG_ACROSS, "across", "KEY", "show each row's spread by rank, thread or process" },
	{ FLAG_STEP, "step", "TIME", "the length of the intervals of --by time, such as 100ms" },
	{ FLAG_VARIATION, "variation", NULL, "write each row's run-to-run noise, as CSV or TSV" },
	ANNOTATE_FLAGS,
	{ 0 },
};

static const struct program program = { "summarize", "[FILE]...",
					"Show streams as a table or a report.", flags, false };

static int take_flag(struct reporter *r, int flag)
{
	const struct options *opts = &r->inv.options;
	uint64_t top;
	enum key key;
	double step;

	switch (flag) {
	case 'n':
		if (options_count(opts, &top, &r->inv.err) < 0)
			return -1;
		r->top = top;
		return 0;
	case FLAG_TREE:
		r->query.tree = true;
		return 0;
	case FLAG_ACROSS:
		if (!key_parse(span_of(opts->value), &key) ||
		    (key != KEY_RANK && key != KEY_THREAD && key != KEY_PROCESS))
			return options_reject(opts, "rank, thread or process", &r->inv.err);
		r->query.across = KEY_BIT(key);
		return 0;
	case FLAG_STEP:
		if (!unit_parse_time(span_of(opts->value), &step) || step < 1)
			return options_reject(opts, "a time such as 2 or 100ms", &r->inv.err);
		r->query.step = (uint64_t)step;
		return 0;
	default:
		return reporter_take_flag(r, flag);
	}
}

static int check_flags(struct reporter *r, bool variation)
{
	const struct query *q = &r->query;
	struct error *err = &r->inv.err;

	if (variation &&
	    (q->has_keys || q->tree || q->across || (r->has_format && !r->format->separator)))
		return error_set(err, "--variation has its own layout: it takes no --by, --tree or "
				      "--across, and only the formats csv and tsv");
	if (r->annotates && !r->format->listings)
		return error_set(err,
				 "--annotate and --source go with --format html; for text, use "
				 "annotate-runs");
	if (q->tree && q->keys.count)
		return error_set(err, "--tree has its own rows, and takes no --by; choose a part "
				      "with filter-runs");
	if (q->across & q->keys.set)
		return error_set(err, "--across takes a key that --by does not name");
	if (q->step && !(q->keys.set & KEY_BIT(KEY_TIME)))
		return error_set(err, "--step goes with --by time");
	return 0;
}

static int read_flags(struct reporter *r, bool *variation)
{
	int flag;

	while ((flag = program_next_flag(&r->inv)) > FLAG_END) {
		*variation |= flag == FLAG_VARIATION;
		if (flag != FLAG_VARIATION && take_flag(r, flag) < 0)
			return -1;
	}
	return flag < 0 ? -1 : check_flags(r, *variation);
}

static int summarize(struct reporter *r, bool variation)
{
	struct query *q = &r->query;

	if (variation) {
		q->defaults = METRICS_STORED;
		if (reporter_read(r) < 0)
			return -1;
		return render_variation(&r->out, &r->aggregate, q,
					(char)(r->has_format ? r->format->separator : ','),
					&r->inv.err);
	}
	q->ordered_rows = format_most_rows(r->format, r->top);
	q->min_share = r->criteria.min_share;
	if (r->format->abridged && q->tree && r->top == DEFAULT_TOP)
		q->ordered_rows = TREE_LINES;
	if (r->format->abridged)
		query_fold_time(q);
	return reporter_analyze(r) < 0 ? -1 : reporter_render(r, NULL);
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
