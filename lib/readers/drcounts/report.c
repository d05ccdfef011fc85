#include "readers/drcounts/report.h"

#include "base/number.h"

static const key_set breakdown_keys[BREAKDOWN_COUNT] = {
	[BY_THREAD] = KEY_BIT(KEY_THREAD),
	[BY_WINDOW] = KEY_BIT(KEY_WINDOW),
	[BY_INTERVAL] = KEY_BIT(KEY_WINDOW),
	[BY_THREAD_INTERVAL] = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_WINDOW),
	[BY_SYMBOL] = KEY_BIT(KEY_SYMBOL),
};

void drcounts_release(struct dr_report *report)
{
	builder_release(&report->builder);
	names_release(&report->metrics);
	ARRAY_RELEASE(report->totals);
	*report = (struct dr_report){ 0 };
}

bool drcounts_starts_with_number(struct span text)
{
	span_skip(&text, "-");
	text = span_split(&text, ' ');
	return (text.len && is_digit(*text.ptr)) || span_is(text, "nan") || span_is(text, "inf");
}

static int parse_count(struct span text, struct amount *count, struct error *err)
{
	count->kind = AMOUNT_COUNT;
	if (!number_parse_count(text, &count->count))
		return error_set(err, "expected a 64-bit count, found '%s'",
				 error_excerpt(text).text);
	return 0;
}

int drcounts_add_metric(struct dr_report *report, const struct metric *metric, struct span total,
			struct error *err)
{
	struct amount value = { 0 };

	if ((total.len && parse_count(total, &value, err) < 0) ||
	    profile_add_metric(&report->builder.profile, metric, err) < 0)
		return -1;
	names_add(&report->metrics, span_of(metric->name));
	ARRAY_PUSH(report->totals, value);
	return 0;
}

int drcounts_add_count(struct dr_report *report, uint32_t metric, struct span count,
		       struct error *err)
{
	struct builder *b = &report->builder;
	struct amount value;

	if (parse_count(count, &value, err) < 0)
		return -1;
	return builder_add(b, builder_row(b, &report->section), metric, value, err);
}

/* Sums a counter for each breakdown. A counter whose parts exceed its total does not add up. */
static int sum_parts(struct dr_report *report, size_t m, struct amount *sums, struct error *err)
{
	struct builder *b = &report->builder;
	struct metric *metric = &b->profile.metrics.items[m];
	bool gaps = false;

	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++) {
		const struct amount value = builder_value(b, row, m);
		struct amount *sum = &sums[b->rows.items[row].context.view];

		gaps |= value.kind == AMOUNT_MISSING;
		if (!amount_add(sum, value))
			return error_set(err, "the sum of '%s' overflows", metric->name);
		if (!amount_exceeds(*sum, report->totals.items[m]))
			continue;
		if (m == 0)
			return error_set(err, "the parts of a report hold more '%s' than its total",
					 metric->name);
		metric->combine = COMBINE_NONE;
	}
	if (metric->combine == COMBINE_NONE)
		builder_drop_repeated(b, m);
	/* A section was cut short. In a complete profile, what it lacks would be read as zero. */
	b->profile.complete &= !gaps || metric->combine != COMBINE_SUM;
	return 0;
}

static uint32_t unattributed_row(struct builder *b, enum breakdown breakdown)
{
	const uint32_t name = builder_name(b, SPAN(UNATTRIBUTED_NAME));
	const key_set keys = breakdown_keys[breakdown];
	struct builder_key key = { .context = { .thread = keys & KEY_BIT(KEY_THREAD) ? name : 0,
						.window = keys & KEY_BIT(KEY_WINDOW) ? name : 0,
						.view = breakdown } };

	if (breakdown == BY_SYMBOL)
		key.leaf = builder_frame(b, &(struct frame){ .symbol = name });
	return builder_row(b, &key);
}

/* Adds a row for what the totals hold beyond a breakdown's rows, if anything. */
static int add_rest(struct dr_report *report, enum breakdown breakdown,
		    struct amount (*sums)[BREAKDOWN_COUNT], struct error *err)
{
	struct builder *b = &report->builder;
	struct amount rest[MAX_METRICS];
	bool any = breakdown == BY_NOTHING;

	for (size_t m = 0; m < report->totals.count; m++) {
		rest[m] = report->totals.items[m];
		if (breakdown != BY_NOTHING && b->profile.metrics.items[m].combine != COMBINE_SUM)
			rest[m].kind = AMOUNT_MISSING;
		rest[m].count -= sums[m][breakdown].count;
		any |= rest[m].kind != AMOUNT_MISSING && rest[m].count > 0;
	}
	for (size_t m = 0; any && m < report->totals.count; m++)
		if (builder_add(b, unattributed_row(b, breakdown), m, rest[m], err) < 0)
			return -1;
	return 0;
}

static int add_rests(struct dr_report *report, const bool *listed, struct error *err)
{
	struct amount(*sums)[BREAKDOWN_COUNT] = xcalloc(report->totals.count, sizeof *sums);
	int status = 0;

	for (size_t m = 0; m < report->totals.count && status == 0; m++)
		status = sum_parts(report, m, sums[m], err);
	for (enum breakdown i = 0; i < BREAKDOWN_COUNT && status == 0; i++)
		if (listed[i])
			status = add_rest(report, i, sums, err);
	free(sums);
	return status;
}

/* Adds a counter's ratio to the instructions, if the report has that counter. */
static int add_ratio(struct builder *b, const char *name, const char *counter, struct error *err)
{
	const struct metric metric = { name, "", COMBINE_NONE, NEITHER_IS_WORSE, .real = true };
	const int dividend = profile_find_metric(&b->profile, span_of(counter));

	return dividend < 0 ? 0 : builder_add_ratio(b, metric, (size_t)dividend, 0, err);
}

/* Makes each listed breakdown a view. A report by symbol has no other, and so needs no views. */
static void number_views(struct builder *b, const bool *listed)
{
	uint32_t views[BREAKDOWN_COUNT] = { 0 };

	for (enum breakdown i = 0; i < BY_SYMBOL; i++)
		if (listed[i]) {
			views[i] = b->profile.view_count;
			b->profile.views[b->profile.view_count++] = breakdown_keys[i];
		}
	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++)
		b->rows.items[row].context.view = views[b->rows.items[row].context.view];
}

int drcounts_write(struct dr_report *report, struct error *err)
{
	struct builder *b = &report->builder;
	bool listed[BREAKDOWN_COUNT] = { false };

	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++)
		listed[b->rows.items[row].context.view] = true;
	listed[BY_NOTHING] = listed[BY_THREAD] = !listed[BY_SYMBOL];
	if (add_rests(report, listed, err) < 0 ||
	    add_ratio(b, "loads-per-instruction", "data-loads", err) < 0 ||
	    add_ratio(b, "stores-per-instruction", "data-stores", err) < 0) {
		error_locate(err, b->job->in->name, 0);
		return -1;
	}
	number_views(b, listed);
	return builder_write(b, err);
}
