#include "readers/stat/report.h"

#include "stream/unit.h"

enum {
	BY_WINDOW = 1, /* a view's number is made of these bits */
	BY_PART = 2,   /* by thread or CPU */
	VIEW_LIMIT = 4,
};

/* The counts of one key. On a hybrid CPU there is a reading for each kind of core. */
struct counter {
	struct amount sum;
	uint32_t unit;
	size_t readings, scaled;
	double spread; /* NAN for several readings, since the error of their sum is unknown */
	double weighted,
		running; /* sums over the scaled readings: of count x share, and of share */
};

struct report_builder {
	struct builder *b;
	MAP(struct stat_key, struct counter) counters;
	pair_set counted; /* key and kind of core */
	bool system_wide, by_cpu;
	uint64_t runs;
	uint32_t views[VIEW_LIMIT];
	unsigned breakdowns; /* the bits of the views that the report has */
	struct buffer text;
};

static const struct stat_key whole_report = { 0 };

static struct span name_of(const struct report_builder *r, uint32_t name)
{
	return names_get(&r->b->names, name);
}

/* An event that was asked for twice, as in two groups, was measured twice. The first counts. */
static int gather(struct report_builder *r, const struct stat_reading *reading, struct error *err)
{
	const uint32_t counted = SET_COUNT(r->counted);
	struct counter *c = MAP_ADD(r->counters, &reading->key);

	if (!reading->value.kind ||
	    pair_set_add(&r->counted, r->counters.last, reading->core_kind) < counted)
		return 0;
	c->unit = reading->unit;
	c->spread = c->readings++ ? NAN : reading->spread;
	if (reading->running < 100) {
		c->scaled++;
		c->weighted += amount_as_real(reading->value) * reading->running;
		c->running += reading->running;
	}
	if (!amount_add(&c->sum, reading->value))
		return error_set(err, "the sum of '%s' overflows",
				 name_of(r, reading->key.event).ptr);
	return 0;
}

/* Adds to the metric of this name, which is made if it is new. */
static int add_to_metric(struct builder *b, uint32_t row, const struct metric *metric,
			 struct amount value, struct error *err)
{
	const int found = profile_find_metric(&b->profile, span_of(metric->name));
	const size_t m = found < 0 ? b->profile.metrics.count : (size_t)found;

	if (found < 0 && profile_add_metric(&b->profile, metric, err) < 0)
		return -1;
	b->profile.metrics.items[m].estimated |= metric->estimated;
	return builder_add(b, row, m, value, err);
}

static uint32_t row_of(struct report_builder *r, const struct stat_key *key, unsigned view)
{
	struct builder_key row = { .context.view = r->views[view] };

	if (view & BY_WINDOW)
		row.context.window = key->window;
	if (view & BY_PART) {
		row.context.thread = key->thread;
		row.context.comm = key->comm;
		row.context.cpu = key->cpu;
	}
	return builder_row(r->b, &row);
}

/* The finest view that a key is in. */
static unsigned view_of(const struct stat_key *key)
{
	return (key->window ? BY_WINDOW : 0U) | (key->thread || key->cpu ? BY_PART : 0U);
}

/* A ratio does not add up, so the total and each breakdown have rows of their own. */
static void declare_views(struct report_builder *r)
{
	struct profile *profile = &r->b->profile;
	key_set parts = 0;

	for (uint32_t i = 0; i < SET_COUNT(r->counters.keys); i++) {
		const struct stat_key *key = &r->counters.keys.items[i];

		r->breakdowns |= view_of(key);
		r->by_cpu |= key->cpu != 0;
		parts |= key_if_named(key->thread, KEY_THREAD) | key_if_named(key->comm, KEY_COMM) |
			 key_if_named(key->cpu, KEY_CPU);
	}
	for (unsigned view = 0; view < VIEW_LIMIT && r->breakdowns; view++)
		if ((view & r->breakdowns) == view) {
			r->views[view] = profile->view_count;
			profile->views[profile->view_count++] =
				(view & BY_WINDOW ? KEY_BIT(KEY_WINDOW) : 0) |
				(view & BY_PART ? parts : 0);
		}
}

/*
 * perf scales each count up to the whole time. For a task that moved between kinds of core, the
 * sum would then count that time once for each kind, so each is weighted by its share of the time.
 */
static int add_counter(struct report_builder *r, size_t id, struct error *err)
{
	const struct stat_key *key = &r->counters.keys.items[id];
	const struct counter *c = &r->counters.values.items[id];
	const bool moved = !r->system_wide && !key->cpu && c->scaled > 1 &&
			   c->scaled == c->readings && c->running > 0;
	const struct amount value =
		moved ? amount_real(round(c->weighted / fmin(c->running, 100))) : c->sum;
	const struct metric metric = { name_of(r, key->event).ptr, name_of(r, c->unit).ptr,
				       .estimated = c->scaled > 0 };

	for (unsigned view = 0; view < VIEW_LIMIT && c->readings; view++)
		if ((view & view_of(key)) == view &&
		    add_to_metric(r->b, row_of(r, key, view), &metric, value, err) < 0)
			return -1;
	return 0;
}

/* The count of instructions repeats best from run to run. */
static int choose_main_metric(struct builder *b, struct error *err)
{
	for (size_t m = 0; m < b->profile.metrics.count; m++) {
		struct span name = span_of(b->profile.metrics.items[m].name);

		if (span_is(span_split(&name, ':'), "instructions")) {
			builder_make_main(b, m);
			break;
		}
	}
	return b->profile.metrics.count ? 0 : error_set(err, "none of the events was counted");
}

/* Puts a name together in r->text. */
static const char *spell(struct report_builder *r, struct span stem, const char *word,
			 struct span suffix)
{
	r->text.len = 0;
	buffer_add(&r->text, stem);
	buffer_add_string(&r->text, word);
	buffer_add(&r->text, suffix);
	return buffer_string(&r->text);
}

/* The two counters of a ratio have the same modifiers and cgroup, as in "cycles:u". */
static int add_ratio(struct report_builder *r, size_t dividend, struct error *err)
{
	static const struct {
		const char *dividend, *divisor;
		struct metric ratio;
	} ratios[] = {
		{ "instructions",
		  "cycles",
		  { "instructions-per-cycle", "", .direction = LOWER_IS_WORSE } },
		{ "branch-misses", "branches", { .name = "branch-miss-rate", .unit = "%" } },
		{ "cache-misses", "cache-references", { .name = "cache-miss-rate", .unit = "%" } },
		{ "-load-misses", "-loads", { .name = "-load-miss-rate", .unit = "%" } },
		{ "-store-misses", "-stores", { .name = "-store-miss-rate", .unit = "%" } },
	};
	const char *name = r->b->profile.metrics.items[dividend].name;
	const struct span suffix = span_of(name + strcspn(name, ":@"));

	for (size_t i = 0; i < COUNT_OF(ratios); i++) {
		struct span stem = span_between(name, suffix.ptr);
		struct metric ratio = ratios[i].ratio;

		if (!span_chop(&stem, ratios[i].dividend))
			continue;

		const int divisor = profile_find_metric(
			&r->b->profile, span_of(spell(r, stem, ratios[i].divisor, suffix)));

		ratio.name = spell(r, stem, ratio.name, suffix);
		return divisor < 0 ? 0
				   : builder_add_ratio(r->b, ratio, dividend, (size_t)divisor, err);
	}
	return 0;
}

static int add_spread(struct report_builder *r, size_t id, struct error *err)
{
	const struct stat_key *key = &r->counters.keys.items[id];
	const struct counter *c = &r->counters.values.items[id];
	const struct metric metric = { spell(r, name_of(r, key->event), "-spread", SPAN("")), "%",
				       COMBINE_NONE, NEITHER_IS_WORSE, .real = true };

	if (!c->readings || isnan(c->spread))
		return 0;
	return add_to_metric(r->b, row_of(r, key, view_of(key)), &metric, amount_real(c->spread),
			     err);
}

/* In a complete profile, a count that a row lacks would be read as zero. */
static bool has_gaps(const struct builder *b)
{
	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++)
		for (size_t metric = 0; metric < b->profile.metrics.count; metric++)
			if (builder_value(b, row, metric).kind == AMOUNT_MISSING)
				return true;
	return false;
}

static void note_uncounted(struct report_builder *r)
{
	struct names listed = { 0 };

	r->text.len = 0;
	for (uint32_t i = 0; i < SET_COUNT(r->counters.keys) && names_limit(&listed) <= MAX_METRICS;
	     i++) {
		const struct span name = name_of(r, r->counters.keys.items[i].event);
		const uint32_t next = names_limit(&listed);

		if (profile_find_metric(&r->b->profile, name) < 0 &&
		    names_add(&listed, name) == next)
			buffer_printf(&r->text, "%s%s", r->text.len ? ", " : "", name.ptr);
	}
	if (r->text.len)
		profile_add_note(&r->b->profile, "Not supported or not counted: %s.",
				 buffer_string(&r->text));
	names_release(&listed);
}

/* The whole report's value of an event that is a time, whatever its modifiers; or NAN. */
static double nanoseconds_of(struct report_builder *r, const char *event)
{
	for (size_t m = 0; m < r->b->profile.metrics.count; m++) {
		const struct metric *metric = &r->b->profile.metrics.items[m];
		const struct unit unit = unit_find(span_of(metric->unit));
		struct span name = span_of(metric->name);

		if (!span_contains(name, "@") && span_is(span_split(&name, ':'), event) &&
		    unit.dimension == DIMENSION_TIME)
			return unit.factor *
			       amount_as_real(builder_value(r->b, row_of(r, &whole_report, 0), m));
	}
	return NAN;
}

static void state_total(struct report_builder *r, enum total total, double nanoseconds)
{
	struct amount *stated = &r->b->profile.execution.totals[total];

	if (stated->kind == AMOUNT_MISSING && nanoseconds >= 0 && nanoseconds < 0x1p63)
		*stated = amount_count((uint64_t)llround(nanoseconds));
}

/* Each total has two sources, the better first. On whole CPUs, task-clock counts idle time too. */
static void state_totals(struct report_builder *r)
{
	state_total(r, TOTAL_ELAPSED, nanoseconds_of(r, "time-elapsed"));
	state_total(r, TOTAL_ELAPSED, nanoseconds_of(r, "duration_time"));
	if (!r->system_wide && !r->by_cpu)
		state_total(r, TOTAL_CPU_TIME, nanoseconds_of(r, "task-clock"));
	state_total(r, TOTAL_CPU_TIME,
		    nanoseconds_of(r, "user-time") + nanoseconds_of(r, "system-time"));
}

/*
 * The "+-" of -r is the standard error of the mean, as a share of the value beside it. The time
 * elapsed is that mean. For a counter, some versions of perf (6.1 among them) print the last run's
 * count instead, and nothing says which, so a counter is given the error of a single run.
 */
static void state_error(struct report_builder *r, size_t id)
{
	const struct stat_key *key = &r->counters.keys.items[id];
	const struct counter *c = &r->counters.values.items[id];
	const struct span event = name_of(r, key->event);
	const double widening = span_is(event, "time-elapsed") ? 1 : sqrt(fmax((double)r->runs, 1));
	const double error = amount_as_real(c->sum) * c->spread / 100 * widening;

	if (!r->breakdowns && isfinite(error))
		ARRAY_PUSH(
			r->b->profile.benchmark.errors,
			(struct stated_error){ (uint32_t)profile_find_metric(&r->b->profile, event),
					       r->runs, error });
}

static int build(struct report_builder *r, struct error *err)
{
	declare_views(r);
	for (size_t i = 0; i < SET_COUNT(r->counters.keys); i++)
		if (add_counter(r, i, err) < 0)
			return -1;
	if (choose_main_metric(r->b, err) < 0)
		return -1;
	r->b->profile.complete = !has_gaps(r->b);
	note_uncounted(r);
	state_totals(r);
	for (size_t i = 0; i < SET_COUNT(r->counters.keys); i++)
		state_error(r, i);
	for (size_t i = 0, events = r->b->profile.metrics.count; i < events; i++)
		if (add_ratio(r, i, err) < 0)
			return -1;
	for (size_t i = 0; i < SET_COUNT(r->counters.keys); i++)
		if (add_spread(r, i, err) < 0)
			return -1;
	return 0;
}

int stat_report_build(struct builder *b, const struct stat_report *report,
		      const struct stat_reading *readings, struct error *err)
{
	struct report_builder r = { .b = b,
				    .system_wide = report->system_wide,
				    .runs = report->runs };
	int status = 0;

	for (size_t i = 0; i < report->count && status == 0; i++)
		status = gather(&r, &readings[report->first + i], err);
	if (status == 0)
		status = build(&r, err);
	SET_RELEASE(r.counted);
	MAP_RELEASE(r.counters);
	buffer_release(&r.text);
	return status;
}
