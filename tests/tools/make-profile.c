/* Synthetic profiles for tests and benchmarks. */
#include "alloc/alloc.h"
#include "cli/program.h"
#include "random.h"

#include <inttypes.h>
#include <unistd.h>

enum setting {
	SAMPLES = FLAG_LONG_ONLY,
	SYMBOLS,
	THREADS,
	EVENTS,
	DEPTH,
	RUNS,
	REPEATS,
	SPELLINGS,
	SEED,
	SETTING_END,
};

enum {
	MAX_DEPTH = 256,
	MODULES = 8,
};

static const struct flag flags[] = {
	{ SAMPLES, "samples", "N", "samples in a profile" },
	{ SYMBOLS, "symbols", "N", "distinct functions; 0 makes every leaf a new one" },
	{ THREADS, "threads", "N", "perf: threads" },
	{ EVENTS, "events", "N", "perf: events" },
	{ DEPTH, "depth", "N", "perf: the deepest stack; 0 for one-line samples" },
	{ RUNS, "runs", "N", "repeats: runs" },
	{ REPEATS, "repeats", "N", "repeats: profiles in each run" },
	{ SPELLINGS, "spellings", "N", "repeats: ways to spell names, up to 4, taken by turns" },
	{ SEED, "seed", "N", "of the random numbers" },
	{ 0 },
};

static const struct program program = { "make-profile", "perf|repeats",
					"Write perf script text, or a stream of noisy repeats.",
					flags, false };

struct maker {
	uint64_t settings[SETTING_END - SAMPLES];
	struct random random;
	struct buffer text;
};

static uint64_t setting(const struct maker *m, enum setting which)
{
	return m->settings[which - SAMPLES];
}

struct walk {
	uint32_t depth;
	uint64_t functions[MAX_DEPTH];
};

/* Each function has a few callees, some far more usual than others. */
static void move(struct maker *m, struct walk *w, uint64_t deepest)
{
	const uint32_t kept =
		w->depth -
		random_below(&m->random, random_below(&m->random, w->depth) + 2) % (w->depth + 1);
	const uint32_t depth = kept + random_below(&m->random, deepest - kept + 1);

	for (w->depth = kept; w->depth < (depth ? depth : 1); w->depth++) {
		const uint64_t choice = (uint64_t)-log(random_fraction(&m->random));
		struct random callees = { (w->depth ? w->functions[w->depth - 1] : 0) * 64 +
					  choice };

		w->functions[w->depth] = random_below(&callees, setting(m, SYMBOLS));
	}
}

static void add_frame(struct buffer *out, char lead, uint64_t function, uint32_t offset)
{
	buffer_printf(out,
		      "%c%16" PRIx64 " space::Class%" PRIu64 "::method+0x%" PRIx32
		      " (/usr/lib/libpart%" PRIu64 ".so.1)\n",
		      lead, 0x1000 + function * 0x400 + offset, function, offset,
		      function % MODULES);
}

static void add_sample(struct maker *m, struct buffer *out, struct walk *walks, uint64_t n)
{
	const uint64_t deepest = setting(m, DEPTH), thread = n % setting(m, THREADS);
	struct walk *w = &walks[thread];

	if (deepest)
		move(m, w, deepest);
	else
		*w = (struct walk){
			1,
			{ random_below(&m->random, random_below(&m->random, setting(m, SYMBOLS))) }
		};
	if (!setting(m, SYMBOLS))
		w->functions[w->depth - 1] = setting(m, SEED) * setting(m, SAMPLES) + n + 1;
	buffer_printf(out, "%*s %5" PRIu64 " %5" PRIu64 ".%06" PRIu64 ": %10d event%" PRIu32 ": %s",
		      deepest ? 0 : 16, "worker", 1000 + thread, 100 + n / 10000, n % 10000 * 100,
		      100000, random_below(&m->random, setting(m, EVENTS)), deepest ? "\n" : "");
	add_frame(out, deepest ? '\t' : ' ', w->functions[w->depth - 1],
		  8 * random_below(&m->random, 4));
	for (uint32_t i = w->depth - 1; i-- > 0;)
		add_frame(out, '\t', w->functions[i], 0x100);
	buffer_add_string(out, deepest ? "\n" : "");
}

static int write_perf(struct maker *m, struct error *err)
{
	if (setting(m, DEPTH) > MAX_DEPTH || setting(m, THREADS) == 0)
		return error_set(err, "--depth or --threads is out of range");

	struct walk *walks = xcalloc(setting(m, THREADS), sizeof *walks);
	struct output out;

	output_init(&out, STDOUT_FILENO, "standard output");
	for (uint64_t n = 0; n < setting(m, SAMPLES); n++) {
		add_sample(m, &out.buffer, walks, n);
		output_drain(&out);
	}

	const int status = output_flush(&out, err);

	output_release(&out);
	free(walks);
	return status;
}

static uint32_t spelled_frame(struct maker *m, struct dict *dict, uint64_t run, uint64_t function)
{
	static const char *const spellings[][2] = { { "space::f", "" },
						    { "_ZN5space8f", "Ei" },
						    { "space::f", "(int) [clone .isra.0]" },
						    { "[.] space::f", "(int)" } };
	const uint64_t way = run % setting(m, SPELLINGS);
	struct frame frame = { 0 };

	m->text.len = 0;
	buffer_printf(&m->text, "/opt/%" PRIu64 "/libpart%" PRIu64 ".so", way, function % MODULES);
	frame.module = dict_add_string(dict, buffer_span(&m->text));
	m->text.len = 0;
	buffer_printf(&m->text, "%s%07" PRIu64 "%s", spellings[way][0], function,
		      spellings[way][1]);
	frame.symbol = dict_add_string(dict, buffer_span(&m->text));
	return dict_add_frame(dict, &frame);
}

/* Zipf's shares; 5% of drift for the machine, 1% to 10% for each function, and sampling error. */
static int write_records(struct maker *m, struct writer *out, uint64_t run, struct error *err)
{
	const double scale = (double)setting(m, SAMPLES) / log((double)setting(m, SYMBOLS) + 1) *
			     exp(0.05 * random_normal(&m->random));

	for (uint64_t f = 0; f < setting(m, SYMBOLS); f++) {
		const double noise = exp(0.01 * (double)(1 + f % 10) * random_normal(&m->random));
		const struct amount value =
			amount_count(random_poisson(&m->random, scale * noise / (double)(f + 1)));
		struct record rec = { .values = &value };

		if (writer_make_room(out, 1024, err) < 0)
			return -1;
		rec.context = dict_add_context(&out->dict, &(struct context){ 0 });
		rec.stack = dict_add_stack(&out->dict, 0, spelled_frame(m, &out->dict, run, f));
		if (writer_record(out, &rec, err) < 0)
			return -1;
	}
	return writer_end_profile(out, err);
}

static int write_repeats(struct maker *m, struct invocation *inv)
{
	static const struct metric samples = { .name = METRIC_SAMPLES,
					       .unit = "",
					       .estimated = true };
	struct profile profile;
	struct writer out;

	profile_init(&profile);
	profile.complete = profile.named = true;

	int status =
		program_open_stream(inv, &out) | profile_add_metric(&profile, &samples, &inv->err);

	for (uint64_t i = 0; i < setting(m, RUNS) * setting(m, REPEATS) && status == 0; i++) {
		m->text.len = 0;
		buffer_printf(&m->text, "run%" PRIu64, i / setting(m, REPEATS));
		profile.run = profile_keep(&profile, buffer_span(&m->text));
		status = writer_begin_profile(&out, &profile, &inv->err) < 0
				 ? -1
				 : write_records(m, &out, i / setting(m, REPEATS), &inv->err);
	}
	if (status == 0)
		status = writer_finish(&out, &inv->err);
	writer_release(&out);
	profile_release(&profile);
	buffer_release(&m->text);
	return status;
}

int main(int argc, char **argv)
{
	struct maker m = { .settings = { 10000, 1000, 1, 1, 30, 2, 1, 1, 0 } };
	struct invocation inv;
	int flag;

	program_start(&inv, &program, argc, argv);
	while ((flag = program_next_flag(&inv)) != FLAG_END)
		if (flag < 0 ||
		    options_count(&inv.options, &m.settings[flag - SAMPLES], &inv.err) < 0)
			return (int)program_misused(&inv);
	m.random.state = setting(&m, SEED);
	if (inv.options.operand_count == 1 && strcmp(inv.options.operands[0], "repeats") == 0)
		return (int)program_end(&inv, write_repeats(&m, &inv));
	return (int)program_end(&inv, write_perf(&m, &inv.err));
}
