#include "annotate/quotes.h"
#include "cli/operands.h"
#include "cli/reporter.h"
#include "verdict/noise.h"

enum {
	FLAG_MIN_COST = FLAG_REPORTER_END,
	FLAG_NOISE,
	FLAG_ASSUME_NOISE,
	FLAG_STRICT,
	FLAG_FAIL_ON,
	FLAG_ALLOW_NEW,
};

#define FAILING_NAMES "any, total, causes, elapsed, cpu-time or peak-memory"

static const struct flag flags[] = {
	REPORTER_FLAGS,
	{ FLAG_MIN_COST, "min-cost", "PERCENT",
	  "a rise fails only if it costs so much of the whole (default 1)" },
	{ FLAG_NOISE, "noise", "FILE", "widen each row's threshold by a table of variation" },
	{ FLAG_ASSUME_NOISE, "assume-noise", "PERCENT",
	  "the noise of a recording without repeats (default 5)" },
	{ FLAG_STRICT, "strict", NULL, "fail on unsure rises over the threshold too" },
	{ FLAG_FAIL_ON, "fail-on", "WHAT,...", FAILING_NAMES },
	{ FLAG_ALLOW_NEW, "allow-new", NULL, "pass benchmarks that the baseline lacks" },
	ANNOTATE_FLAGS,
	{ 0 },
};

static const struct program program = {
	"check-runs", "[FILE]...",
	"Say whether a run is slower than the baseline, and why. Exit with 1 if it is.", flags,
	false
};

struct check {
	struct reporter reporter;
	const char *noise_path;
	struct gate_rules rules;
	struct noise noise;
	struct gate gate;
};

static int take_flag(struct check *c, int flag)
{
	const struct options *opts = &c->reporter.inv.options;
	struct error *err = &c->reporter.inv.err;

	switch (flag) {
	case FLAG_MIN_COST:
		return options_percent(opts, &c->rules.min_cost, err);
	case FLAG_NOISE:
		c->noise_path = opts->value;
		return 0;
	case FLAG_ASSUME_NOISE:
		return options_percent(opts, &c->reporter.criteria.assumed_noise, err);
	case FLAG_STRICT:
		c->rules.strict = true;
		return 0;
	case FLAG_FAIL_ON:
		return gate_rules_fail_on(&c->rules, span_of(opts->value))
			       ? 0
			       : options_reject(opts, FAILING_NAMES, err);
	case FLAG_ALLOW_NEW:
		c->rules.allows_new = true;
		return 0;
	default:
		return reporter_take_flag(&c->reporter, flag);
	}
}

static int read_flags(struct check *c)
{
	int flag;

	while ((flag = program_next_flag(&c->reporter.inv)) > FLAG_END)
		if (take_flag(c, flag) < 0)
			return -1;
	return flag;
}

static int load_noise(struct check *c, struct error *err)
{
	struct aggregate table = { 0 };
	struct input in;

	if (operands_open(&in, c->noise_path, err) < 0)
		return -1;

	const int status = aggregate_read_input(&table, &in, err) < 0
				   ? -1
				   : noise_load(&c->noise, &table, err);

	aggregate_release(&table);
	input_close(&in);
	c->reporter.criteria.noise = &c->noise;
	return status;
}

static int check(struct check *c)
{
	struct reporter *r = &c->reporter;

	r->criteria.single_runs = r->query.gating = true;
	r->query.extra_keys |= KEY_BIT(KEY_COMM); /* for waits that have no stack */
	c->rules.named_keys = r->query.has_keys;
	if ((c->noise_path && load_noise(c, &r->inv.err) < 0) || reporter_analyze(r) < 0 ||
	    gate_decide(&c->gate, &r->report.set.tables, &r->report.verdicts, c->rules,
			&r->inv.err) < 0)
		return -1;
	if (r->annotates)
		quote_findings(&c->gate, &r->sources);
	return reporter_render(r, &c->gate);
}

int main(int argc, char **argv)
{
	static const enum exit_status statuses[] = { [GATE_PASSED] = EXIT_FINE,
						     [GATE_UNDECIDED] = EXIT_UNDECIDED,
						     [GATE_FAILED] = EXIT_REGRESSION };
	struct check c = { .rules = DEFAULT_GATE_RULES };

	reporter_start(&c.reporter, &program, argc, argv);
	if (read_flags(&c) < 0)
		return (int)program_misused(&c.reporter.inv);

	const enum exit_status status = reporter_end(&c.reporter, check(&c));

	gate_release(&c.gate);
	noise_release(&c.noise);
	return (int)(status == EXIT_FINE ? statuses[c.gate.outcome] : status);
}
