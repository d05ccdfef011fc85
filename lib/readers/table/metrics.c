#include "readers/table/metrics.h"

#include <stdio.h>

struct table_column *table_find_metric(const struct text_table *t, const char *name,
				       const struct table_column *but)
{
	for (size_t i = 0; i < t->metrics.count; i++) {
		struct table_column *c = &t->metrics.items[i];

		if (c != but && c->has_numbers && strcmp(c->heading.name, name) == 0)
			return c;
	}
	return NULL;
}

/* Time (%) must not be taken for Time (s), in this table or in one that it is compared with. */
static void settle_name(const struct text_table *t, struct table_column *c)
{
	struct heading *h = &c->heading;
	const char *usual = h->calls ? "calls" : h->samples ? METRIC_SAMPLES : NULL;
	const size_t len = strlen(h->name);

	if (h->percent && (usual || table_find_metric(t, h->name, c) ||
			   word_in("time cpu-time cycles", span_of(h->name))))
		snprintf(h->name + len, sizeof h->name - len, "-percent");
	else if (usual && !table_find_metric(t, usual, c))
		snprintf(h->name, sizeof h->name, "%s", usual);
	/* VTune's delimited reports leave out units: seconds, but percent for a tree's totals. */
	if (t->tool == TOOL_VTUNE && !*h->unit && heading_has(h, "time"))
		heading_set_unit(h, heading_has(h, "total") ? SPAN("%") : SPAN("s"));
}

/* Whether the two measure one thing, as "Self (ms)" and "Total time (ms)" do. */
static bool is_like(const struct heading *h, const struct heading *self)
{
	if (*h->unit || *self->unit)
		return units_convert(span_of(h->unit), span_of(self->unit));
	return heading_has(h, "total") || span_contains(span_of(self->name), h->name) ||
	       (h->time && !self->count);
}

/* Beside a self cost, the total or plain cost includes callees. So does a total in a tree. */
static bool includes_callees(const struct text_table *t, const struct heading *h)
{
	if (h->self || h->priority == PRIORITY_CALLS)
		return false;
	for (size_t i = 0; i < t->metrics.count; i++) {
		const struct table_column *other = &t->metrics.items[i];

		if (other->has_numbers && other->heading.self && is_like(h, &other->heading))
			return true;
	}
	return t->nested && heading_has(h, "total");
}

struct table_column *table_share_metric(const struct text_table *t)
{
	for (size_t i = 0; i < t->metrics.count; i++)
		if (t->metrics.items[i].heading.combine == COMBINE_SUM &&
		    t->metrics.items[i].heading.percent)
			return &t->metrics.items[i];
	return NULL;
}

static void move_to_front(struct text_table *t, const struct table_column *metric)
{
	const struct table_column moved = *metric;
	struct table_column *first = t->metrics.items;

	memmove(first + 1, first, (size_t)(metric - first) * sizeof moved);
	*first = moved;
}

/* From perf's shares or gprof's seconds. The number of samples gives the sampling error. */
static void add_derived(struct text_table *t, enum derived derived, const char *name)
{
	const struct table_column *source = t->reader->factors[DERIVED_PERIOD] > 0
						    ? table_share_metric(t)
						    : table_find_metric(t, "self", NULL);

	if (!source || t->reader->factors[derived] <= 0 || table_find_metric(t, name, NULL) ||
	    t->metrics.count == MAX_METRICS)
		return;

	struct table_column c = *source;

	c.heading = heading_parse(span_of(name));
	c.derived = derived;
	ARRAY_PUSH(t->metrics, c);
}

/* Where no row is a part of a program, a leading mean or score is the result that counts. */
static size_t rank_of(const struct text_table *t, const struct table_column *c)
{
	const struct heading *h = &c->heading;

	if (!c->has_numbers)
		return SIZE_MAX;
	if (h->priority == PRIORITY_RESULT)
		return c == t->metrics.items && !table_has_code(t) ? 0 : h->priority;
	return h->combine == COMBINE_SUM ? h->priority : PRIORITY_COUNT + h->priority;
}

/* perf's shares say nothing of a run's length, so its main metric is the period they stand for. */
static void choose_main_metric(struct text_table *t)
{
	const struct table_column *best = t->metrics.items;

	for (size_t i = 1; i < t->metrics.count; i++)
		if (rank_of(t, &t->metrics.items[i]) < rank_of(t, best))
			best = &t->metrics.items[i];
	move_to_front(t, best);
	add_derived(t, DERIVED_PERIOD, METRIC_PERIOD);
	add_derived(t, DERIVED_SAMPLES, METRIC_SAMPLES);
	if (t->reader->factors[DERIVED_PERIOD] > 0 && table_find_metric(t, "period", NULL))
		move_to_front(t, table_find_metric(t, "period", NULL));
}

/* Equal names, such as Python's two "percall", get their positions, but not the main metric's. */
static int tell_apart(struct text_table *t, struct error *err)
{
	for (size_t i = 0; i < t->metrics.count; i++) {
		struct table_column *c = &t->metrics.items[i];
		const size_t len = strlen(c->heading.name);

		if (!c->has_numbers || !table_find_metric(t, c->heading.name, c))
			continue;
		if (i == 0)
			return table_error(t->reader, t->header_line, err,
					   "two columns are called '%s'; choose one, as in: %s",
					   c->heading.name,
					   table_hint(t->reader, "-m %zu", c->position + 1));
		snprintf(c->heading.name + len, sizeof c->heading.name - len, "-%zu",
			 c->position + 1);
	}
	return 0;
}

int table_settle_metrics(struct text_table *t, struct error *err)
{
	for (size_t i = 0; i < t->metrics.count; i++)
		settle_name(t, &t->metrics.items[i]);
	for (size_t i = 0; i < t->metrics.count; i++) {
		struct heading *h = &t->metrics.items[i].heading;

		if (h->combine == COMBINE_SUM && !t->metrics.items[i].chosen &&
		    includes_callees(t, h))
			h->combine = COMBINE_NONE;
		/* A table of variation may hold modules alone, with no marked row to show it. */
		t->bare_is_module |=
			h->variation && t->roles == (ROLE_BIT(ROLE_BENCH) | ROLE_BIT(ROLE_SYMBOL));
	}
	if (!t->reader->options->metrics.len)
		choose_main_metric(t);
	return tell_apart(t, err);
}

int table_declare_metric(struct text_table *t, struct table_column *c, struct error *err)
{
	struct profile *profile = &t->reader->builder.profile;
	const struct heading *h = &c->heading;
	const bool sampled = t->tool == TOOL_VTUNE || t->reader->factors[DERIVED_SAMPLES] > 0;
	const struct metric metric = {
		.name = h->name,
		.unit = h->variation ? "%" : h->unit,
		.combine = h->combine,
		.direction = h->direction,
		.estimated = sampled ? !h->calls : h->samples && !h->percent,
		.real = h->combine == COMBINE_NONE || word_in("% s", span_of(h->unit)),
	};

	c->metric = some_id(profile->metrics.count);
	return profile_add_metric(profile, &metric, err);
}
