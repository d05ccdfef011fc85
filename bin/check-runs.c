#include "analysis/noise.h"
#include "cli/operands.h"
#include "cli/reporter.h"

enum {
	FLAG_NOISE = FLAG_REPORTER_END,
	FLAG_STRICT,
};

static const struct flag flags[] = {
	REPORTER_FLAGS,
	{ FLAG_NOISE, "noise", "FILE", "widen each row's threshold by a table of variation" },
	{ FLAG_STRICT, "strict", NULL, "fail on unsure rows over the threshold too" },
	{ 0 },
};

static const struct program program = { "check-runs", "[FILE]...",
					"Print what got worse, and exit with 1 if anything did.",
					flags, false };

struct check {
	struct reporter reporter;
	const char *noise_path;
	bool strict;
	struct noise noise;
	struct gate gate;
};

static int read_flags(struct check *c)
{
	int flag;

	while ((flag = program_next_flag(&c->reporter.inv)) > FLAG_END) {
		if (flag == FLAG_NOISE)
			c->noise_path = c->reporter.inv.options.value;
		else if (flag == FLAG_STRICT)
			c->strict = true;
		else if (reporter_take_flag(&c->reporter, flag) < 0)
			return -1;
	}
	return flag;
}

static int load_noise(struct check *c, struct error *err)
{
	struct catalog table = { 0 };
	const int status = operands_add_path(&table, c->noise_path, err) < 0
				   ? -1
				   : noise_load(&c->noise, &table, err);

	catalog_release(&table);
	c->reporter.criteria.noise_of = noise_of;
	c->reporter.criteria.noise = &c->noise;
	return status;
}

static int check(struct check *c)
{
	struct reporter *r = &c->reporter;

	r->criteria.single_runs = true;
	r->query.absolute = true; /* percentages cannot show that everything got slower */
	if ((c->noise_path && load_noise(c, &r->inv.err) < 0) || reporter_analyze(r) < 0 ||
	    gate_decide(&c->gate, &r->report, c->strict, &r->inv.err) < 0)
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
