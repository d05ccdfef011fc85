#include "analysis/dataset.h"

#include "analysis/calls.h"
#include "stream/runs.h"

/* The state of reading one profile. */
struct collector {
	struct ledger ledger;
	const struct profile *profile;
	ARRAY(struct supply) supplies; /* this profile's, for each measure */
	uint32_t view;
	int samples; /* the position of that metric, or -1 */
	bool needs_weights;
	struct stack_weights weights;
	struct stack_history history;
};

/* A record of the view that is added up, and the row that it belongs to. */
struct posting {
	const struct record *rec;
	uint32_t lane, place;
};

/* A value that rests on n samples of equal weight has a variance of its square over n. */
static inline struct tally tally_of(const struct record *rec, uint32_t index, int samples)
{
	const struct amount *value = &rec->values[index];
	const double n = samples >= 0 ? amount_as_real(rec->values[samples]) : 0;
	const double square = amount_as_real(*value) * amount_as_real(*value);

	/* Made in one piece, since a copy of what was just written in parts would wait for them. */
	return (struct tally){ { value->kind, { value->count } },
			       !(n > 0) ? 0
			       : n == 1 ? square
					: square / n,
			       n > 0 ? n : 0 };
}

/* The position of the samples that a metric rests on, or -1. */
static int samples_behind(const struct collector *c, uint32_t index)
{
	return c->profile->metrics.items[index].estimated ? c->samples : -1;
}

static bool enters_row(const struct ledger *ledger, uint32_t stack)
{
	const struct tree *stacks = &ledger->dict->stacks;
	const uint32_t parent = stack ? tree_get(stacks, stack).parent : 0;

	return !parent || ledger_territory(ledger, tree_get(stacks, stack).frame) !=
				  ledger_territory(ledger, tree_get(stacks, parent).frame);
}

static void take_weights(struct collector *c, const struct posting *postings, size_t count)
{
	struct ledger *ledger = &c->ledger;
	const int samples = samples_behind(c, 0);

	for (const struct posting *p = postings; p < postings + count; p++) {
		const struct tally main = tally_of(p->rec, 0, samples);
		const uint32_t event = ledger->lanes.items[p->lane].event;

		if (!tally_add(&ledger->repeat->events.items[event].whole, &main, COMBINE_SUM))
			ledger->overflowed = c->profile->metrics.items[0].name;
		weights_add(&c->weights, ledger, p->lane, p->rec->stack, &main);
	}
}

static void charge_stored(struct collector *c, const struct posting *postings, size_t count,
			  size_t measure)
{
	struct ledger *ledger = &c->ledger;
	const uint32_t index = c->supplies.items[measure].index;
	const bool calls = c->supplies.items[measure].metric.combine == COMBINE_CALLS;
	const int samples = samples_behind(c, index);

	for (const struct posting *p = postings; p < postings + count; p++) {
		if (p->rec->values[index].kind == AMOUNT_MISSING ||
		    (calls && !enters_row(ledger, p->rec->stack)))
			continue;

		const struct tally tally = tally_of(p->rec, index, samples);

		ledger_charge(ledger, p->lane, p->place, measure, &tally);
	}
}

static void charge_measures(struct collector *c, const struct posting *postings, size_t count)
{
	for (size_t m = 0; m < c->supplies.count; m++) {
		const enum derivation derivation = c->supplies.items[m].derivation;

		if (derivation == STORED)
			charge_stored(c, postings, count, m);
		for (size_t i = 0; i < count && derivation == DERIVED_STACK_CHANGES; i++)
			stacks_charge_changes(&c->history, &c->ledger, postings[i].rec, m);
	}
}

/* Each step goes over all the records, so that its waits for memory overlap. */
static void take_records(struct collector *c, struct record_run run)
{
	struct ledger *ledger = &c->ledger;
	struct posting postings[MAX_RUN];
	size_t count = 0;

	if (c->needs_weights)
		weights_foresee(&c->weights, run);
	for (const struct record *rec = run.items; rec < run.items + run.count; rec++) {
		postings[count] = (struct posting){ rec, ledger->context_lanes.items[rec->context],
						    ledger_leaf_place(ledger, rec->stack) };
		count += dict_context(ledger->dict, rec->context)->view == c->view;
	}
	/* A partial profile speaks for the rows that it lists, even those without a value. */
	for (size_t i = 0; i < count && !c->profile->complete; i++)
		ledger_entry(ledger, postings[i].lane, postings[i].place);
	/* The order in which rows appear is that of later sums, so it must be that of the records.
	 */
	for (size_t i = 0, step = c->supplies.count == 1 ? count : 1; i < count; i += step)
		charge_measures(c, postings + i, step);
	if (c->needs_weights)
		take_weights(c, postings, count);
}

static void derive_from_weights(struct collector *c)
{
	struct repeat *repeat = c->ledger.repeat;

	for (size_t m = 0; m < c->supplies.count && ledger_learn(&c->ledger); m++) {
		if (c->supplies.items[m].derivation == DERIVED_INCLUSIVE)
			stacks_charge_inclusive(&c->weights, &c->ledger, m);
		if (c->supplies.items[m].derivation != DERIVED_CALLS)
			continue;

		const enum call_method method = calls_estimate(&c->weights, &c->ledger, m);

		if (method > repeat->call_method)
			repeat->call_method = method;
	}
}

static int find_supplies(struct collector *c, struct error *err)
{
	const struct plan *plan = c->ledger.data->plan;

	for (size_t m = 0; m < plan->measures.count; m++) {
		const struct supply supply = plan_supply(c->profile, plan->measures.items[m]);
		struct supply *shared = &c->ledger.repeat->supplies[m];

		if (!ARRAY_PUSH(c->supplies, supply))
			return error_memory(err);
		if (shared->derivation == NOT_MEASURED)
			*shared = supply;
		else if (supply.derivation != NOT_MEASURED &&
			 (supply.derivation != shared->derivation ||
			  strcmp(supply.metric.name, shared->metric.name) != 0 ||
			  strcmp(supply.metric.unit, shared->metric.unit) != 0))
			return error_set(err,
					 "the ranks of run '%s' measure '%s' in different ways",
					 c->profile->run, shared->metric.name);
		c->needs_weights |= supply.derivation == DERIVED_INCLUSIVE ||
				    supply.derivation == DERIVED_CALLS;
		c->ledger.needs_functions |= supply.derivation > DERIVED_INCLUSIVE ||
					     supply.metric.combine == COMBINE_CALLS;
	}
	return 0;
}

static int read_records(struct collector *c, struct reader *reader, struct error *err)
{
	const struct ledger *ledger = &c->ledger;
	const char *file = reader->blocks.in->name;
	enum read_status status;
	struct record_run run;

	reader->forgetful = !c->needs_weights;
	while ((status = reader_next_run(reader, &run, err)) == READ_RECORD &&
	       ledger_learn(&c->ledger))
		take_records(c, run);
	if (status == READ_FAILED)
		return -1;
	derive_from_weights(c);
	if (ledger->too_many_events)
		return error_at(err, file, 0, "more events than the limit of %d", MAX_EVENTS);
	if (ledger->overflowed)
		return error_at(err, file, 0, "the sum of '%s' in run '%s' overflows",
				ledger->overflowed, c->profile->run);
	return ledger->failed || ledger->data->names.failed ? error_memory(err) : 0;
}

static int begin_repeat(struct dataset *data, struct error *err)
{
	/* The last repeat's entries are never looked up again. */
	if (data->repeats.count)
		index_release(&ARRAY_LAST(data->repeats).entries.core.index);
	if (!ARRAY_PUSH(data->repeats, (struct repeat){ .complete = true }))
		return error_memory(err);
	ARRAY_LAST(data->repeats).supplies =
		calloc(data->plan->measures.count, sizeof(struct supply));
	return ARRAY_LAST(data->repeats).supplies ? 0 : error_memory(err);
}

int dataset_add(struct dataset *data, const struct profile *profile, struct reader *reader,
		struct error *err)
{
	struct collector c = { .profile = profile,
			       .view = profile_choose_view(profile, data->plan->keys),
			       .samples = profile_find_metric(profile, SPAN(METRIC_SAMPLES)) };

	if ((data->repeats.count == 0 || !profile->continues) && begin_repeat(data, err) < 0)
		return -1;
	ledger_init(&c.ledger, data, &reader->dict, profile->rank);
	c.ledger.repeat->complete &= profile->complete;

	const int status = find_supplies(&c, err) < 0 ? -1 : read_records(&c, reader, err);

	ledger_release(&c.ledger);
	ARRAY_RELEASE(c.supplies);
	weights_release(&c.weights);
	history_release(&c.history);
	return status;
}

int dataset_add_all(struct dataset *data, const struct catalog *cat, struct error *err)
{
	for (size_t i = 0; i < cat->entries.count; i++) {
		struct catalog_visit visit;

		if (catalog_visit_open(&visit, cat, i, err) < 0 ||
		    catalog_visit_close(
			    &visit, dataset_add(data, &visit.entry->profile, &visit.reader, err),
			    err) < 0)
			return -1;
	}
	return 0;
}

int dataset_label(struct dataset *data, const struct catalog *cat, struct error *err)
{
	struct repeat *repeat = data->repeats.items;

	data->baseline = names_add(&data->names, span_of(runs_baseline(cat)));
	for (size_t i = 0; i < cat->entries.count; i++) {
		const struct profile *profile = &cat->entries.items[i].profile;

		if (i > 0 && profile->continues)
			continue;
		repeat->run = names_add(&data->names, span_of(profile->run));
		repeat->bench = names_add(&data->names, span_of(profile->bench));
		repeat++;
	}
	return data->names.failed ? error_memory(err) : 0;
}

void dataset_release(struct dataset *data)
{
	for (size_t i = 0; i < data->repeats.count; i++) {
		struct repeat *repeat = &data->repeats.items[i];

		free(repeat->supplies);
		ARRAY_RELEASE(repeat->events);
		SET_RELEASE(repeat->entries);
		ARRAY_RELEASE(repeat->tallies);
	}
	ARRAY_RELEASE(data->repeats);
	SET_RELEASE(data->rows);
	ARRAY_RELEASE(data->first_rows);
	ARRAY_RELEASE(data->first_entries);
	ARRAY_RELEASE(data->first_places);
	names_release(&data->names);
}
