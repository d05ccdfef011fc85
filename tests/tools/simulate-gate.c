/*
 * Measures how often the gate fails on like runs, and how often it finds a rise, in seeded
 * simulations. profpipe-statistics(7) describes the settings and has the figures.
 */
#include "alloc/alloc.h"
#include "cli/reporter.h"
#include "random.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	FUNCTIONS = 40,
	CALLERS = 4,
	SLOWED_FUNCTION = 2, /* it has 8% of the time */
	SAMPLES = 4000,	     /* in each repeat */
	PERIOD = 250000,
};

enum noise_shape {
	NORMAL,
	EXPONENTIAL,
	SPIKES, /* one repeat in ten is slow */
};

struct setting {
	const char *name;
	unsigned repeats[SIDES];
	double deviations[SIDES]; /* of the machine; each function adds as much of its own */
	enum noise_shape shape;
	bool paired; /* the two repeats of a round share most of the machine's noise */
};

static const struct setting settings[] = {
	{ "5 against 5", { 5, 5 }, { 0.03, 0.03 }, NORMAL, false },
	{ "3 against 3", { 3, 3 }, { 0.03, 0.03 }, NORMAL, false },
	{ "5 against 5, noisy", { 5, 5 }, { 0.1, 0.1 }, NORMAL, false },
	{ "20 against 3, skewed", { 20, 3 }, { 0.08, 0.08 }, EXPONENTIAL, false },
	{ "20 against 3, spikes", { 20, 3 }, { 0.08, 0.08 }, SPIKES, false },
	{ "3 against 20, skewed", { 3, 20 }, { 0.08, 0.08 }, EXPONENTIAL, false },
	{ "20 against 1", { 20, 1 }, { 0.05, 0.05 }, NORMAL, false },
	{ "20 against 1, skewed", { 20, 1 }, { 0.08, 0.08 }, EXPONENTIAL, false },
	{ "20 against 1, spikes", { 20, 1 }, { 0.08, 0.08 }, SPIKES, false },
	{ "10 quiet against 3 noisy", { 10, 3 }, { 0.01, 0.1 }, NORMAL, false },
	{ "1 against 1", { 1, 1 }, { 0.05, 0.05 }, NORMAL, false },
	{ "10 rounds, paired", { 10, 10 }, { 0.03, 0.03 }, NORMAL, true },
};

struct trial {
	const struct setting *setting;
	double rise;  /* of the whole program */
	bool uniform; /* all functions rose alike; else only one did */
	struct random random;
};

/* A factor whose mean is 1. */
static double draw_noise(struct random *r, enum noise_shape shape, double deviation)
{
	if (shape == NORMAL)
		return exp(deviation * random_normal(r) - deviation * deviation / 2);
	if (shape == EXPONENTIAL)
		return 1 + deviation * (-log(random_fraction(r)) - 1);
	return 1 + deviation * ((random_fraction(r) < 0.1) - 0.1) / 0.3;
}

static uint32_t add_stack(struct dict *dict, uint32_t parent, const char *kind, unsigned number)
{
	char name[32];

	snprintf(name, sizeof name, "%s%u", kind, number);

	const struct frame frame = { dict_add_string(dict, SPAN("app")),
				     .symbol = dict_add_string(dict, span_of(name)) };

	return dict_add_stack(dict, parent, dict_add_frame(dict, &frame));
}

/* The functions' shares follow Zipf's law. */
static double expected_samples(const struct trial *trial, enum side side, unsigned function)
{
	const double rise = side == CANDIDATE ? trial->rise : 0, harmonic_sum = 4.2785;

	if (trial->uniform)
		return SAMPLES / harmonic_sum / (function + 1) * (1 + rise);
	return SAMPLES / harmonic_sum / (function + 1) +
	       (function == SLOWED_FUNCTION ? SAMPLES * rise : 0);
}

static int write_sample(struct writer *out, unsigned function, uint64_t samples, struct error *err)
{
	const struct amount values[] = { amount_count(samples * PERIOD), amount_count(samples) };
	struct record rec = { .values = values };
	struct dict *dict = &out->dict;

	if (writer_make_room(out, 1024, err) < 0)
		return -1;
	rec.context = dict_add_context(
		dict, &(struct context){ .event = dict_add_string(dict, SPAN("cpu-clock")) });
	rec.stack = add_stack(dict, 0, "main", 0);
	rec.stack = add_stack(dict, rec.stack, "part", function % CALLERS);
	rec.stack = add_stack(dict, rec.stack, "f", function);
	return samples ? writer_record(out, &rec, err) : 0;
}

static int write_repeat(struct trial *trial, struct writer *out, struct profile *profile,
			enum side side, double speed, struct error *err)
{
	const struct setting *s = trial->setting;

	profile->run = side == BASELINE ? "old" : "new";
	if (writer_begin_profile(out, profile, err) < 0)
		return -1;
	for (unsigned f = 0; f < FUNCTIONS; f++) {
		const double mean = expected_samples(trial, side, f) * speed *
				    draw_noise(&trial->random, s->shape, s->deviations[side]);

		if (write_sample(out, f, random_poisson(&trial->random, mean), err) < 0)
			return -1;
	}
	return writer_end_profile(out, err);
}

static int write_repeats(struct trial *trial, struct writer *out, struct profile *profile,
			 struct error *err)
{
	const struct setting *s = trial->setting;

	for (unsigned round = 0; round < s->repeats[BASELINE] || round < s->repeats[CANDIDATE];
	     round++) {
		const double shared = s->paired ? draw_noise(&trial->random, NORMAL, 0.1) : 1;

		profile->execution.round = s->paired ? round + 1 : 0;
		for (enum side side = 0; side < SIDES; side++) {
			const double own = draw_noise(&trial->random, s->shape,
						      s->deviations[side] / (s->paired ? 3 : 1));

			if (round < s->repeats[side] &&
			    write_repeat(trial, out, profile, side, shared * own, err) < 0)
				return -1;
		}
	}
	return writer_finish(out, err);
}

static int write_trial(struct trial *trial, int fd, struct error *err)
{
	static const struct metric metrics[] = { { METRIC_PERIOD, "", .estimated = true },
						 { METRIC_SAMPLES, "", .estimated = true } };
	struct profile profile;
	struct writer out;

	profile_init(&profile);
	profile.complete = profile.named = true;
	profile.kind = PROFILE_STACKS;

	const int status = writer_open(&out, fd, "a trial", err) < 0 ||
					   profile_add_metric(&profile, &metrics[0], err) < 0 ||
					   profile_add_metric(&profile, &metrics[1], err) < 0
				   ? -1
				   : write_repeats(trial, &out, &profile, err);

	writer_release(&out);
	profile_release(&profile);
	return status;
}

/* Does as check-runs does with no options. */
static int judge_trial(int fd, enum gate_outcome *outcome, struct error *err)
{
	const struct query query = { .gating = true, .whole_stacks = true };
	struct aggregate agg = { .detail = query_detail(&query) };
	struct criteria criteria = DEFAULT_CRITERIA;
	struct report report = { 0 };
	struct gate gate = { 0 };
	char path[64], *paths[] = { path };

	snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
	criteria.single_runs = true;

	const int status = aggregate_read(&agg, paths, 1, err) < 0 ||
					   report_build(&report, &agg, &query, &criteria, err) < 0
				   ? -1
				   : gate_decide(&gate, &report.set.tables, &report.verdicts,
						 DEFAULT_GATE_RULES, err);

	*outcome = gate.outcome;
	gate_release(&gate);
	report_release(&report);
	aggregate_release(&agg);
	return status;
}

/* Prints the percentage of trials that fail. */
static int run_trials(struct trial trial, uint64_t count, struct error *err)
{
	uint64_t failed = 0;

	for (uint64_t i = 0; i < count; i++) {
		const int fd = memfd_create("trial", 0);
		enum gate_outcome outcome = GATE_PASSED;
		const int status =
			write_trial(&trial, fd, err) < 0 ? -1 : judge_trial(fd, &outcome, err);

		close(fd);
		if (status < 0)
			return -1;
		failed += outcome == GATE_FAILED;
	}
	printf("\t%.1f", 100.0 * (double)failed / (double)count);
	return 0;
}

static int run_setting(const struct setting *setting, uint64_t trials, bool with_rises,
		       uint64_t seed, struct error *err)
{
	static const double rises[] = { 0.02, 0.05, 0.2 };
	int status;

	printf("%s", setting->name);
	status = run_trials((struct trial){ setting, .random = { seed } }, trials, err);
	for (size_t i = 0; i < 2 * COUNT_OF(rises) && with_rises && status == 0; i++)
		status = run_trials((struct trial){ setting,
						    rises[i % COUNT_OF(rises)],
						    i >= COUNT_OF(rises),
						    { seed } },
				    (trials + 4) / 5, err);
	printf("\n");
	fflush(stdout);
	return status;
}

int main(int argc, char **argv)
{
	static const struct flag flags[] = {
		{ 'n', "trials", "N",
		  "of like runs, for each setting; a fifth as many of each rise" },
		{ 'r', "rises", NULL,
		  "also try rises of 2, 5 and 20%: in one function, then in all" },
		{ 's', "seed", "N", "of the random numbers" },
		{ 0 },
	};
	static const struct program program = { "simulate-gate", "",
						"Print the percentage of trials that fail.", flags,
						false };
	uint64_t trials = 200, seed = 1;
	struct invocation inv;
	bool with_rises = false;
	int flag, status = 0;

	program_start(&inv, &program, argc, argv);
	while ((flag = program_next_flag(&inv)) != FLAG_END) {
		with_rises |= flag == 'r';
		if (flag < 0 ||
		    (flag != 'r' &&
		     options_count(&inv.options, flag == 'n' ? &trials : &seed, &inv.err) < 0))
			return (int)program_misused(&inv);
	}
	for (size_t i = 0; i < COUNT_OF(settings) && status == 0; i++)
		status = run_setting(&settings[i], trials, with_rises, seed, &inv.err);
	return (int)program_end(&inv, status);
}
