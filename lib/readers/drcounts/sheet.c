#include "readers/drcounts/sheet.h"

#include "base/number.h"

static const key_set breakdown_keys[BREAKDOWN_COUNT] = {
	[BY_THREAD] = KEY_BIT(KEY_THREAD),
	[BY_WINDOW] = KEY_BIT(KEY_WINDOW),
	[BY_INTERVAL] = KEY_BIT(KEY_WINDOW),
	[BY_THREAD_INTERVAL] = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_WINDOW),
	[BY_SYMBOL] = KEY_BIT(KEY_SYMBOL),
};

static const struct {
	const char *name, *dividend;
} ratios[] = {
	{ "loads-per-instruction", "data-loads" },
	{ "stores-per-instruction", "data-stores" },
};

void drcounts_sheet_open(struct drcounts_sheet *s, const struct parse_job *job, const char *tool)
{
	*s = (struct drcounts_sheet){ .open = true };
	parse_profile_init(&s->profile, job, tool, SPAN(""), SPAN(""));
	s->profile.kind = PROFILE_FLAT;
	s->profile.complete = true;
}

void drcounts_sheet_close(struct drcounts_sheet *s)
{
	profile_release(&s->profile);
	names_release(&s->labels);
	ARRAY_RELEASE(s->totals);
	names_release(&s->names);
	SET_RELEASE(s->rows);
	ARRAY_RELEASE(s->cells);
	s->open = false;
}

int drcounts_sheet_add_metric(struct drcounts_sheet *s, const struct metric *metric,
			      struct amount total, struct error *err)
{
	if (profile_add_metric(&s->profile, metric, err) < 0)
		return -1;
	return names_add(&s->labels, span_of(metric->name)) && ARRAY_PUSH(s->totals, total)
		       ? 0
		       : error_memory(err);
}

bool drcounts_sheet_starts_with_number(struct span text)
{
	span_skip(&text, "-");
	text = span_split(&text, ' ');
	return (text.len && is_digit(*text.ptr)) || span_is(text, "nan") || span_is(text, "inf");
}

int drcounts_sheet_parse_count(struct span text, uint64_t *count, struct error *err)
{
	if (!number_parse_count(text, count))
		return error_set(err, "expected a 64-bit count, found '%s'",
				 error_excerpt(text).text);
	return 0;
}

static int compare_cells(const void *a, const void *b)
{
	const struct drcounts_sheet_cell *x = a, *y = b;

	if (x->row != y->row)
		return x->row < y->row ? -1 : 1;
	return (x->metric > y->metric) - (x->metric < y->metric);
}

int drcounts_sheet_add_count(struct drcounts_sheet *s, const struct drcounts_sheet_key *key,
			     uint32_t metric, uint64_t count, struct error *err)
{
	const size_t known = s->cells.count;

	if (!ARRAY_PUSH(s->cells, (struct drcounts_sheet_cell){ 0, metric, count }))
		return error_memory(err);

	struct drcounts_sheet_cell *cell = &s->cells.items[known];
	const bool same_row = known && memcmp(&s->rows.items[cell[-1].row], key, sizeof *key) == 0;

	cell->row = same_row ? cell[-1].row : SET_ADD(s->rows, key);
	s->unsorted |= known && compare_cells(cell - 1, cell) > 0;
	return s->names.failed || SET_FAILED(s->rows) ? error_memory(err) : 0;
}

/* The state of writing one sheet. */
struct emitter {
	struct drcounts_sheet *sheet;
	struct writer *out;
	size_t counters; /* the metrics that are no ratios, which come first */
	uint32_t dividends[COUNT_OF(ratios)];
	bool listed[BREAKDOWN_COUNT];
	uint32_t views[BREAKDOWN_COUNT];
	struct amount *sums;		   /* `counters` for each breakdown */
	struct amount values[MAX_METRICS]; /* of one record */
};

static int add_ratios(struct emitter *e, struct error *err)
{
	struct profile *profile = &e->sheet->profile;

	for (size_t i = 0; i < COUNT_OF(ratios); i++) {
		const struct metric ratio = { ratios[i].name, "", COMBINE_NONE, NEITHER_IS_WORSE,
					      .real = true };
		const int dividend = profile_find_metric(profile, span_of(ratios[i].dividend));

		if (dividend < 0)
			continue;
		e->dividends[profile->metrics.count - e->counters] = (uint32_t)dividend;
		if (profile_add_metric(profile, &ratio, err) < 0)
			return -1;
	}
	return 0;
}

/* Finds which counters add up: one whose parts exceed its total does not, whatever its name. */
static int add_up(struct emitter *e, struct error *err)
{
	struct drcounts_sheet *s = e->sheet;

	for (size_t i = 0; i < s->cells.count; i++) {
		const struct drcounts_sheet_cell cell = s->cells.items[i];
		const uint32_t breakdown = s->rows.items[cell.row].breakdown;
		struct amount *sum = &e->sums[breakdown * e->counters + cell.metric];
		struct metric *metric = &s->profile.metrics.items[cell.metric];

		e->listed[breakdown] = true;
		if (!amount_add(sum, amount_count(cell.count)))
			return error_set(err, "the sum of '%s' overflows", metric->name);
		if (!amount_exceeds(*sum, s->totals.items[cell.metric]))
			continue;
		if (cell.metric == 0)
			return error_set(err, "the parts of a report hold more '%s' than its total",
					 metric->name);
		metric->combine = COMBINE_NONE;
	}
	return 0;
}

/* A report by symbol has that one breakdown, and so needs no views. */
static void choose_views(struct emitter *e)
{
	struct profile *profile = &e->sheet->profile;

	if (e->listed[BY_SYMBOL])
		return;
	e->listed[BY_NOTHING] = e->listed[BY_THREAD] = true;
	for (size_t i = 0; i < BREAKDOWN_COUNT; i++)
		if (e->listed[i]) {
			e->views[i] = profile->view_count;
			profile->views[profile->view_count++] = breakdown_keys[i];
		}
}

/* Fills in the values of the row that starts at cell *next, and moves on to the following row. */
static const struct drcounts_sheet_key *gather_row(struct emitter *e, size_t *next)
{
	const struct drcounts_sheet *s = e->sheet;
	const struct drcounts_sheet_cell *cells = s->cells.items;
	const size_t first = *next;
	size_t i = first;

	memset(e->values, 0, e->counters * sizeof *e->values);
	for (; i < s->cells.count && cells[i].row == cells[first].row; i++) {
		struct amount *value = &e->values[cells[i].metric];

		if (i == first || cells[i - 1].metric != cells[i].metric)
			*value = amount_count(cells[i].count);
		else if (s->profile.metrics.items[cells[i].metric].combine == COMBINE_SUM)
			value->count += cells[i].count;
		else
			value->kind = AMOUNT_MISSING;
	}
	*next = i;
	return &s->rows.items[cells[first].row];
}

/* Whether a section was cut short. In a complete profile, what it lacks would be read as zero. */
static bool has_gaps(struct emitter *e)
{
	for (size_t next = 0; next < e->sheet->cells.count;) {
		gather_row(e, &next);
		for (size_t m = 0; m < e->counters; m++)
			if (e->values[m].kind == AMOUNT_MISSING &&
			    e->sheet->profile.metrics.items[m].combine == COMBINE_SUM)
				return true;
	}
	return false;
}

static int emit(struct emitter *e, const struct drcounts_sheet_key *key, struct error *err)
{
	struct amount *values = e->values;
	const struct parse_row row = {
		.context = { .thread = key->thread,
			     .window = key->window,
			     .view = e->views[key->breakdown] },
		.frame = { .module = key->module, .symbol = key->symbol },
		.frameless = key->breakdown != BY_SYMBOL,
		.values = values,
	};

	for (size_t m = e->counters; m < e->sheet->profile.metrics.count; m++) {
		const double ratio = amount_as_real(values[e->dividends[m - e->counters]]) /
				     amount_as_real(values[0]);

		values[m] = isfinite(ratio) ? amount_real(ratio) : (struct amount){ 0 };
	}
	return parse_write_row(e->out, &e->sheet->names, row, err);
}

/* Writes what the totals hold beyond a breakdown's rows, if anything. */
static int emit_rest(struct emitter *e, enum breakdown breakdown, struct error *err)
{
	struct drcounts_sheet *s = e->sheet;
	const uint32_t name = names_add(&s->names, SPAN(UNATTRIBUTED_NAME));
	const key_set keys = breakdown_keys[breakdown];
	const struct drcounts_sheet_key key = { breakdown, keys & KEY_BIT(KEY_THREAD) ? name : 0,
						keys & KEY_BIT(KEY_WINDOW) ? name : 0, 0,
						keys & KEY_BIT(KEY_SYMBOL) ? name : 0 };
	bool any = breakdown == BY_NOTHING;

	if (!name)
		return error_memory(err);
	for (size_t m = 0; m < e->counters; m++) {
		struct amount *rest = &e->values[m];

		*rest = s->totals.items[m];
		if (breakdown != BY_NOTHING && s->profile.metrics.items[m].combine != COMBINE_SUM)
			rest->kind = AMOUNT_MISSING;
		if (rest->kind == AMOUNT_MISSING)
			continue;
		rest->count -= e->sums[breakdown * e->counters + m].count;
		any |= rest->count > 0;
	}
	return any ? emit(e, &key, err) : 0;
}

static int write_profile(struct emitter *e, struct parse_job *job, struct error *err)
{
	struct drcounts_sheet *s = e->sheet;

	if (add_up(e, err) < 0 || add_ratios(e, err) < 0) {
		error_locate(err, job->in->name, 0);
		return -1;
	}
	choose_views(e);
	if (s->unsorted)
		ARRAY_SORT(s->cells, compare_cells);
	s->profile.complete &= !has_gaps(e);
	if (writer_begin_profile(e->out, &s->profile, err) < 0)
		return -1;
	for (size_t next = 0; next < s->cells.count;)
		if (emit(e, gather_row(e, &next), err) < 0)
			return -1;
	for (enum breakdown i = 0; i < BREAKDOWN_COUNT; i++)
		if (e->listed[i] && emit_rest(e, i, err) < 0)
			return -1;
	return parse_end_profile(job, err);
}

int drcounts_sheet_write(struct drcounts_sheet *s, struct parse_job *job, struct error *err)
{
	int status = 0;

	if (s->totals.count) {
		struct emitter e = { .sheet = s, .out = job->out, .counters = s->totals.count };

		e.sums = calloc(BREAKDOWN_COUNT * e.counters, sizeof *e.sums);
		status = e.sums ? write_profile(&e, job, err) : error_memory(err);
		free(e.sums);
	}
	drcounts_sheet_close(s);
	return status;
}
