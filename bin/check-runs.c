#include "cli/operands.h"
#include "cli/reporter.h"
#include "verdict/noise.h"

enum {
	FLAG_NOISE = FLAG_REPORTER_END,
	FLAG_STRICT,
	FLAG_FAIL_ON,
};

static const struct flag flags[] = {
	REPORTER_FLAGS,
	{ FLAG_NOISE, "noise", "FILE", "widen each row's threshold by a table of variation" },
	{ FLAG_STRICT, "strict", NULL, "fail on unsure rows over the threshold too" },
	{ FLAG_FAIL_ON, "fail-on", "WHAT", "any (the default) or total: what may fail" },
	{ 0 },
};

static const struct program program = { "check-runs", "[FILE]...",
					"Print what got worse, and exit with 1 if anything did.",
					flags, false };

struct check {
	struct reporter reporter;
	const char *noise_path;
	struct gate_rules rules;
	struct noise noise;
	struct gate gate;
};

static int read_flags(struct check *c)
{
	const struct options *opts = &c->reporter.inv.options;
	int flag;

	while ((flag = program_next_flag(&c->reporter.inv)) > FLAG_END) {
		if (flag == FLAG_NOISE)
			c->noise_path = opts->value;
		else if (flag == FLAG_STRICT)
			c->rules.strict = true;
		else if (flag == FLAG_FAIL_ON && strcmp(opts->value, "any") != 0 &&
			 strcmp(opts->value, "total") != 0)
			return options_reject(opts, "any or total", &c->reporter.inv.err);
		else if (flag == FLAG_FAIL_ON)
			c->rules.totals_only = strcmp(opts->value, "total") == 0;
		else if (reporter_take_flag(&c->reporter, flag) < 0)
			return -1;
	}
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
	if ((c->noise_path && load_noise(c, &r->inv.err) < 0) || reporter_analyze(r) < 0 ||
	    gate_decide(&c->gate, &r->report, c->rules, &r->inv.err) < 0)
		return -1;
	return noise_failed(&c->noise) ? error_memory(&r->inv.err) : reporter_render(r, &c->gate);
}

int main(int argc, char **argv)
{
	struct check c = { 0 };

	reporter_start(&c.reporter, &program, argc, argv);
	if (read_flags(&c) < 0)
		return (int)program_misused(&c.reporter.inv);

	const enum exit_status status = reporter_end(&c.reporter, check(&c));

	gate_release(&c.gate);
	noise_release(&c.noise);
	return (int)(status == EXIT_FINE && c.gate.failed ? EXIT_REGRESSION : status);
}
